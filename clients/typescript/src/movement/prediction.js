// Client-side prediction: replays the player's commands from the last confirmed position.
//
// A command is `{tick, direction}` for steering, or `{tick, goal, pace}` for a straight walk. With
// neither, the player stands still. A command is in force from the time `tick - 1`.

/** @import { Point } from "../../types/protocol.js" */

import { along, distanceBetween, minus, unit } from "./vectors.js";
import { ROUNDING } from "./walls.js";

/**
 * @typedef {object} Command
 * @property {number} tick
 * @property {Point | null} [direction]
 * @property {Point} [goal]
 * @property {number} [pace] the speed factor on the way to the goal
 * @property {boolean} [isHandOver] whether the server decides the movement from here on
 * @property {Point} [expected] the predicted position at the end of its tick
 */

export class Prediction {
  speed = 0; // on plain ground, in units a tick; the caller keeps it current
  #walls;
  #steerTicks;
  #knownAt;
  #known;
  /** @type {Command[]} */
  #commands = [];

  /**
   * @param {import("./walls.js").Walls} walls
   * @param {number} steerTicks
   * @param {number} tick
   * @param {Point} position
   */
  constructor(walls, steerTicks, tick, position) {
    this.#walls = walls;
    this.#steerTicks = steerTicks;
    this.#knownAt = tick;
    this.#known = walls.nudged(position);
  }

  get latest() {
    return this.#commands.at(-1);
  }

  /** @param {number} time */
  positionAt(time) {
    let point = this.#known;
    this.#commands.forEach(({ tick, direction, goal, pace = 1 }, index) => {
      const next = this.#commands[index + 1]?.tick ?? Infinity;
      const end = Math.min(time, next - 1, goal ? Infinity : tick - 1 + this.#steerTicks);
      const distance = (end - Math.max(tick - 1, this.#knownAt)) * this.speed;
      if (distance > 0 && direction) point = this.#walls.walk(point, direction, distance);
      if (distance > 0 && goal) point = towards(point, goal, distance * pace);
    });
    return point;
  }

  /**
   * Adds a command. Commands apply in order, so its tick is raised to the previous one's.
   *
   * @param {Command} command
   */
  add(command) {
    command.tick = Math.max(command.tick, this.latest?.tick ?? 0);
    this.#commands.push(command);
    for (const each of this.#commands) {
      if (each.tick === command.tick) each.expected = this.positionAt(command.tick);
    }
  }

  /**
   * Reconciles with an answer, which has the exact position and the tick that was applied.
   *
   * @param {Command} command
   * @param {import("../../types/api.js").Verdict} verdict
   */
  answered(command, { ok, tick, x, y }) {
    const index = this.#commands.indexOf(command);
    if (index >= 0) {
      for (const later of this.#commands.slice(index)) later.tick = Math.max(later.tick, tick);
      command.tick = tick;
      if (!ok) this.#commands.splice(index, 1);
    }
    // A walk may apply earlier than the tick from which it was predicted.
    if (index === 0) this.#knownAt = Math.min(this.#knownAt, tick);
    this.#confirm(tick, [x, y]);
  }

  /**
   * Reconciles with a frame's rounded position. Returns whether something else moved the body.
   *
   * @param {number} tick
   * @param {Point} position
   */
  seen(tick, position) {
    const isOff =
      tick > this.#knownAt && distanceBetween(position, this.positionAt(tick)) > 2 * ROUNDING;
    if (isOff) this.#confirm(tick, this.#walls.nudged(position));
    return isOff;
  }

  /**
   * @param {number} tick
   * @param {Point} point
   */
  #confirm(tick, point) {
    if (tick >= this.#knownAt) [this.#knownAt, this.#known] = [tick, point];
    while (this.#commands[1]?.tick <= this.#knownAt) this.#commands.shift();
  }
}

/**
 * @param {Point} point
 * @param {Point} goal
 * @param {number} distance
 */
function towards(point, goal, distance) {
  const way = unit(minus(goal, point));
  return way && distance < distanceBetween(point, goal) ? along(point, way, distance) : goal;
}
