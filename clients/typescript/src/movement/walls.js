// Wall collision and sliding for a steered body, as specified in docs/reference/protocol.md. It
// mirrors protocol/wall_collision.py.

/** @import { Point, ZoneMap } from "../../types/protocol.js" */

import { Terrain } from "./terrain.js";
import { along, distanceBetween, cross, dot, minus, unit } from "./vectors.js";

export const ROUNDING = 0.01; // a position from a frame can be this far inside a wall
const EPSILON = 1e-3;
const LEEWAY = 1e-4;
const MIN_GLANCE = 0.2;
const CELL = 8;

/** @typedef {{start: Point, end: Point, way: Point, length: number, door: string | null}} Wall */

export class Walls {
  /** @type {Map<number, Wall[]>} */
  #cells = new Map();
  #side;
  #terrain;
  #isOpen;

  /**
   * @param {number[]} numbers
   * @param {Partial<ZoneMap>} map which adds doors and terrain
   * @param {(door: string) => boolean} isOpen
   */
  constructor(numbers, map = {}, isOpen = () => false) {
    this.#terrain = new Terrain(map.terrain);
    this.#isOpen = isOpen;
    const doorWalls = Object.entries(map.doors ?? {}).map(([name, door]) => read(door.walls, name));
    const walls = [read(numbers, null), ...doorWalls].flat();
    this.#side = walls.reduce((side, wall) => Math.max(side, wall.length / 256), CELL);
    for (const wall of walls) {
      for (const cell of this.#cellsAround(wall.start, wall.end, 0)) {
        if (!this.#cells.has(cell)) this.#cells.set(cell, []);
        this.#cells.get(cell)?.push(wall);
      }
    }
  }

  /**
   * Returns a body's position after walking for as long as `distance` takes on plain ground.
   *
   * @param {Point} point
   * @param {Point} direction
   * @param {number} distance
   */
  walk(point, direction, distance) {
    while (distance > 1e-9) {
      const next = this.#slide(point, direction, distance * this.#terrain.fastest);
      if (!distanceBetween(next, point)) break;
      const [pace, reach] = this.#terrain.stretch(point, next);
      const run = Math.min(reach, distance * pace);
      point = along(point, minus(next, point), run / distanceBetween(next, point));
      distance -= run / pace;
    }
    return point;
  }

  /**
   * Returns the speed factor between two points, or 0 if a wall or terrain border is between.
   *
   * @param {Point} from
   * @param {Point} to
   */
  paceBetween(from, to) {
    const [whole, heading] = [distanceBetween(from, to), unit(minus(to, from))];
    if (!heading || this.#firstWall(from, heading, whole)[0]) return 0;
    const [pace, reach] = this.#terrain.stretch(from, to);
    return reach < whole ? 0 : pace;
  }

  /**
   * Returns the point, moved out of any wall that rounding has put it inside.
   *
   * @param {Point} point
   */
  nudged(point) {
    for (const { start, way, length } of this.#near(point, point, ROUNDING)) {
      const [place, height] = [dot(way, minus(point, start)), cross(way, minus(point, start))];
      const isIn = -ROUNDING < height && height < 0 && place >= 0 && place <= length;
      if (isIn) point = along(start, way, place);
    }
    return point;
  }

  /**
   * @param {Point} point
   * @param {Point} direction
   * @param {number} most
   */
  #slide(point, direction, most) {
    let [heading, run] = [direction, most];
    for (let turns = 0; turns < 3; turns++) {
      const [wall, distance] = this.#firstWall(point, heading, run + 2 * EPSILON);
      if (!wall || distance > 2 * EPSILON)
        return along(point, heading, Math.min(run, distance - EPSILON));
      const isForwards = dot(wall.way, direction) >= 0;
      heading = isForwards ? wall.way : minus([0, 0], wall.way);
      if (dot(heading, direction) < MIN_GLANCE) break;
      const left = dot(minus(isForwards ? wall.end : wall.start, point), heading);
      run = Math.min(most, Math.max(left, 0) + EPSILON);
    }
    return point;
  }

  /**
   * @param {Point} point
   * @param {Point} heading
   * @param {number} reach
   * @returns {[Wall | null, number]}
   */
  #firstWall(point, heading, reach) {
    /** @type {Wall | null} */
    let first = null;
    let [nearest, best] = [reach, reach];
    for (const wall of this.#near(point, along(point, heading, reach), EPSILON)) {
      const seen = minus(point, wall.start);
      const [closing, height] = [cross(heading, wall.way), cross(wall.way, seen)];
      if (closing <= 1e-12 || height < -LEEWAY) continue;
      const distance = Math.max(height, 0) / closing;
      const place = dot(along(seen, heading, distance), wall.way);
      const score = distance + 1e-7 * closing - 1e-8 * dot(heading, wall.way);
      if (place >= -LEEWAY && place <= wall.length + LEEWAY && score < best) {
        [first, nearest, best] = [wall, distance, score];
      }
    }
    return [first, nearest];
  }

  /**
   * @param {Point} one
   * @param {Point} other
   * @param {number} margin
   */
  *#near(one, other, margin) {
    for (const cell of this.#cellsAround(one, other, margin)) {
      for (const wall of this.#cells.get(cell) ?? []) {
        if (wall.door === null || !this.#isOpen(wall.door)) yield wall;
      }
    }
  }

  /**
   * @param {Point} one
   * @param {Point} other
   * @param {number} margin
   */
  *#cellsAround(one, other, margin) {
    const [[left, right], [top, bottom]] = [0, 1].map((axis) => [
      Math.floor((Math.min(one[axis], other[axis]) - margin) / this.#side),
      Math.floor((Math.max(one[axis], other[axis]) + margin) / this.#side),
    ]);
    for (let column = left; column <= right; column++) {
      for (let line = top; line <= bottom; line++) yield column * 2 ** 20 + line;
    }
  }
}

/**
 * @param {number[]} numbers
 * @param {string | null} door
 * @returns {Wall[]}
 */
function read(numbers, door) {
  const walls = [];
  for (let at = 0; at < numbers.length; at += 4) {
    /** @type {Point[]} */
    const [start, end] = [at, at + 2].map((x) => [numbers[x], numbers[x + 1]]);
    const way = unit(minus(end, start));
    if (way) walls.push({ start, end, way, length: distanceBetween(start, end), door });
  }
  return walls;
}
