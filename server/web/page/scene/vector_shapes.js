// The vector art format. Figures and icons are lists of parts, back to front. Paths use SVG syntax,
// in tenths of the drawn radius. A figure faces right and stands on y = 8.
//
// A part's paint is a literal colour, or the look's "colour" or "trim". A "+" suffix lightens those
// two and a "-" darkens them.

import { lit } from "./colours.js";

export const INK = "#241c24";
export const WOOD = "#8a5a34";
export const STEEL = "#d5dde6";

const OUTLINE = 1.5;

export const shape = (paint, path) => ({ paint, path: new Path2D(path) });
export const stroke = (paint, width, path) => ({ ...shape(paint, path), width });

export function oval(paint, x, y, across, down = across, turn = 0) {
  const path = new Path2D();
  path.ellipse(x, y, across, down, turn, 0, 2 * Math.PI);
  return { paint, path };
}

/** Makes a leg that swings from its hip: with the stride if `swing` is 1, against it if -1. */
export const leg = (paint, width, x, hip, swing) => ({ paint, width, leg: { x, hip, swing } });
export const eye = (x, y, size = 0.75) => oval(INK, x, y, size, size * 1.2);

/** Draws parts with a single outline round them all. `stride` is from -1 to 1. */
export function drawParts(context, parts, look, stride = 0) {
  Object.assign(context, { lineJoin: "round", lineCap: "round" });
  const paths = parts.map(({ path, leg, width }) => {
    return path ?? new Path2D(`M${leg.x} ${leg.hip}L${leg.x + 2.2 * leg.swing * stride} ${8 - width / 2}`);
  });
  parts.forEach(({ width = 0 }, index) => {
    Object.assign(context, { strokeStyle: INK, lineWidth: width + OUTLINE }).stroke(paths[index]);
  });
  parts.forEach(({ paint, width }, index) => {
    const colour = colourFor(paint, look);
    if (width) Object.assign(context, { strokeStyle: colour, lineWidth: width }).stroke(paths[index]);
    else Object.assign(context, { fillStyle: colour }).fill(paths[index], "evenodd");
  });
}

function colourFor(paint, look) {
  const [, key, sign] = paint.match(/^(colour|trim)([+-]?)$/) ?? [];
  return key ? lit(look[key], { "+": 0.3, "-": -0.25, "": 0 }[sign]) : paint;
}
