// Paints one area onto one tile, in map units. Each mark is placed by a hash of its position, so
// that neighbouring tiles match along their seams.

import { clipped, grown, outlineOf, overlap, sidesOf, signedArea, thinned } from "./areas.js";
import { lit } from "./colours.js";
import { pathOf } from "./paths.js";

const REACH = 3; // no mark strays further from its outline, in map units
const FINEST_PIXELS = 5; // marks that would lie closer than this are left out

/** Hashes a position to a repeatable pseudo-random number from 0 to 1. */
export function chance(x, y, salt = 0) {
  let hash = Math.imul(Math.round(x * 64), 0x27d4eb2d) ^ Math.imul(Math.round(y * 64) + salt * 7919, 0x165667b1);
  hash = Math.imul(hash ^ (hash >>> 15), 0x85ebca6b);
  hash = Math.imul(hash ^ (hash >>> 13), 0xc2b2ae35);
  return ((hash ^ (hash >>> 16)) >>> 0) / 2 ** 32;
}

export function disc(path, x, y, radius, down = radius) {
  path.moveTo(x + radius, y);
  path.ellipse(x, y, radius, down, 0, 0, 2 * Math.PI);
}

export function line(path, x, y, dx, dy) {
  path.moveTo(x, y);
  path.lineTo(x + dx, y + dy);
}

export class Brush {
  /** A tile is `{context, box, scale, glints, chimneys}`. Its scale is CSS pixels per map unit. */
  constructor(tile, area) {
    Object.assign(this, tile);
    const near = grown(tile.box, REACH + 2 / tile.scale);
    this.rings = area.ringsNear(near);
    const outlines = this.rings.map((ring) => thinned(clipped(ring, near), 0.5 / tile.scale));
    if (area.isInverted) outlines.push(outlineOf(near));
    this.isEmpty = outlines.reduce((sum, points) => sum + signedArea(points), 0) < 1e-6;
    if (this.isEmpty) return;
    this.path = pathOf([outlines]);
    this.transform = tile.context.getTransform();
    const reach = grown(area.box, 1);
    this.box = tile.box.map((edge, side) => (side < 2 ? Math.max : Math.min)(edge, reach[side]));
  }

  shows(size) {
    return size * this.scale >= FINEST_PIXELS;
  }

  holds(x, y) {
    const { a, e, f } = this.transform;
    return this.context.isPointInPath(this.path, a * x + e, a * y + f, "evenodd");
  }

  fill(style) {
    this.context.fillStyle = style;
    this.context.fill(this.path, "evenodd");
  }

  /** Fills the area, with a soft shadow to the south-east. */
  shadow(length) {
    const pixels = length * this.transform.a;
    this.context.save();
    Object.assign(this.context, { shadowColor: "#0c142478", shadowBlur: 0.6 * pixels, shadowOffsetX: 0.55 * pixels, shadowOffsetY: 0.9 * pixels });
    this.fill("#242830");
    this.context.restore();
  }

  /** Strokes the outline. Half of the width lies outside the area. */
  outline(style, width) {
    if (width * this.scale < 0.4) return;
    Object.assign(this.context, { strokeStyle: style, lineWidth: width });
    this.context.stroke(this.path);
  }

  inside(paint) {
    this.context.save();
    this.context.clip(this.path, "evenodd");
    paint();
    this.context.restore();
  }

  /** Fills the path `trace(path, x, y, random)` at each spot, or strokes it if given a width. */
  marks(spots, style, trace, width = 0) {
    const { context } = this;
    Object.assign(context, width ? { strokeStyle: style, lineWidth: width } : { fillStyle: style });
    for (const spot of spots) {
      context.beginPath();
      trace(context, ...spot);
      if (width) context.stroke();
      else context.fill();
    }
  }

  /** Returns spots `[x, y, random]` in a `share` of a grid's cells, inside the area or not. */
  scatter(step, share = 1, salt = 0) {
    const spots = [];
    this.cells(step, step, (x, y) => {
      if (chance(x, y, salt) >= share) return;
      spots.push([x + step * chance(x, y, salt + 1), y + step * chance(x, y, salt + 2), chance(x, y, salt + 3)]);
    });
    return spots;
  }

  /** Like `scatter`, but returns only the spots inside the area. */
  strew(step, share, salt) {
    return this.scatter(step, share, salt).filter(([x, y]) => this.holds(x, y));
  }

  /** Returns spots at the corners of bricks, with each row offset by half a brick. */
  courses(width, height) {
    const spots = [];
    this.cells(width, height, (x, y, row) => spots.push([x + ((row & 1) * width) / 2, y, chance(x, y)]));
    return spots;
  }

  cells(width, height, visit) {
    if (!this.shows(Math.max(width, height))) return;
    const [left, top, right, bottom] = this.box;
    for (let row = Math.floor(top / height) - 2; row <= bottom / height + 1; row++) {
      for (let column = Math.floor(left / width) - 2; column <= right / width + 1; column++) {
        visit(column * width, row * height, row);
      }
    }
  }

  sides(reach, rings = this.rings) {
    return rings.flatMap((ring) => sidesOf(ring, grown(this.box, reach)));
  }

  /** Returns spots `[x, y, random, side]` about `step` apart, `inset` inside the outline. */
  along(step, inset, rings = this.rings) {
    if (!this.shows(step)) return [];
    const near = grown(this.box, 2 * step + inset);
    return this.sides(2 * step + inset, rings).flatMap((side) => {
      const [from, length] = [side.head * inset, side.length - (side.head + side.tail) * inset];
      const [count, spots] = [length < 0 ? 0 : Math.max(Math.round(length / step), 1), []];
      const middle = ((near[0] + near[2]) / 2 - side.x) * side.dx + ((near[1] + near[3]) / 2 - side.y) * side.dy;
      const span = Math.hypot(near[2] - near[0], near[3] - near[1]) / 2;
      const [first, last] = [middle - span, middle + span].map((run) => Math.ceil(((run - from) / length) * count));
      for (let index = Math.max(first, 0); index < Math.min(last, count); index++) {
        const run = from + (length * index) / count;
        const [x, y] = [side.x + side.dx * run + side.nx * inset, side.y + side.dy * run + side.ny * inset];
        if (overlap([x, y, x, y], near)) spots.push([x, y, chance(x, y), side]);
      }
      return spots;
    });
  }

  /**
   * Paints a band between two depths inside the outline, lighting each side as a slope. Call it
   * within `inside`.
   */
  slope(from, to, colour, contrast, sides = this.sides(2 * to)) {
    const { context } = this;
    context.lineWidth = 0.6 / this.scale; // hides the seams between sides
    for (const { x, y, dx, dy, nx, ny, length, head, tail } of sides) {
      const deepest = head + tail > 0 ? Math.min(to, length / (head + tail)) : to;
      if (deepest <= from) continue;
      const corner = (run, depth) => context.lineTo(x + dx * run + nx * depth, y + dy * run + ny * depth);
      context.beginPath();
      corner(head * from, from);
      corner(length - tail * from, from);
      corner(length - tail * deepest, deepest);
      corner(head * deepest, deepest);
      context.closePath();
      context.fillStyle = context.strokeStyle = lit(colour, contrast * (0.45 * nx + 0.9 * ny - 0.15));
      context.fill();
      context.stroke();
    }
  }
}
