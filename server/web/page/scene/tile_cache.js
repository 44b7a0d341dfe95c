// Caches an image that is slow to paint as square tiles, at the camera's current scale.

const TILE_PIXELS = 256;
const FRAME_BUDGET_MS = 8;
const FIRST_BUDGET_MS = 250; // a short wait is better than a blurred first frame
const SPARE_TILES = 64;
const MAX_STRETCH = 1.6;
const STEADY_FRAMES = 4;

export class TileCache {
  #level = null; // `{scale, tiles}`, with its scale in the canvas's own pixels
  #older = null; // the previous level, shown until the new level's tiles are painted
  #lastScale = 0;
  #steadyFrames = 0;

  /**
   * `paint(box, pixelsPerUnit, density)` returns `{canvas, box}`. `backdrop(camera)` draws a rough
   * version of the whole image.
   */
  constructor(paint, backdrop) {
    this.paint = paint;
    this.backdrop = backdrop;
  }

  /** Draws the visible tiles, painting missing ones within a time budget, and returns them. */
  draw(camera) {
    const deadline = performance.now() + (this.#level ? FRAME_BUDGET_MS : FIRST_BUDGET_MS);
    this.#trackScale(camera.scale * camera.density);
    const level = this.#level;
    const wanted = tilesInView(camera, level, 0);
    const missing = wanted.filter(({ key }) => !level.tiles.has(key));
    const ahead = missing.length ? [] : tilesInView(camera, level, 1).filter(({ key }) => !level.tiles.has(key));
    for (const { key, box } of [...missing, ...ahead.slice(0, 1)]) {
      level.tiles.set(key, this.paint(box, level.scale, camera.density));
      if (performance.now() > deadline) break;
    }
    if (missing.some(({ key }) => !level.tiles.has(key))) {
      this.backdrop(camera);
      if (this.#older) show(camera, [...this.#older.tiles.values()]);
    } else {
      this.#older = null;
    }
    if (level.tiles.size > 2 * wanted.length + SPARE_TILES) evictDistant(camera, level);
    return show(camera, wanted.map(({ key }) => level.tiles.get(key)).filter(Boolean));
  }

  /** Tracks the scale. Tiles are stretched during a zoom, and repainted when it ends. */
  #trackScale(scale) {
    this.#steadyFrames = scale === this.#lastScale ? this.#steadyFrames + 1 : 0;
    this.#lastScale = scale;
    const stretch = this.#level ? Math.max(scale / this.#level.scale, this.#level.scale / scale) : Infinity;
    if (stretch > MAX_STRETCH || (stretch > 1 && this.#steadyFrames >= STEADY_FRAMES)) {
      this.#older ??= this.#level;
      this.#level = { scale, tiles: new Map() };
    }
  }
}

/** Returns the tile positions in view or within `margin` tiles of it, most central first. */
function tilesInView(camera, { scale }, margin) {
  const size = TILE_PIXELS / scale;
  const [left, top, right, bottom] = camera.bounds.map((edge) => Math.floor(edge / size));
  const places = [];
  for (let row = top - margin; row <= bottom + margin; row++) {
    for (let column = left - margin; column <= right + margin; column++) {
      const box = [column, row, column + 1, row + 1].map((each) => each * size);
      const distance = Math.hypot(box[0] + size / 2 - camera.x, box[1] + size / 2 - camera.y);
      places.push({ key: `${column} ${row}`, box, away: distance });
    }
  }
  return places.sort((a, b) => a.away - b.away);
}

function evictDistant(camera, level) {
  const near = new Set(tilesInView(camera, level, 1).map(({ key }) => key));
  for (const key of level.tiles.keys()) if (!near.has(key)) level.tiles.delete(key);
}

/** Draws tiles on whole pixels, which leaves no seams and makes each draw a plain copy. */
export function show(camera, tiles) {
  const { context, density } = camera;
  const [originX, originY] = camera.toScreen(0, 0).map((each) => Math.round(each * density));
  context.resetTransform();
  for (const { canvas, box } of tiles) {
    const [left, top, right, bottom] = box.map((edge) => Math.round(edge * camera.scale * density));
    context.drawImage(canvas, originX + left, originY + top, right - left, bottom - top);
  }
  return tiles;
}
