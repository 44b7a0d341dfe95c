// Sends the player's movement commands, and works out where to draw the player.
//
// Steering and straight walks are predicted. On a path or in a chase only the server knows the next
// turn, so the player then follows its replicated legs like any other entity.

/** @import { Point } from "../../types/protocol.js" */
/** @import { Command } from "./prediction.js" */

import { Prediction } from "./prediction.js";
import { along, distanceBetween, minus, unit } from "./vectors.js";

const REPEAT_SECONDS = 0.1;
const MIN_GAP_MS = 30; // stays within the server's command rate limit
const ROUTING_TICKS = 5; // how long the player may stand still while its path is computed
const EASING_MS = 110;
const TELEPORT_SECONDS = 1; // a correction longer than this much walking snaps at once

export class Pilot {
  /** The distance between the last steer's predicted and confirmed positions. */
  error = 0;
  /** @type {Point} The way walked between the last two calls of `position`, without corrections. */
  motion = [0, 0];
  /** @type {Point | null} The destination of the current walk. */
  goal = null;
  #game;
  /** @type {Prediction | null} */
  #prediction = null;
  #walkingFrom = 0;
  /** @type {Point | null} */
  #wanted = null;
  /** @type {{direction: Point | null, tick: number, at: number}} */
  #sent = { direction: null, tick: 0, at: -Infinity };
  #lastTick = 0;
  #isBlocked = false; // steering is being refused, as when stunned
  /** @type {{ahead: number, behind: number, at: number, point: Point, offset: Point} | null} */
  #drawn = null;

  /** @param {import("../client.js").Client<any>} game */
  constructor(game) {
    this.#game = game;
  }

  get isSteering() {
    return this.#wanted !== null;
  }

  reset() {
    [this.#prediction, this.goal, this.#sent.direction] = [null, null, null];
  }

  /**
   * Steers in a direction until the next call. The length is ignored, and (0, 0) stops.
   *
   * @param {number} dx
   * @param {number} dy
   */
  steer(dx, dy) {
    if (!Number.isFinite(dx + dy)) throw new TypeError("dx and dy should be finite numbers");
    this.#wanted = unit([dx, dy]);
    this.update();
  }

  /** Sends a steer command if one is due. Call it at least once a tick. */
  update() {
    const { clock, welcome, me, isLive } = this.#game;
    if (!isLive || !clock.pace || !me.health) return;
    const [tick, sent, wanted] = [Math.floor(clock.ahead) + 1, this.#sent, this.#wanted];
    // A turn or a stop waits for a new tick, or it would undo a part of a step already drawn.
    const mustWait = sent.direction && tick === this.#lastTick;
    if (mustWait || performance.now() - sent.at < MIN_GAP_MS) return;
    this.#lastTick = tick;
    const repeat = Math.min(REPEAT_SECONDS, welcome.steer_seconds / 3) * welcome.tick_rate;
    const isDue = wanted && tick - sent.tick >= Math.floor(repeat);
    if (isDue || String(wanted) !== String(sent.direction)) this.#sendSteer(tick, wanted);
  }

  /**
   * Walks to a point, with prediction if the way is straight. Resolves with the outcome.
   *
   * @param {number} x
   * @param {number} y
   */
  walkTo(x, y) {
    this.#sendPendingStop();
    const { clock, me, walls, isLive } = this.#game;
    /** @type {Point} */
    const goal = [x, y];
    const tick = this.#arrivalTick;
    const from = this.#prediction?.positionAt(tick - 1) ?? me.positionAt(tick - 1);
    const canPredict = isLive && clock.pace && me.health && walls && !this.#isBlocked;
    const pace = canPredict ? walls.paceBetween(walls.nudged(from), goal) : 0;
    const command = { tick, goal, pace };
    const prediction = pace ? this.#predict(command) : null;
    if (!prediction) this.yieldToServer();
    [this.goal, this.#walkingFrom] = [isLive ? goal : null, Infinity];
    return this.#game.order("move_to", { x, y }, (answer) => {
      this.#walkingFrom = answer.tick;
      prediction?.answered(command, answer);
      if (this.#prediction?.latest === command && !this.#isHeadingTo(goal)) this.#prediction = null;
    });
  }

  /**
   * Hands movement back to the server when a command that cannot be predicted is sent. The player
   * is drawn standing until its replicated legs catch up.
   */
  yieldToServer() {
    this.#sendPendingStop();
    this.goal = null;
    if (!this.#wanted) this.#prediction?.add({ tick: this.#arrivalTick, isHandOver: true });
  }

  /** Reconciles the prediction. Call it after each frame and the answers in it are applied. */
  onFrame() {
    const { me, replica } = this.#game;
    const [position, prediction] = [me.positionAt(replica.tick), this.#prediction];
    const isStanding = !distanceBetween(position, me.positionAt(replica.tick - 1));
    if (isStanding && replica.tick > this.#walkingFrom + ROUTING_TICKS) this.goal = null;
    if (prediction && (!me.health || !this.#isStillValid(prediction, position)))
      this.#prediction = null;
  }

  /** Returns where to draw the player now, smoothing any correction since the last call. */
  position() {
    this.update();
    const { clock, shownTick, welcome } = this.#game;
    const times = { ahead: clock.ahead, behind: shownTick, at: performance.now() };
    const now = { ...times, point: this.#recompute(times), offset: /** @type {Point} */ ([0, 0]) };
    if (this.#drawn) {
      const { point, offset, at } = this.#drawn;
      const before = this.#recompute(this.#drawn);
      const gap = minus(along(point, offset, 1), before);
      this.motion = minus(now.point, before);
      const isTeleport = Math.hypot(...gap) > this.#speed * welcome.tick_rate * TELEPORT_SECONDS;
      if (!isTeleport) now.offset = along([0, 0], gap, Math.exp((at - now.at) / EASING_MS));
    }
    this.#drawn = now;
    return along(now.point, now.offset, 1);
  }

  /** A stop that is waiting for a new tick must go first, or it would cancel the next command. */
  #sendPendingStop() {
    if (this.#wanted || !this.#sent.direction || !this.#game.isLive) return;
    this.#lastTick = Math.max(Math.floor(this.#game.clock.ahead), this.#lastTick) + 1;
    this.#sendSteer(this.#lastTick, null);
  }

  get #speed() {
    return this.#game.speed / this.#game.tickRate;
  }

  /** The tick at which a command sent now applies, if it does not name a tick. */
  get #arrivalTick() {
    return Math.floor(this.#game.clock.arrival) + 1;
  }

  /**
   * Returns whether to keep the prediction. A misprediction is corrected while the player steers,
   * and otherwise ends the prediction.
   *
   * @param {Prediction} prediction
   * @param {Point} position
   */
  #isStillValid(prediction, position) {
    const [{ latest }, { replica, shownTick }] = [prediction, this.#game];
    if (!latest) return false;
    if (latest.isHandOver) return shownTick < latest.tick - 1;
    const isOff = prediction.seen(replica.tick, position);
    prediction.speed = this.#speed;
    return !isOff || latest.tick > replica.tick || Boolean(latest.direction);
  }

  /** @param {{ahead: number, behind: number}} times */
  #recompute({ ahead, behind }) {
    return this.#prediction?.positionAt(ahead) ?? this.#game.me.positionAt(behind);
  }

  /** @param {Point} goal */
  #isHeadingTo(goal) {
    const { x, y, dx, dy } = this.#game.me.leg;
    return distanceBetween([(x + dx) / 100, (y + dy) / 100], goal) < 0.02;
  }

  /** @param {Command} command */
  #predict(command) {
    const { walls, me, welcome } = this.#game;
    if (!walls) return null;
    const [lasts, from] = [welcome.steer_seconds * welcome.tick_rate, command.tick - 1];
    this.#prediction ??= new Prediction(walls, lasts, from, me.positionAt(from));
    this.#prediction.speed = this.#speed;
    this.#prediction.add(command);
    return this.#prediction;
  }

  /**
   * @param {number} tick
   * @param {Point | null} direction
   */
  #sendSteer(tick, direction) {
    /** @type {Command} */
    const command = { tick, direction };
    const [dx, dy] = direction ?? [0, 0];
    [this.#sent, this.goal] = [{ direction, tick, at: performance.now() }, null];
    const prediction = this.#isBlocked ? null : this.#predict(command);
    this.#game.order("steer", { dx, dy, tick: command.tick }, (answer) => {
      this.#game.clock.recordArrival(answer.tick > command.tick);
      if (command.expected) this.error = distanceBetween(command.expected, [answer.x, answer.y]);
      prediction?.answered(command, answer);
      this.#isBlocked = !answer.ok && direction !== null;
      if (this.#isBlocked) this.#prediction = null;
    });
  }
}
