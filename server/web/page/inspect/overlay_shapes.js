// Draws the shapes that make up debug overlays. See server/inspector/overlays/debug_draw.py.

import { pathOf } from "../scene/paths.js";

const cache = new WeakMap(); // each shape's cached path or image

export function drawShape(camera, shape, colour) {
  camera.context.save();
  (DRAWERS[shape.shape] ?? outline)(camera, shape, shape.colour ?? colour);
  camera.context.restore();
}

/** Draws a grid of values. `shade(value)` returns a cell's red, green, blue and alpha. */
export function drawGrid(camera, grid, shade) {
  const picture = cached(grid, () => pictureOf(grid, shade));
  const [width, height] = [picture.width * grid.side, picture.height * grid.side];
  camera.onMap().drawImage(picture, grid.left, grid.top, width, height);
}

export function drawCaption(context, text, x, y, colour) {
  Object.assign(context, { font: "600 11px system-ui, sans-serif", textAlign: "center" });
  Object.assign(context, {
    lineWidth: 3,
    lineJoin: "round",
    strokeStyle: "#10141acc",
    fillStyle: colour,
  });
  context.strokeText(text, x, y);
  context.fillText(text, x, y);
}

/**
 * Draws the labels of `[shape, colour]` pairs. A label that would overlap another is moved up a
 * little, or skipped.
 */
export function drawLabels(camera, shapes) {
  const taken = [];
  for (const [shape, colour] of shapes) {
    for (const [x, y, text] of shape.labels ?? []) {
      const [[left, top], half] = [camera.toScreen(x, y), 3.5 * text.length];
      const isFree = (at) =>
        !taken.some(
          (each) => Math.abs(each.left - left) < each.half + half && Math.abs(each.at - at) < 12,
        );
      const at = [top - 8, top - 21, top - 34].find(isFree);
      if (at === undefined) continue;
      taken.push({ left, half, at });
      drawCaption(camera.onScreen(), text, left, at, shape.colour ?? colour);
    }
  }
}

const DRAWERS = {
  heat(camera, shape, colour) {
    const parts = [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16));
    drawGrid(camera, shape, (value) => [...parts, 215 * Math.sqrt(value / 99)]);
  },

  circles(camera, shape, colour) {
    const [dots, dot] = [new Path2D(), (2 + (shape.width ?? 1)) / camera.scale];
    for (const [x, y, radius] of rowsOf(shape, 3)) if (!radius) circle(dots, x, y, dot);
    camera.onMap().fillStyle = colour;
    camera.context.fill(dots);
    outline(camera, shape, colour);
  },
};

const PATHS = {
  area: (shape) => pathOf(shape.polygons),

  lines(shape) {
    const path = new Path2D();
    for (const [ax, ay, bx, by] of rowsOf(shape, 4)) {
      path.moveTo(ax, ay);
      path.lineTo(bx, by);
    }
    return path;
  },

  triangles: (shape) =>
    pathOf([rowsOf(shape, 6).map((n) => [n.slice(0, 2), n.slice(2, 4), n.slice(4)])]),

  circles(shape) {
    const path = new Path2D();
    for (const [x, y, radius] of rowsOf(shape, 3)) if (radius) circle(path, x, y, radius);
    return path;
  },
};

function outline(camera, shape, colour) {
  const path = cached(shape, PATHS[shape.shape]);
  const context = Object.assign(camera.onMap(), { fillStyle: colour, strokeStyle: colour });
  if (shape.fill) {
    context.globalAlpha = shape.fill;
    context.fill(path, shape.shape === "area" ? "evenodd" : "nonzero");
  }
  if (shape.shape === "triangles") return;
  context.globalAlpha = shape.alpha ?? 1;
  context.lineWidth = (shape.width ?? 1) / camera.scale;
  context.setLineDash(shape.dashed ? [7 / camera.scale, 5 / camera.scale] : []);
  context.stroke(path);
}

function circle(path, x, y, radius) {
  path.moveTo(x + radius, y);
  path.arc(x, y, radius, 0, 2 * Math.PI);
}

function rowsOf({ numbers }, width) {
  const row = (_, index) =>
    numbers.slice(index * width, (index + 1) * width).map((each) => each / 100);
  return Array.from({ length: numbers.length / width }, row);
}

function pictureOf({ columns, values }, shade) {
  const picture = new OffscreenCanvas(columns, Math.max(Math.ceil(values.length / columns), 1));
  const image = new ImageData(picture.width, picture.height);
  values.forEach((value, index) => image.data.set(shade(value), 4 * index));
  picture.getContext("2d").putImageData(image, 0, 0);
  return picture;
}

function cached(shape, make) {
  if (!cache.has(shape)) cache.set(shape, make(shape));
  return cache.get(shape);
}
