// Paints a tilemap's layers on a canvas, placing each tile as Tiled does. Lengths are in the
// map's pixels, unless a name says otherwise.

import { canvasOf } from "../pixels.js";
import { CHUNK, NUMBER_BITS } from "./tilemap.js";

const [FLIPPED_X, FLIPPED_Y, TRANSPOSED] = [1 << 31, 1 << 30, 1 << 29];
const FLIPS = FLIPPED_X | FLIPPED_Y | TRANSPOSED;
const MIN_CELL_PIXELS = 4; // a smaller cell is drawn in its tile's average colour

export class LayerPainter {
  isBlank = true;
  frames = new Map(); // for each animated tile that was painted, the tile that it showed

  /** The canvas's corner is at `left`, `top`, and it has `scale` pixels for each of the map's. */
  constructor(tilemap, context, left, top, scale) {
    Object.assign(this, { tilemap, context, left, top, scale });
  }

  paint(layer) {
    const { context, scale, tilemap } = this;
    const [left, top] = [this.left - layer.offset[0], this.top - layer.offset[1]];
    const box = [left, top, left + context.canvas.width / scale, top + context.canvas.height / scale];
    context.save();
    context.globalAlpha = layer.opacity;
    context.imageSmoothingEnabled = tilemap.smooth || scale < 1;
    if (layer.type === "objects") this.#paintObjects(layer, box);
    else if (layer.type === "image") this.#paintImage(layer, box);
    else if (scale * Math.min(...tilemap.cell) < MIN_CELL_PIXELS) this.#paintAverages(layer, box);
    else this.#paintTiles(layer, box);
    context.restore();
  }

  #paintTiles(layer, [left, top, right, bottom]) {
    const { context, scale, tilemap } = this;
    const [[across, down], { overhang }, imageOf] = [tilemap.cell, layer, tilemap.imagesFor(layer)];
    const columns = run(left - overhang, right + overhang, across, tilemap.renderOrder.startsWith("left"));
    for (const row of run(top - overhang, bottom + overhang, down, tilemap.renderOrder.endsWith("up"))) {
      const chunks = layer.cells.get(Math.floor(row / CHUNK));
      for (const column of chunks ? columns : []) {
        const cell = cellIn(chunks, column, row);
        if (!cell) continue;
        const tile = this.#use(cell);
        const [width, height] = tile.fills_cell ? tilemap.cell : [tile.rect[2], tile.rect[3]];
        const box = placed(tile, cell, column * across - left, (row + 1) * down - height - top, width, height);
        // Whole pixels leave no seams between the tiles.
        const snapped = box.map((edge) => Math.round(edge * scale));
        drawFlipped(context, imageOf(tile.shown.image), tile.shown.rect, cell, snapped);
      }
    }
  }

  #paintAverages(layer, [left, top]) {
    const { context, scale, tilemap } = this;
    const pixels = new ImageData(context.canvas.width, context.canvas.height);
    for (let y = 0; y < pixels.height; y++) {
      const row = Math.floor((top + (y + 0.5) / scale) / tilemap.cell[1]);
      const chunks = layer.cells.get(Math.floor(row / CHUNK));
      for (let x = 0; chunks && x < pixels.width; x++) {
        const cell = cellIn(chunks, Math.floor((left + (x + 0.5) / scale) / tilemap.cell[0]), row);
        if (!cell) continue;
        const colour = tilemap.averageOf(tilemap.tiles[cell & NUMBER_BITS]);
        for (let part = 0; part < 4; part++) pixels.data[4 * (y * pixels.width + x) + part] = colour[part] * layer.tint[part];
        this.isBlank = false;
      }
    }
    context.drawImage(canvasOf(pixels), 0, 0);
  }

  #paintObjects(layer, [left, top, right, bottom]) {
    const { context, scale, tilemap } = this;
    const imageOf = tilemap.imagesFor(layer);
    for (const object of layer.objects) {
      const { x, y, reach } = object;
      if (x + reach < left || x - reach > right || y + reach < top || y - reach > bottom) continue;
      context.setTransform(scale, 0, 0, scale, (x - left) * scale, (y - top) * scale);
      drawObject(context, object, this.#use(object.cell), imageOf);
    }
  }

  #paintImage(layer, [left, top, right, bottom]) {
    const { context, scale, tilemap } = this;
    const [image, [repeatsX, repeatsY]] = [tilemap.imagesFor(layer)(layer.image), layer.repeat];
    const [x, width] = repeatsX ? [left, right - left] : [0, image.width];
    const [y, height] = repeatsY ? [top, bottom - top] : [0, image.height];
    if (x > right || x + width < left || y > bottom || y + height < top) return;
    context.setTransform(scale, 0, 0, scale, -left * scale, -top * scale);
    context.fillStyle = context.createPattern(image, "repeat");
    context.fillRect(x, y, width, height);
    this.isBlank = false;
  }

  #use(cell) {
    const tile = this.tilemap.tiles[cell & NUMBER_BITS];
    if (tile.frames) this.frames.set(tile, tile.shown);
    this.isBlank = false;
    return tile;
  }
}

/** Draws a tile object. The context's origin must be at the object's position. */
export function drawObject(context, object, tile, imageOf) {
  if (object.rotation) context.rotate((object.rotation * Math.PI) / 180);
  drawFlipped(context, imageOf(tile.shown.image), tile.shown.rect, object.cell, boxOf(object, tile));
}

/** Returns how far from its position an object can be seen, however it is rotated. */
export function reachOf(object, tile) {
  const [left, top, right, bottom] = boxOf(object, tile).map(Math.abs);
  return Math.hypot(Math.max(left, right), Math.max(top, bottom));
}

function boxOf({ cell, anchor, size: [width, height] }, tile) {
  return placed(tile, cell, -anchor[0] * width, -anchor[1] * height, width, height);
}

/** Returns the box that a tile covers, given the box that it is put in. */
function placed({ shown: { rect }, offset, keeps_aspect: keepsAspect }, cell, left, top, width, height) {
  let [scaleX, scaleY] = [width / rect[2], height / rect[3]];
  if (keepsAspect) scaleX = scaleY = Math.min(scaleX, scaleY);
  let [halfX, halfY] = [(scaleX * rect[2]) / 2, (scaleY * rect[3]) / 2];
  let [x, y] = [left + width / 2, top + height / 2];
  if (offset) [x, y] = [x + offset[0] * scaleX, y + offset[1] * scaleY];
  if (cell & TRANSPOSED) {
    const shift = (height - width) / 2; // keeps the bottom left corner in place
    [x, y, halfX, halfY] = [x + shift, y + shift, halfY, halfX];
  }
  return [x - halfX, y - halfY, x + halfX, y + halfY];
}

function drawFlipped(context, image, [x, y, width, height], cell, [left, top, right, bottom]) {
  if (!(cell & FLIPS)) return context.drawImage(image, x, y, width, height, left, top, right - left, bottom - top);
  const [across, down] = [cell & FLIPPED_X ? left - right : right - left, cell & FLIPPED_Y ? top - bottom : bottom - top];
  const matrix = cell & TRANSPOSED ? [0, down, across, 0] : [across, 0, 0, down];
  context.save();
  context.transform(...matrix, (left + right) / 2, (top + bottom) / 2);
  context.drawImage(image, x, y, width, height, -0.5, -0.5, 1, 1);
  context.restore();
}

function cellIn(chunks, column, row) {
  return chunks.get(Math.floor(column / CHUNK))?.[(row & (CHUNK - 1)) * CHUNK + (column & (CHUNK - 1))];
}

/** Returns the indexes of the cells between two edges, in drawing order. */
function run(from, to, cellSize, isReversed) {
  const first = Math.floor(from / cellSize);
  const indexes = Array.from({ length: Math.ceil(to / cellSize) - first }, (_, index) => first + index);
  return isReversed ? indexes.reverse() : indexes;
}
