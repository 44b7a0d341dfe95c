// The world's own sprites: loading a sheet, choosing a frame for a body, and drawing that frame.

import { fetchImage, fetchJson, reportFailure } from "./assets.js";
import { newCanvas, pixelsOf } from "./pixels.js";

const COMPASS = ["east", "south_east", "south", "south_west", "west", "north_west", "north", "north_east"];
const SOUTH = Math.PI / 2;
const STEP = Math.PI / 4;

const sheets = new Map(); // by URL: `{sheet, loaded}`

/** Returns a look's sheet, or undefined if it has none or is still loading. */
export function sheetOf(look) {
  return look.sprite ? entryOf(look.sprite).sheet : undefined;
}

/** Returns a promise of a look's sheet, which is undefined if it cannot be loaded. */
export function loadSheet(look) {
  return entryOf(look.sprite).loaded;
}

function entryOf(url) {
  if (!sheets.has(url)) {
    const entry = {};
    entry.loaded = fetchJson(url)
      .then(async (sprite) => (entry.sheet = new SpriteSheet(sprite, await fetchImage(sprite.image))))
      .catch(reportFailure);
    sheets.set(url, entry);
  }
  return sheets.get(url);
}

class SpriteSheet {
  #image;
  #variants = new Map();

  constructor(sprite, image) {
    [this.width, this.height] = sprite.frame;
    Object.assign(this, { anchor: sprite.anchor, pixelsPerUnit: sprite.pixels_per_unit, smooth: sprite.smooth });
    this.#image = image;
    this.animations = Object.fromEntries(
      Object.entries(sprite.animations).map(([name, each]) => [name, { ...each, rows: rowsOf(each) }]),
    );
    this.icon = frameOf(this.animations.stand, SOUTH, 0);
    this.opaque = opaqueBox(pixelsOf(image, this.#rectOf(this.icon)));
    /** How far the standing figure reaches above its position, in map units. */
    this.tallness = (this.anchor[1] - this.opaque[1]) / this.pixelsPerUnit;
    /** How far any frame can reach from its position, in map units. */
    this.reach = (Math.max(...this.anchor.map(Math.abs)) + Math.max(this.width, this.height)) / this.pixelsPerUnit;
  }

  secondsOf(name) {
    const animation = this.animations[name];
    return animation ? animation.frames.length / animation.fps : 0;
  }

  /** Returns `{column, row, isMirrored}`. See bodies.js for a body's keys. */
  frameFor(body, isDead, seconds) {
    const { stand, walk, strike, die } = this.animations;
    const heading = body.heading ?? SOUTH;
    if (isDead) return die ? frameOf(die, heading, Math.min(body.sinceDeath ?? Infinity, this.secondsOf("die") - 1e-6)) : frameOf(stand, heading, 0);
    if (strike && body.sinceStrike < this.secondsOf("strike")) return frameOf(strike, heading, Math.max(body.sinceStrike, 0));
    return frameOf((body.moving && walk) || stand, heading, seconds);
  }

  /** Draws a frame with its anchor at `x`, `y`. A `wash` is a colour to lay over its pixels. */
  draw(context, frame, x, y, zoom, wash = "") {
    const [left, top, width, height] = this.#rectOf(frame);
    const anchorX = frame.isMirrored ? width - this.anchor[0] : this.anchor[0];
    const image = this.#variant(frame.isMirrored, wash);
    context.imageSmoothingEnabled = this.smooth || zoom < 1;
    context.drawImage(
      image, frame.isMirrored ? image.width - left - width : left, top, width, height,
      Math.round(x - anchorX * zoom), Math.round(y - this.anchor[1] * zoom), Math.round(width * zoom), Math.round(height * zoom),
    );
    context.imageSmoothingEnabled = true;
  }

  /** Fills a square canvas with the visible part of the first standing frame. */
  drawIcon(canvas) {
    const [[left, top, right, bottom], [x, y]] = [this.opaque, this.#rectOf(this.icon)];
    const [context, size] = [canvas.getContext("2d"), [right - left, bottom - top]];
    const zoom = canvas.width / Math.max(...size);
    context.resetTransform();
    context.clearRect(0, 0, canvas.width, canvas.height);
    context.imageSmoothingEnabled = this.smooth || zoom < 1;
    const shown = size.map((each) => Math.round(each * zoom));
    context.drawImage(this.#image, x + left, y + top, ...size, ...shown.map((each) => (canvas.width - each) >> 1), ...shown);
  }

  #rectOf({ column, row }) {
    return [column * this.width, row * this.height, this.width, this.height];
  }

  /** Returns the whole sheet, mirrored or washed. A copy is cheaper than a transform for each body. */
  #variant(isMirrored, wash) {
    if (!isMirrored && !wash) return this.#image;
    const key = isMirrored + wash;
    if (!this.#variants.has(key)) {
      const { width, height } = this.#image;
      const context = newCanvas(width, height).getContext("2d");
      if (isMirrored) context.setTransform(-1, 0, 0, 1, width, 0);
      context.drawImage(this.#image, 0, 0);
      Object.assign(context, { globalCompositeOperation: "source-atop", fillStyle: wash || "transparent" });
      context.fillRect(0, 0, width, height);
      this.#variants.set(key, context.canvas);
    }
    return this.#variants.get(key);
  }
}

/** Returns each way that an animation can face, including mirror images of its rows. */
function rowsOf({ row, directions }) {
  if (!directions.length) return [{ row, isMirrored: false, x: 0, y: 0 }];
  const facing = (index, angle, isMirrored) => ({ row: row + index, isMirrored, x: Math.cos(angle), y: Math.sin(angle) });
  const angles = directions.map((each) => COMPASS.indexOf(each) * STEP);
  const rows = [...angles.map((angle, index) => facing(index, angle, false)), ...angles.map((angle, index) => facing(index, Math.PI - angle, true))];
  // A body on a diagonal would flicker between two rows, so the side views win by a little.
  return rows.map((each) => ({ ...each, y: 0.9 * each.y }));
}

function frameOf({ frames, fps, rows }, heading, seconds) {
  const [x, y] = [Math.cos(heading), Math.sin(heading)];
  let best = rows[0];
  for (const each of rows) if (each.x * x + each.y * y > best.x * x + best.y * y + 1e-6) best = each;
  return { column: frames[Math.floor(seconds * fps) % frames.length], row: best.row, isMirrored: best.isMirrored };
}

/** Returns the box round the pixels that can be seen, or the whole frame if there are none. */
function opaqueBox({ data, width, height }) {
  let box = [width, height, 0, 0];
  for (let at = 0; at < width * height; at++) {
    const [x, y] = [at % width, Math.floor(at / width)];
    if (data[4 * at + 3]) box = [Math.min(box[0], x), Math.min(box[1], y), Math.max(box[2], x + 1), y + 1];
  }
  return box[2] ? box : [0, 0, width, height];
}
