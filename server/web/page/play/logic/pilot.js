// Moves the player, and says where to draw it.
//
// Steering and straight walks are predicted. On a route or in a chase only the server knows the
// next turn, so the body then follows its legs, as any other does.

import { Prediction } from "./prediction.js";
import { along, distanceBetween, minus, unit } from "./vectors.js";

const REPEAT_SECONDS = 0.1;
const MIN_GAP_MS = 30; // keeps within the server's rate of commands
const ROUTING_TICKS = 5; // for which a body may stand and wait for its route
const EASING_MS = 110;
const TELEPORT_SECONDS = 1; // a correction of more than this much walking is not eased

export class Pilot {
  error = 0; // how far the last steer's answer was from what had been predicted for it
  goal = null; // of the walk under way
  #game;
  #prediction = null;
  #walkingFrom = 0;
  #wanted = null;
  #sent = { direction: null, tick: 0, at: -Infinity };
  #lastTick = 0;
  #isHeldBack = false; // steering is being refused, as when stunned
  #drawn = null;

  constructor(game) {
    this.#game = game;
  }

  get isSteering() {
    return this.#wanted !== null;
  }

  reset() {
    [this.#prediction, this.goal, this.#sent.direction] = [null, null, null];
  }

  /** Until it is called again. Any length will do, and (0, 0) stops. */
  steer(dx, dy) {
    this.#wanted = unit([dx, dy]);
    this.update();
  }

  /** At least once a tick. */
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

  walkTo(x, y) {
    const { clock, me, walls, isLive } = this.#game;
    const goal = [x, y];
    const tick = this.#arrivalTick;
    const from = this.#prediction?.positionAt(tick - 1) ?? me.positionAt(tick - 1);
    const canPredict = isLive && clock.pace && me.health && walls && !this.#isHeldBack;
    const pace = canPredict && walls.paceBetween(walls.nudged(from), goal);
    const command = { tick, goal, pace };
    const prediction = pace ? this.#predict(command) : null;
    if (!prediction) this.yieldToServer();
    [this.goal, this.#walkingFrom] = [isLive ? goal : null, Infinity];
    this.#game.order("move_to", { x, y }, (answer) => {
      this.#walkingFrom = answer.tick;
      prediction?.answered(command, answer);
      if (this.#prediction?.latest === command && !this.#isBoundFor(goal)) this.#prediction = null;
    });
  }

  /** As a task that cannot be predicted is sent. The body waits for its legs to catch up. */
  yieldToServer() {
    this.goal = null;
    if (!this.#wanted) this.#prediction?.add({ tick: this.#arrivalTick, isHandOver: true });
  }

  /** After each frame, and after the answers in it. */
  onFrame() {
    const { me, replica } = this.#game;
    const [position, prediction] = [me.positionAt(replica.tick), this.#prediction];
    const isStanding = !distanceBetween(position, me.positionAt(replica.tick - 1));
    if (isStanding && replica.tick > this.#walkingFrom + ROUTING_TICKS) this.goal = null;
    if (prediction && (!me.health || !this.#stillHolds(prediction, position)))
      this.#prediction = null;
  }

  /** Where to draw it now. Whatever has been corrected since the last call is eased away. */
  position() {
    this.update();
    const { clock, shownTick, welcome } = this.#game;
    const now = { ahead: clock.ahead, behind: shownTick, at: performance.now(), offset: [0, 0] };
    now.point = this.#recompute(now);
    if (this.#drawn) {
      const { point, offset, at } = this.#drawn;
      const gap = minus(along(point, offset, 1), this.#recompute(this.#drawn));
      const isTeleport = Math.hypot(...gap) > this.#speed * welcome.tick_rate * TELEPORT_SECONDS;
      if (!isTeleport) now.offset = along([0, 0], gap, Math.exp((at - now.at) / EASING_MS));
    }
    this.#drawn = now;
    return along(now.point, now.offset, 1);
  }

  get #speed() {
    const { plainSpeed, me, welcome } = this.#game;
    return (plainSpeed ?? me.leg.speed / 1000) / welcome.tick_rate;
  }

  /** Of a command that names no tick. */
  get #arrivalTick() {
    return Math.floor(this.#game.clock.arrival) + 1;
  }

  /** While the player steers it is only corrected; otherwise a surprise ends it. */
  #stillHolds(prediction, position) {
    const [{ latest }, { replica, shownTick }] = [prediction, this.#game];
    if (!latest) return false;
    if (latest.isHandOver) return shownTick < latest.tick - 1;
    const isOff = prediction.seen(replica.tick, position);
    prediction.speed = this.#speed;
    return !isOff || latest.tick > replica.tick || Boolean(latest.direction);
  }

  #recompute({ ahead, behind }) {
    return this.#prediction?.positionAt(ahead) ?? this.#game.me.positionAt(behind);
  }

  #isBoundFor(goal) {
    const { x, y, dx, dy } = this.#game.me.leg;
    return distanceBetween([(x + dx) / 100, (y + dy) / 100], goal) < 0.02;
  }

  #predict(command) {
    const { walls, me, welcome } = this.#game;
    const [lasts, from] = [welcome.steer_seconds * welcome.tick_rate, command.tick - 1];
    this.#prediction ??= new Prediction(walls, lasts, from, me.positionAt(from));
    this.#prediction.speed = this.#speed;
    this.#prediction.add(command);
    return this.#prediction;
  }

  #sendSteer(tick, direction) {
    const [command, [dx, dy]] = [{ tick, direction }, direction ?? [0, 0]];
    [this.#sent, this.goal] = [{ direction, tick, at: performance.now() }, null];
    const prediction = this.#game.walls && !this.#isHeldBack ? this.#predict(command) : null;
    this.#game.order("steer", { dx, dy, tick: command.tick }, (answer) => {
      this.#game.clock.recordArrival(answer.tick > command.tick);
      if (prediction) this.error = distanceBetween(command.expected, [answer.x, answer.y]);
      prediction?.answered(command, answer);
      this.#isHeldBack = !answer.ok && direction !== null;
      if (this.#isHeldBack) this.#prediction = null;
    });
  }
}
