// The client's game state. It does not touch the DOM.
//
// Each message and event is applied and then emitted under its protocol name. The game also emits
// `frame`, `sent(command, args)`, `refusal(text)`, `gained(item, count)`, `news` (see
// modules/news.js), `commanded(name, args)` when one of the world's commands is accepted, and
// `needs_account` when a guest is refused.

import { Emitter } from "../../common/emitter.js";
import { STATE_HANDLERS, emptyPrivateState, resentState } from "./private_state.js";
import { Clock } from "./clock.js";
import { Pilot } from "./pilot.js";
import { Replica } from "./replica.js";
import { Walls } from "./walls.js";
import { formatRefusal } from "./formatting.js";
import { ModuleCatalog } from "./modules/catalog.js";
import { reportNews } from "./modules/news.js";
import { moduleRefusal } from "./modules/refusals.js";

const STEER_MS = 15;
const SYNC_MS = 4000;
const WALLS_AGAIN_MS = 3000;
const COASTING_SECONDS = 0.5; // how long movement is extrapolated when frames stop arriving

export class Game extends Emitter {
  clock = new Clock();
  pilot = new Pilot(this);
  modules = new ModuleCatalog(this);
  checks = { passed: 0, failed: 0 };
  welcome = null;
  replica = null;
  map = null;
  walls = null;
  #hasView = false;
  #wallsTimer;

  constructor(connection) {
    super();
    this.connection = connection;
    Object.assign(this, emptyPrivateState());
    connection.on({
      message: (message) => this.#receive(message),
      dropped: () => this.pilot.reset(),
      ended: () => (this.replica = null),
    });
    reportNews(this);
    setInterval(() => this.pilot.update(), STEER_MS);
    setInterval(() => this.#syncClock(), SYNC_MS);
  }

  get me() {
    return this.replica?.entities.get(this.welcome.id);
  }

  get isLive() {
    return this.connection.isOpen && this.#hasView && Boolean(this.me);
  }

  /** The tick at which other entities are drawn. */
  get shownTick() {
    const latest = this.replica.tick + COASTING_SECONDS * this.welcome.tick_rate;
    return Math.min(this.clock.behind, latest);
  }

  secondsUntil(tick) {
    return Math.max(0, (tick - this.clock.now) / this.welcome.tick_rate) || 0;
  }

  /** Like `Connection.send`, but also shows any refusal to the player. */
  async order(command, args = {}, onAnswer = undefined) {
    this.emit("sent", command, args);
    const answer = await this.connection.send(command, args, onAnswer);
    if (answer.ok && command === "command") this.emit("commanded", args.name, args.arguments);
    if (!answer.ok && answer.reason !== "lost") this.#showRefusal(command, args, answer);
    return answer;
  }

  #showRefusal(command, args, answer) {
    if (answer.reason === "needs_account" && !this.welcome.account) return this.emit(answer.reason);
    const plainer = command === "command" && moduleRefusal(this.modules, args.name, answer.reason);
    this.emit("refusal", plainer || formatRefusal(command, args, answer));
  }

  #receive(message) {
    const [name, ...parts] = message;
    if (name === "view" || name === "delta") this.#applyFrame(message);
    else this.#dispatch(name, parts);
  }

  #dispatch(name, parts) {
    if (Object.hasOwn(this.#handlers, name)) this.#handlers[name](...parts);
    if (Object.hasOwn(STATE_HANDLERS, name)) STATE_HANDLERS[name](this, ...parts);
    this.emit(name, ...parts);
  }

  #applyFrame(frame) {
    const isFirst = !this.#hasView;
    if (frame[0] === "view") this.areas = [];
    this.replica.apply(frame);
    this.#hasView = true;
    if (isFirst) this.clock.jump(frame[1]);
    if (isFirst) this.#syncClock();
    this.clock.onFrame(frame[1]);
    for (const [name, ...parts] of frame[5]) this.#dispatch(name, parts);
    if (this.isLive) this.pilot.onFrame();
    this.emit("frame");
  }

  #handlers = {
    welcome: (welcome) => {
      const isResumed = welcome.resumed && this.replica && welcome.id === this.welcome.id;
      const isNewZone = isResumed && !isSameZone(welcome.zone, this.welcome.zone);
      if (!isResumed) Object.assign(this, emptyPrivateState());
      if (!isResumed || isNewZone) this.replica = new Replica(welcome);
      this.#applyWelcome(welcome);
      this.#handlers.pace(1);
      if (isNewZone) this.emit("crossed", welcome.zone.name);
    },
    reloaded: (details) => {
      const isNewZone = !isSameZone(details.zone, this.welcome.zone);
      if (isNewZone) this.replica = new Replica(details);
      this.#applyWelcome({ ...this.welcome, ...details });
      this.emit(isNewZone ? "crossed" : "edited", details.zone.name);
    },
    map: (map) => {
      if (JSON.stringify(map) !== JSON.stringify(this.map)) [this.map, this.walls] = [map, null];
    },
    pace: (pace) => {
      this.clock.setPace(pace, this.replica.tick);
      this.connection.expectsFrames = pace > 0;
      this.pilot.reset();
      this.#syncClock();
    },
    abilities: (abilities) => (this.welcome.abilities = abilities),
    pong: (sequence, tick) => this.connection.settle(sequence, { ok: true, tick }),
    who: (sequence, online) => this.connection.settle(sequence, { ok: true, ...online }),
    walls: (sequence, numbers) => {
      this.walls = new Walls(numbers, this.map, (door) => this.doors[door]);
      this.connection.settle(sequence, { ok: true });
    },
    accepted: (sequence, tick, x, y) => this.connection.settle(sequence, { ok: true, tick, x, y }),
    refused: (sequence, reason, text, tick, x, y) =>
      this.connection.settle(sequence, { ok: false, reason, text, tick, x, y }),
    task_failed: (command, reason, text) => this.emit("refusal", text),
    checksum: (...sums) => {
      const isRight = this.replica.checksums().every((sum, at) => sum === (sums[at] ?? sum));
      this.checks[isRight ? "passed" : "failed"]++;
      if (!isRight) this.connection.send("resync");
    },
  };

  #applyWelcome(welcome) {
    this.welcome = this.replica.welcome = welcome;
    Object.assign(this, resentState());
    this.clock.tickRate = welcome.tick_rate;
    this.#hasView = false;
    this.pilot.reset();
    this.#askForWalls();
  }

  async #askForWalls() {
    clearTimeout(this.#wallsTimer);
    const { reason } = await this.connection.send("walls");
    if (reason !== "too_fast") return;
    clearTimeout(this.#wallsTimer);
    this.#wallsTimer = setTimeout(() => this.#askForWalls(), WALLS_AGAIN_MS);
  }

  #syncClock() {
    if (this.isLive) this.clock.sync(() => this.connection.send("ping"));
  }
}

function isSameZone(one, other) {
  return one.name === other.name && one.copy === other.copy;
}
