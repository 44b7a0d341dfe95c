/** @import { GameEvents, Listeners, Outcome, Verdict } from "../types/api.js" */
/** @import { Point, ZoneMap } from "../types/protocol.js" */
/** @import { AnyWorld, WorldTypes } from "../types/world.js" */
/** @import { Connection } from "./net/connection.js" */
/** @import { Entity } from "./state/entity.js" */

import { Disconnected, Refused } from "./errors.js";
import { Clock } from "./movement/clock.js";
import { Pilot } from "./movement/pilot.js";
import { Walls } from "./movement/walls.js";
import { GameState } from "./state/game_state.js";

const STEER_MS = 15;
const SYNC_MS = 4000;
const WALLS_AGAIN_MS = 3000;
const COASTING_SECONDS = 0.5; // how long movement is extrapolated when frames stop arriving
const PREDICTION_ENDERS = "move_to steer attack cast use give follow pick_up interact wait stop";

/**
 * A game's state, kept up to date from a connection, with the server's clock and prediction.
 *
 * @template {WorldTypes} [W=AnyWorld]
 * @extends {GameState<W>}
 */
export class Client extends GameState {
  clock = new Clock();
  /** @type {Walls | null} They are fetched once `pilot` has been used. */
  walls = null;
  reconnections = 0;
  /** @type {Disconnected | null} Why the session ended, once it has. */
  ending = null;
  /** @type {Pilot | null} */
  #pilot = null;
  /** @type {ZoneMap | null} */
  #mapOfWalls = null;
  #needsClock = true;
  #isDropped = false;
  /** @type {Set<() => void>} */
  #watchers = new Set();
  /** @type {[string, unknown[]][] | null} */
  #heldEvents = null;
  #isReleasing = false;
  /** @type {Partial<Record<"steer" | "sync" | "walls", ReturnType<typeof setTimeout>>>} */
  #timers = {};

  /** @param {Connection} connection */
  constructor(connection) {
    super();
    this.connection = connection;
    connection.on({
      message: (message) => this.receive(message),
      dropped: () => this.#isDropped || this.emit("dropped"),
      ended: (reason, text) =>
        this.emit("ended", reason === "guest_gone" ? "expired" : (reason ?? "lost"), text),
    });
  }

  /** Whether frames are arriving. It is false during a reconnection or a zone transfer. */
  get isLive() {
    return this.connection.isOpen && this.hasView && Boolean(this.me);
  }

  /** Steers the player with client prediction. Its first use fetches the zone's walls. */
  get pilot() {
    if (!this.#pilot) {
      this.#pilot = new Pilot(this);
      if (this.connection.isOpen) this.#startPilot();
    }
    return this.#pilot;
  }

  /** The tick at which other entities are drawn. */
  get shownTick() {
    return Math.min(this.clock.behind, this.tick + COASTING_SECONDS * this.tickRate);
  }

  /**
   * Returns where to draw an entity now. It moves smoothly between frames.
   *
   * @param {Entity<W>} entity
   * @returns {Point}
   */
  positionOf(entity) {
    const isPredicted = entity === this.me && this.#pilot;
    return isPredicted ? this.pilot.position() : entity.positionAt(this.shownTick);
  }

  /** @param {number} tick */
  secondsUntil(tick) {
    return Math.max(0, (tick - this.clock.now) / this.tickRate) || 0;
  }

  /**
   * Calls `condition` now and after each frame, and resolves with its first truthy result. Rejects
   * with a `TimeoutError` after `timeoutMs`, or with `Disconnected` if the session ends.
   *
   * @template Value
   * @param {() => Value} condition
   * @param {{timeoutMs?: number}} [options]
   * @returns {Promise<Exclude<Value, false | 0 | "" | null | undefined>>}
   */
  async until(condition, options = {}) {
    if (typeof options !== "object") throw new TypeError("Give until a limit as { timeoutMs }");
    const { timeoutMs = Infinity } = options;
    let [watcher, timer] = [() => {}, /** @type {any} */ (undefined)];
    try {
      return await new Promise((resolve, reject) => {
        watcher = () => {
          try {
            const value = /** @type {any} */ (condition());
            if (value instanceof Promise) throw new TypeError("until's condition cannot be async");
            if (value) resolve(value);
            else if (this.ending) reject(this.ending);
          } catch (error) {
            reject(error);
          }
        };
        const text = `The condition did not hold within ${timeoutMs} ms.`;
        const expire = () => reject(Object.assign(new Error(text), { name: "TimeoutError" }));
        if (timeoutMs < 2 ** 31) timer = setTimeout(expire, timeoutMs);
        this.#watchers.add(watcher);
        watcher();
      });
    } finally {
      clearTimeout(timer);
      this.#watchers.delete(watcher);
    }
  }

  /**
   * Sends any command of the protocol. Resolves with its outcome, and never rejects.
   *
   * @param {string} command
   * @param {Record<string, unknown>} [args]
   * @param {(verdict: Verdict) => void} [onAnswer] called before the rest of the answer's frame
   */
  order(command, args = {}, onAnswer = undefined) {
    this.emit("sent", command, args);
    return this.connection.send(command, args, onAnswer);
  }

  /**
   * Sends any command of the protocol. Rejects with `Refused` or `Disconnected`.
   *
   * @param {string} command
   * @param {Record<string, unknown>} [args]
   */
  async send(command, args = {}) {
    if (PREDICTION_ENDERS.split(" ").includes(command)) this.#pilot?.yieldToServer();
    return this.answerOf(await this.order(command, args));
  }

  /**
   * Returns an accepted command's answer, or throws the reason for its failure.
   *
   * @param {Outcome} outcome
   * @returns {import("../types/api.js").Answer}
   */
  answerOf(outcome) {
    if (outcome.ok) {
      const { ok: _, ...answer } = outcome;
      return /** @type {any} */ (answer);
    }
    const { reason, text } = outcome;
    const isLost = !outcome.tick && (reason === "lost" || reason === "offline");
    if (isLost) throw this.ending ?? new Disconnected("lost", text);
    throw new Refused(reason, text, outcome);
  }

  /** Leaves the game. Nothing is left that would keep Node running. */
  close() {
    this.connection.leave();
  }

  /** Keeps events from the listeners, which the caller of `connect` has yet to add. */
  holdEvents() {
    this.#heldEvents = [];
  }

  /** Emits the held events once the caller has had its turn, and before any later message. */
  releaseEventsSoon() {
    this.#isReleasing = true;
    setTimeout(() => this.#releaseEvents());
  }

  /** @param {import("../types/protocol.js").Message} message */
  receive(message) {
    if (this.#isReleasing) this.#releaseEvents();
    if (!this.ending || message[0] === "welcome") super.receive(message);
  }

  /**
   * @param {string} name
   * @param {any[]} members
   */
  emit(name, ...members) {
    const handlers = /** @type {Record<string, Function>} */ (this.#handlers);
    if (Object.hasOwn(handlers, name)) handlers[name](...members);
    if (this.#heldEvents) this.#heldEvents.push([name, members]);
    else super.emit(name, ...members);
    if (name === "frame" || name === "ended") for (const watcher of this.#watchers) watcher();
  }

  #releaseEvents() {
    for (const [name, members] of this.#heldEvents ?? []) super.emit(name, ...members);
    [this.#heldEvents, this.#isReleasing] = [null, false];
  }

  /** @type {Listeners<GameEvents>} These run before any listener. */
  #handlers = {
    welcome: () => {
      this.reconnections += Number(this.#isDropped);
      [this.ending, this.#isDropped] = [null, false];
      this.#timers.sync ??= setInterval(() => this.#syncClock(), SYNC_MS);
      this.#enterZone();
      this.#setPace(1);
    },
    reloaded: () => this.#enterZone(),
    map: () => this.map === this.#mapOfWalls || (this.walls = null),
    pace: (pace) => this.#setPace(pace),
    frame: () => {
      if (this.#needsClock) {
        this.#needsClock = false;
        this.clock.jump(this.tick);
        this.#syncClock();
      }
      this.clock.onFrame(this.tick);
      if (this.isLive) this.#pilot?.onFrame();
    },
    desync: () => this.connection.send("resync"),
    dropped: () => {
      this.#isDropped = true;
      this.#pilot?.reset();
    },
    ended: (reason, text) => {
      this.ending = new Disconnected(reason, text);
      for (const timer of Object.values(this.#timers)) clearTimeout(timer);
      this.#timers = {};
    },
    pong: (sequence, tick) => this.connection.settle(sequence, { ok: true, tick }),
    who: (sequence, online) => this.connection.settle(sequence, { ok: true, ...online }),
    walls: (sequence, numbers) => {
      this.walls = new Walls(numbers, this.map, (door) => this.doors[door]);
      this.#mapOfWalls = this.map;
      this.connection.settle(sequence, { ok: true });
    },
    accepted: (sequence, tick, x, y) => this.connection.settle(sequence, { ok: true, tick, x, y }),
    refused: (sequence, reason, text, tick, x, y) =>
      this.connection.settle(sequence, { ok: false, reason, text, tick, x, y }),
  };

  #enterZone() {
    this.clock.tickRate = this.tickRate;
    this.#needsClock = true;
    if (this.#pilot) this.#startPilot();
  }

  #startPilot() {
    this.pilot.reset();
    this.#timers.steer ??= setInterval(() => this.pilot.update(), STEER_MS);
    this.#askForWalls();
  }

  /** @param {number} pace */
  #setPace(pace) {
    this.clock.setPace(pace, this.tick);
    this.connection.expectsFrames = pace > 0;
    this.#pilot?.reset();
    this.#syncClock();
  }

  async #askForWalls() {
    clearTimeout(this.#timers.walls);
    const outcome = await this.connection.send("walls");
    if (outcome.ok || outcome.reason !== "too_fast" || this.ending) return;
    clearTimeout(this.#timers.walls);
    this.#timers.walls = setTimeout(() => this.#askForWalls(), WALLS_AGAIN_MS);
  }

  #syncClock() {
    if (this.isLive) this.clock.sync(() => this.connection.send("ping"));
  }
}
