// Where the player's own commands will have put it: the last known position, and those since.
//
// A command is `{tick, direction}` for steering, or `{tick, goal, pace}` for a straight walk; with
// neither, the body stands. It is in force from the time `tick - 1`.

import { along, distanceBetween, minus, unit } from "./vectors.js";
import { ROUNDING } from "./walls.js";

export class Prediction {
  speed = 0; // on plain ground, in units a tick; the caller keeps it current
  #walls;
  #lasts;
  #knownAt;
  #known;
  #commands = [];

  constructor(walls, steerTicks, tick, position) {
    [this.#walls, this.#lasts] = [walls, steerTicks];
    [this.#knownAt, this.#known] = [tick, walls.nudged(position)];
  }

  get latest() {
    return this.#commands.at(-1);
  }

  positionAt(time) {
    let point = this.#known;
    this.#commands.forEach(({ tick, direction, goal, pace }, index) => {
      const next = this.#commands[index + 1]?.tick ?? Infinity;
      const end = Math.min(time, next - 1, goal ? Infinity : tick - 1 + this.#lasts);
      const distance = (end - Math.max(tick - 1, this.#knownAt)) * this.speed;
      if (distance > 0 && direction) point = this.#walls.walk(point, direction, distance);
      if (distance > 0 && goal) point = towards(point, goal, distance * pace);
    });
    return point;
  }

  /** Its tick is raised to that of the one before, since they apply in order. */
  add(command) {
    command.tick = Math.max(command.tick, this.latest?.tick ?? 0);
    this.#commands.push(command);
    for (const each of this.#commands) {
      if (each.tick === command.tick) each.expected = this.positionAt(command.tick);
    }
  }

  /** The answer's position is exact, and its tick is the one at which the command did apply. */
  answered(command, { ok, tick, x, y }) {
    const index = this.#commands.indexOf(command);
    if (index >= 0) {
      for (const later of this.#commands.slice(index)) later.tick = Math.max(later.tick, tick);
      command.tick = tick;
      if (!ok) this.#commands.splice(index, 1);
    }
    // A walk may apply before the time from which it was reckoned.
    if (index === 0) this.#knownAt = Math.min(this.#knownAt, tick);
    this.#know(tick, [x, y]);
  }

  /** From a frame, so it is rounded. Says whether something else has moved the body. */
  seen(tick, position) {
    const isOff =
      tick > this.#knownAt && distanceBetween(position, this.positionAt(tick)) > 2 * ROUNDING;
    if (isOff) this.#know(tick, this.#walls.nudged(position));
    return isOff;
  }

  #know(tick, point) {
    if (tick >= this.#knownAt) [this.#knownAt, this.#known] = [tick, point];
    while (this.#commands[1]?.tick <= this.#knownAt) this.#commands.shift();
  }
}

function towards(point, goal, distance) {
  return distance < distanceBetween(point, goal)
    ? along(point, unit(minus(goal, point)), distance)
    : goal;
}
