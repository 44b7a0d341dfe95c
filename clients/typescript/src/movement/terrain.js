// How terrain changes the player's speed. It mirrors protocol/terrain_speed.py.

/** @import { MapTerrain, Point } from "../../types/protocol.js" */

import { along, distanceBetween, cross, dot, minus, unit } from "./vectors.js";

const NUDGE = 1e-5;
const BAND = 8; // borders are indexed by the horizontal bands, this tall, that they touch

/** @typedef {{number: number, start: Point, end: Point}} Border */

export class Terrain {
  #paces;
  /** @type {Map<number, Border[]>} */
  #bands = new Map();

  /**
   * Takes the `terrain` of the map message.
   *
   * @param {MapTerrain[]} terrains
   */
  constructor(terrains = []) {
    this.#paces = terrains.map((each) => each.speed);
    this.fastest = Math.max(1, ...this.#paces);
    terrains.forEach(({ area }, number) => {
      for (const ring of area.flat()) {
        ring.forEach((start, index) => {
          this.#addBorder({ number, start, end: ring[(index || ring.length) - 1] });
        });
      }
    });
  }

  /**
   * Returns the speed factor at the start of a walk, and the distance to the next border.
   *
   * @param {Point} from
   * @param {Point} to
   */
  stretch(from, to) {
    const whole = distanceBetween(from, to);
    const heading = unit(minus(to, from)) ?? [1, 0];
    let reach = whole;
    for (const border of this.#near(from, to)) {
      const at = crossing(from, heading, border);
      if (at > NUDGE) reach = Math.min(reach, at);
    }
    return [this.#paceAt(along(from, heading, Math.min(NUDGE, whole))), reach];
  }

  /**
   * Returns the speed factor at a point. The point is in a terrain if a ray to the right crosses an
   * odd number of that terrain's borders.
   *
   * @param {Point} point
   */
  #paceAt(point) {
    const inside = new Set();
    for (const border of this.#near(point, point)) {
      const isCrossed = crossing(point, [1, 0], border) > 0;
      if (isCrossed && !inside.delete(border.number)) inside.add(border.number);
    }
    return inside.size ? this.#paces[Math.max(...inside)] : 1;
  }

  /** @param {Border} border */
  #addBorder(border) {
    for (const band of bandsBetween(border.start, border.end)) {
      if (!this.#bands.has(band)) this.#bands.set(band, []);
      this.#bands.get(band)?.push(border);
    }
  }

  /**
   * @param {Point} one
   * @param {Point} other
   */
  *#near(one, other) {
    for (const band of bandsBetween(one, other)) yield* this.#bands.get(band) ?? [];
  }
}

/**
 * @param {Point} one
 * @param {Point} other
 */
function* bandsBetween([, one], [, other]) {
  const last = Math.floor(Math.max(one, other) / BAND);
  for (let band = Math.floor(Math.min(one, other) / BAND); band <= last; band++) yield band;
}

/**
 * Returns the distance along a line to where it crosses a border, or NaN if it does not.
 *
 * @param {Point} from
 * @param {Point} heading
 * @param {Border} border
 */
function crossing(from, heading, { start, end }) {
  const [one, other] = [minus(start, from), minus(end, from)];
  const [oneSide, otherSide] = [cross(heading, one), cross(heading, other)];
  if (oneSide > 0 === otherSide > 0) return NaN;
  return dot(heading, one) - (oneSide * dot(heading, minus(other, one))) / (otherSide - oneSide);
}
