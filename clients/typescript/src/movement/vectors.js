// 2D vector helpers. A point or a direction is [x, y].

/** @import { Point } from "../../types/protocol.js" */

/** @type {(a: Point, b: Point) => Point} */
export const minus = (a, b) => [a[0] - b[0], a[1] - b[1]];
/** @type {(a: Point, b: Point) => number} */
export const dot = (a, b) => a[0] * b[0] + a[1] * b[1];
/** @type {(a: Point, b: Point) => number} */
export const cross = (a, b) => a[0] * b[1] - a[1] * b[0];
/** @type {(a: Point, b: Point) => number} */
export const distanceBetween = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);
/** @type {(from: Point, way: Point, run: number) => Point} */
export const along = (from, way, run) => [from[0] + way[0] * run, from[1] + way[1] * run];

/**
 * Returns the normalised vector, or null for a zero vector.
 *
 * @param {Point} vector
 * @returns {Point | null}
 */
export function unit([x, y]) {
  const length = Math.hypot(x, y);
  return length ? [x / length, y / length] : null;
}
