// A tilemap's data, loaded from the asset that docs/reference/assets.md describes.

import { fetchImage, fetchJson } from "../assets.js";
import { canvasOf, pixelsOf } from "../pixels.js";

export const CHUNK = 32; // cells a side
export const NUMBER_BITS = 0x0fffffff; // of a cell; the rest are flags

const FORMAT = 1;

export async function loadTilemap(url) {
  const data = await fetchJson(url);
  if (data.format !== FORMAT) throw new Error(`${url} has format ${data.format}; reload the page`);
  const [images, layers] = await Promise.all([
    Promise.all(data.images.map(loadImage)),
    Promise.all(data.layers.map(withCells)),
  ]);
  return new Tilemap(data, images, layers);
}

class Tilemap {
  #images;
  #tinted = new Map();
  #averages = new Map();
  #animated;

  constructor(data, images, layers) {
    this.cell = data.cell;
    this.renderOrder = data.render_order;
    this.parallaxOrigin = data.parallax_origin;
    this.background = data.background;
    this.smooth = data.smooth;
    this.layers = layers;
    this.tiles = [null, ...data.tiles];
    this.#images = images;
    this.#animated = data.tiles.filter((tile) => tile.frames);
    for (const tile of data.tiles) tile.shown = tile;
    this.animate(0);
    for (const layer of layers) if (layer.cells) layer.overhang = this.#overhangOf(layer);
  }

  /** Sets each animated tile's `shown` to the tile that it shows at this time. */
  animate(milliseconds) {
    for (const tile of this.#animated) tile.shown = this.tiles[frameAt(tile.frames, milliseconds)];
  }

  /** Returns a function that gives an image by its index, multiplied by a layer's tint. */
  imagesFor({ tint }) {
    if (tint.every((each) => each === 1)) return (index) => this.#images[index];
    const key = String(tint);
    if (!this.#tinted.has(key)) this.#tinted.set(key, []);
    const known = this.#tinted.get(key);
    return (index) => (known[index] ??= tinted(this.#images[index], tint));
  }

  /** Returns a tile's mean red, green, blue and alpha, for when it is too small to draw. */
  averageOf(tile) {
    if (!this.#averages.has(tile)) {
      this.#averages.set(tile, average(pixelsOf(this.#images[tile.image], tile.rect).data));
    }
    return this.#averages.get(tile);
  }

  /** Returns the most pixels by which a layer's tiles reach beyond their cells. */
  #overhangOf({ numbers }) {
    let most = 0;
    for (const number of numbers) {
      const { rect, offset = [0, 0], fills_cell: fillsCell } = this.tiles[number];
      const [width, height] = fillsCell ? this.cell : rect.slice(2);
      const stretch = Math.max(width / rect[2], height / rect[3]);
      const shift = stretch * Math.max(...offset.map(Math.abs));
      most = Math.max(most, Math.max(width, height) - Math.min(...this.cell) + shift);
    }
    return most;
  }
}

/** A frame with no duration stops the animation, as it does in Tiled. */
function frameAt(frames, milliseconds) {
  const loops = frames.every(([, duration]) => duration);
  let left = loops ? milliseconds % frames.reduce((sum, [, each]) => sum + each, 0) : milliseconds;
  return frames.find(([, duration]) => !duration || (left -= duration) < 0)[0];
}

/** Adds a tile layer's `cells`, by chunk row and then chunk column, and its tiles' `numbers`. */
async function withCells(layer) {
  if (layer.type !== "tiles") return layer;
  const packed = Uint8Array.from(atob(layer.data), (each) => each.charCodeAt(0));
  const stream = new Blob([packed]).stream().pipeThrough(new DecompressionStream("deflate"));
  const all = new Uint32Array(await new Response(stream).arrayBuffer());
  const [cells, numbers] = [new Map(), new Set()];
  layer.chunks.forEach(([x, y], index) => {
    if (!cells.has(y / CHUNK)) cells.set(y / CHUNK, new Map());
    cells.get(y / CHUNK).set(x / CHUNK, all.subarray(index * CHUNK ** 2, (index + 1) * CHUNK ** 2));
  });
  for (let at = 0; at < all.length; at++) {
    if (all[at] && all[at] !== all[at - 1]) numbers.add(all[at] & NUMBER_BITS);
  }
  return { ...layer, data: null, cells, numbers };
}

async function loadImage({ url, transparent }) {
  const image = await fetchImage(url);
  if (!transparent) return image;
  const [pixels, [red, green, blue]] = [pixelsOf(image), transparent.map((each) => Math.round(255 * each))];
  for (let at = 0, { data } = pixels; at < data.length; at += 4) {
    if (data[at] === red && data[at + 1] === green && data[at + 2] === blue) data[at + 3] = 0;
  }
  return canvasOf(pixels);
}

function tinted(image, tint) {
  const pixels = pixelsOf(image);
  for (let at = 0, { data } = pixels; at < data.length; at++) data[at] *= tint[at & 3];
  return canvasOf(pixels);
}

function average(data) {
  const sums = [0, 0, 0, 0];
  for (let at = 0; at < data.length; at++) sums[at & 3] += (at & 3) === 3 ? data[at] : data[at] * data[at | 3];
  return [...sums.slice(0, 3).map((each) => each / (sums[3] || 1)), (4 * sums[3]) / data.length];
}
