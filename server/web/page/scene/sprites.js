// The sprite cache. Each pose of each look is painted once at each size, and then only copied.

import { BEASTS } from "./beasts.js";
import { ICONS } from "./icons.js";
import { drawParts } from "./vector_shapes.js";
import { PEOPLE } from "./people.js";

const FIGURES = { ...PEOPLE, ...BEASTS };
const MAX_CACHED_PIXELS = 16_000_000;
const STATES = ["well", "struck", "dead", "flying"];
const MAX_RADIUS_PIXELS = 256; // larger sprites are stretched

/** A sprite's half-width and half-height, in drawn radii. It is centred on the body. */
export const [ACROSS, DOWN] = [1.6, 2];

let cache = new WeakMap(); // by look, then by pose and size
let cachedPixels = 0;

export function isFigure(look) {
  return look.shape in FIGURES;
}

export function partsOf(look) {
  return FIGURES[look.shape] ?? ICONS[look.shape] ?? FIGURES.critter;
}

/** Returns how far a look reaches above the body's position, in drawn radii. */
export function heightOf(look) {
  return look.shape in PEOPLE || look.shape === "deer" ? 1.65 : 1.15;
}

/** Returns a sprite. `stride` is -1, 0 or 1; `facing` is -1 or 1; `state` is one of STATES. */
export function spriteOf(look, radiusPixels, stride, facing, state) {
  const radius = Math.min(Math.round(radiusPixels), MAX_RADIUS_PIXELS);
  const key = 24 * radius + 8 * (stride + 1) + 2 * (facing + 1) + STATES.indexOf(state);
  const known = cache.get(look)?.get(key);
  if (known) return known;
  const sprite = paint(look, radius, stride, facing, state);
  cachedPixels += sprite.width * sprite.height;
  if (cachedPixels > MAX_CACHED_PIXELS) [cache, cachedPixels] = [new WeakMap(), 0];
  cache.set(look, (cache.get(look) ?? new Map()).set(key, sprite));
  return sprite;
}

function paint(look, radius, stride, facing, state) {
  const [width, height] = [ACROSS, DOWN].map((each) => 2 * Math.ceil(each * radius));
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  const context = canvas.getContext("2d");
  context.setTransform((facing * radius) / 10, 0, 0, radius / 10, width / 2, height / 2);
  context.save();
  if (state === "dead") context.transform(0, -0.85, 0.85, 0, 2, 4);
  else context.translate(0, -Math.abs(stride));
  drawParts(context, partsOf(look), look, stride);
  context.restore();
  if (state === "flying") return canvas;
  if (state !== "well") {
    context.globalCompositeOperation = "source-atop";
    context.fillStyle = state === "dead" ? "#6a6f7aa0" : "#fff4ec";
    context.fillRect(-20, -25, 40, 50);
  }
  context.globalCompositeOperation = "destination-over";
  context.fillStyle = "#0c142426";
  for (const size of [1, 0.75]) {
    context.beginPath();
    context.ellipse(0, 7.6, size * (look.shape in PEOPLE ? 7.5 : 10), size * 3.2, 0, 0, 2 * Math.PI);
    context.fill();
  }
  return canvas;
}
