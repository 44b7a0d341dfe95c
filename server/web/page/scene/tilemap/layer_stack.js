// Layers that move together, cached as square canvases so that a frame is a few copies.
//
// The squares are painted at the art's own resolution, or at a half, a quarter and so on, and are
// stretched as they are copied. So zooming in repaints nothing.

import { newCanvas } from "../pixels.js";
import { LayerPainter } from "./layer_painter.js";

const SQUARE_PIXELS = 256;
const SPARE_SQUARES = 48;

export class LayerStack {
  #tilemap;
  #squares = new Map(); // the most recently drawn is last

  constructor(tilemap, layers) {
    this.#tilemap = tilemap;
    this.layers = layers;
    [{ above: this.above, parallax: this.parallax }] = layers;
  }

  /**
   * Draws the squares in a view, painting those that it has time for before `deadline`. Returns
   * whether all of them were up to date.
   */
  draw(context, view, deadline) {
    const [[scaleX, scaleY], { smooth }] = [view.scale, this.#tilemap];
    const level = Math.min(2 ** Math.ceil(Math.log2(Math.max(scaleX, scaleY)) - 1e-9), 1);
    const [originX, originY] = this.#originIn(view);
    const [width, height] = [(scaleX * SQUARE_PIXELS) / level, (scaleY * SQUARE_PIXELS) / level];
    let [count, isComplete] = [0, true];
    context.imageSmoothingEnabled = smooth || Math.min(scaleX, scaleY) < level;
    for (let row = Math.floor(-originY / height); originY + row * height < context.canvas.height; row++) {
      for (let column = Math.floor(-originX / width); originX + column * width < context.canvas.width; column++) {
        const square = this.#square(level, column, row, deadline);
        isComplete &&= isCurrent(square);
        count += 1;
        if (!square?.canvas) continue;
        const [left, top] = [Math.round(column * width), Math.round(row * height)];
        const size = [Math.round((column + 1) * width) - left, Math.round((row + 1) * height) - top];
        context.drawImage(square.canvas, originX + left, originY + top, ...size);
      }
    }
    for (const key of this.#squares.keys()) {
      if (this.#squares.size <= 2 * count + SPARE_SQUARES) break;
      this.#squares.delete(key);
    }
    return isComplete;
  }

  /** Returns where the layers' corner is on the canvas, which parallax shifts. */
  #originIn({ origin, scale, centre }) {
    return origin.map((at, axis) => {
      const shift = (1 - this.parallax[axis]) * (centre[axis] - this.#tilemap.parallaxOrigin[axis]);
      return Math.round(at + shift * scale[axis]);
    });
  }

  #square(level, column, row, deadline) {
    const key = `${level} ${column} ${row}`;
    let square = this.#squares.get(key);
    this.#squares.delete(key);
    if (!isCurrent(square) && performance.now() < deadline) {
      square = this.#paint(level, column, row, square?.canvas ?? newCanvas(SQUARE_PIXELS, SQUARE_PIXELS));
    }
    if (square) this.#squares.set(key, square);
    return square;
  }

  #paint(level, column, row, canvas) {
    const [context, side] = [canvas.getContext("2d"), SQUARE_PIXELS / level];
    const painter = new LayerPainter(this.#tilemap, context, column * side, row * side, level);
    context.clearRect(0, 0, SQUARE_PIXELS, SQUARE_PIXELS);
    for (const layer of this.layers) painter.paint(layer);
    return { canvas: painter.isBlank ? null : canvas, frames: [...painter.frames] };
  }
}

function isCurrent(square) {
  return Boolean(square?.frames.every(([tile, shown]) => tile.shown === shown));
}
