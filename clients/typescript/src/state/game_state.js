/** @import { GameEvents } from "../../types/api.js" */
/** @import * as Wire from "../../types/protocol.js" */
/** @import { AnyWorld, WorldTypes } from "../../types/world.js" */
/** @import { Entity } from "./entity.js" */

import { PrivateState } from "./private_state.js";
import { Replica } from "./replica.js";

/** @type {any} What the server sends first, and so is set before `connect` resolves. */
const NOT_YET = null;

/**
 * All that a client knows. It has no socket and no clock: give it the server's messages.
 *
 * Each message and event is applied, and then emitted under its name in the protocol.
 *
 * @template {WorldTypes} [W=AnyWorld]
 * @extends {PrivateState<W>}
 */
export class GameState extends PrivateState {
  /** @type {Wire.Welcome<W>} */
  welcome = NOT_YET;
  /** @type {Wire.ZoneMap} */
  map = NOT_YET;
  /** @type {Wire.Zone} It changes in the same frame as `entities`. */
  zone = NOT_YET;
  /** @type {Replica} It is empty between a zone's welcome and its first frame. */
  replica = NOT_YET;
  /** The id of the player's character and entity. */
  id = 0;
  /** Whether a frame has come since the latest welcome or reload. */
  hasView = false;
  /** How many checksums have matched, and how many have not. */
  checks = { passed: 0, failed: 0 };
  frames = 0;
  crossings = 0;
  /** @type {Replica | null} The replica that had the latest frame. */
  #shown = null;
  #isCrossing = false;
  /** @type {Wire.Area[]} */
  #areas = [];
  /** @type {Map<number, Wire.Area>} By caster. */
  #telegraphs = new Map();

  /** The tick of the latest frame. */
  get tick() {
    return this.#shown?.tick ?? 0;
  }

  get tickRate() {
    return this.welcome.tick_rate;
  }

  /** @returns {ReadonlyMap<number, Entity<W>>} Everything in view, by id. */
  get entities() {
    return this.#shown?.entities ?? new Map();
  }

  get me() {
    return /** @type {Entity<W>} */ (this.entities.get(this.id));
  }

  /** @returns {Readonly<W["vars"]>} The player's variables, stats and collections. */
  get vars() {
    return merged(this.me.vars, this.collections.own);
  }

  /** @returns {Readonly<W["zoneVars"]>} The zone's variables and collections. */
  get zoneVars() {
    return merged(this.#shown?.zone.vars ?? [], this.collections.zone);
  }

  /** The abilities that the character has now, by name. */
  get abilities() {
    return this.welcome.abilities;
  }

  /** The player's speed on plain ground. `me.speed` includes the effect of terrain. */
  get speed() {
    return this.plainSpeed ?? this.me.speed;
  }

  /** The areas of effect on the ground. */
  get areas() {
    return this.#areas.filter(({ until }) => until > this.tick);
  }

  /** The areas of the casts and channels that are under way. */
  get telegraphs() {
    return [...this.#telegraphs.values()].filter(({ until }) => until > this.tick);
  }

  /**
   * Returns an entity that is in view, or that left it in the latest frame.
   *
   * @param {number} id
   * @returns {Entity<W> | undefined}
   */
  find(id) {
    return this.#shown?.find(id);
  }

  /**
   * Listens for one of the world's own messages. Returns a function that stops listening.
   *
   * @template {keyof W["messages"] & string} Name
   * @param {Name} name
   * @param {(fields: W["messages"][Name], tick: number) => unknown} handler
   */
  onMessage(name, handler) {
    /** @type {(tick: number, sent: string, fields: any) => unknown} */
    const listener = (tick, sent, fields) => sent === name && handler(fields, tick);
    this.on("message", listener);
    return () => this.off("message", listener);
  }

  /**
   * Applies one parsed message from the server.
   *
   * @param {Wire.Message} message
   */
  receive(message) {
    const isFrame = message[0] === "view" || message[0] === "delta";
    if (isFrame) this.#applyFrame(/** @type {Wire.Frame} */ (message));
    else this.#dispatch(message);
  }

  /** @param {Wire.Message} message */
  #dispatch([name, ...members]) {
    const handlers = /** @type {Record<string, Function>} */ (this.#handlers);
    if (Object.hasOwn(handlers, name)) handlers[name](...members);
    else this.applyPrivate(name, members);
    this.emit(name, ...members);
  }

  /** @param {Wire.Frame} frame */
  #applyFrame(frame) {
    const abandoned = this.#shown === this.replica ? [] : [...this.entities.values()];
    if (frame[0] === "view") [this.#areas, this.#telegraphs] = [[], new Map()];
    const { entered, left } = this.replica.apply(frame);
    [this.#shown, this.zone, this.id] = [this.replica, this.welcome.zone, this.welcome.id];
    this.hasView = true;
    this.frames++;
    for (const entity of abandoned) this.emit("entity_left", entity);
    if (this.#isCrossing) {
      this.#isCrossing = false;
      this.crossings++;
      this.emit("crossed", this.zone.name);
    }
    for (const entity of entered) this.emit("entity_entered", entity);
    for (const event of frame[5]) this.#dispatch(event);
    for (const entity of left) this.emit("entity_left", entity);
    this.emit("frame");
  }

  /** @type {import("../../types/api.js").Listeners<GameEvents>} */
  #handlers = {
    welcome: (welcome) => {
      const isResumed = welcome.resumed && this.replica && welcome.id === this.welcome.id;
      if (!isResumed) {
        this.forgetCharacter();
        [this.replica, this.#isCrossing] = [new Replica(welcome), false];
      }
      this.#applyWelcome(welcome);
    },
    reloaded: (details) => {
      const isEdit = isSameZone(details.zone, this.welcome.zone);
      this.#applyWelcome({ ...this.welcome, ...details });
      if (isEdit) this.emit("edited", details.zone.name);
    },
    map: (map) => {
      // An equal map keeps its object, so that whatever was built from it can be kept too.
      if (JSON.stringify(map) !== JSON.stringify(this.map)) this.map = map;
    },
    abilities: (abilities) => Object.assign(this.welcome, { abilities }),
    areas: (areas) => (this.#areas = areas),
    released: (pile) => Object.assign(this.find(pile) ?? {}, { owner: null }),
    interrupted: (caster) => this.#setCast(caster, null),
    casting: (caster, ability, _target, seconds, isChannel = false, area = undefined) => {
      const [from, until] = [this.tick, this.tick + seconds * this.tickRate];
      this.#setCast(caster, { ability, from, until, isChannel, area: area ?? null });
    },
    affected: (bearer, effect, seconds, stacks = 1) => {
      const entity = this.find(bearer);
      entity?.stacks.set(effect, stacks);
      if (seconds) entity?.effects.set(effect, this.tick + seconds * this.tickRate);
      else for (const each of [entity?.effects, entity?.stacks]) each?.delete(effect);
    },
    died: (victim) => {
      const entity = this.find(victim);
      this.#setCast(victim, null);
      for (const each of [entity?.effects, entity?.stacks]) each?.clear();
      // A dead mob just leaves, but its object may still be held.
      if (entity && !this.entities.has(victim)) entity.health = 0;
    },
    checksum: (...sums) => {
      const isRight = this.replica.checksums().every((sum, at) => sum === (sums[at] ?? sum));
      this.checks[isRight ? "passed" : "failed"]++;
      if (!isRight) this.emit("desync");
    },
  };

  /** @param {Wire.Welcome<any>} welcome */
  #applyWelcome(welcome) {
    if (!isSameZone(welcome.zone, this.replica.welcome.zone)) {
      [this.replica, this.#isCrossing] = [new Replica(welcome), true];
    }
    this.welcome = this.replica.welcome = welcome;
    this.hasView = false;
    this.forgetZone();
  }

  /**
   * @param {number} caster
   * @param {import("./entity.js").Cast | null} cast
   */
  #setCast(caster, cast) {
    Object.assign(this.find(caster) ?? {}, { cast });
    for (const [id, { until }] of this.#telegraphs) {
      if (id === caster || until <= this.tick) this.#telegraphs.delete(id);
    }
    if (!cast?.area) return;
    const { area, ability, until } = cast;
    this.#telegraphs.set(caster, { ...area, ability, caster, until });
  }
}

/**
 * @param {Iterable<[string, unknown]>} vars
 * @param {object} collections
 * @returns {any}
 */
function merged(vars, collections) {
  return { ...Object.fromEntries(vars), ...collections };
}

/**
 * @param {Wire.Zone} one
 * @param {Wire.Zone} other
 */
function isSameZone(one, other) {
  return one.name === other.name && one.copy === other.copy;
}
