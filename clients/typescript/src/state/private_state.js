/** @import { GameEvents, Listeners } from "../../types/api.js" */
/** @import * as Wire from "../../types/protocol.js" */
/** @import { AnyWorld, WorldTypes } from "../../types/world.js" */

import { Emitter } from "../emitter.js";
import { applyCollections } from "./collections.js";

/**
 * The state that messages maintain outside the replica. A value is replaced when it changes, and
 * never edited, so `===` tells whether it has changed.
 *
 * @template {WorldTypes} [W=AnyWorld]
 * @extends {Emitter<GameEvents<W>>}
 */
export class PrivateState extends Emitter {
  /** @type {ReadonlyMap<W["items"], number>} */
  inventory = new Map();
  /** @type {ReadonlyMap<W["items"], number>} How many of each cannot pass to another player. */
  bound = new Map();
  /** @type {Wire.Single<W>[]} The item instances. */
  singles = [];
  /** @type {string[]} Players' names. */
  ignored = [];
  /** @type {[id: number, name: string][]} The leader is first. */
  party = [];
  /** @type {Wire.Dialogue | null} */
  dialogue = null;
  /** @type {Wire.Trade<W> | null} */
  trade = null;
  /** @type {Wire.Cooldowns} */
  cooldowns = { abilities: {}, eating: 0 };
  /** @type {Wire.Character[] | null} The account's, once they have been asked for. */
  characters = null;
  /** @type {number | null} Sent only in a zone with terrain. */
  plainSpeed = null;
  /** @type {Record<string, boolean>} Whether each door is open. */
  doors = {};
  /** @type {Wire.Collections} */
  collections = { own: {}, zone: {} };
  /** @type {Wire.Quest[]} */
  quests = [];
  /** @type {ReadonlyMap<W["kinds"], Wire.QuestMarker>} */
  questMarkers = new Map();
  #hasInventory = false;

  /** @returns {Map<string, Wire.Single<W>>} The item instances that are worn, by slot. */
  get equipment() {
    return new Map(this.singles.flatMap((each) => (each.slot ? [[each.slot, each]] : [])));
  }

  /**
   * Empties everything, for a new session.
   *
   * @protected
   */
  forgetCharacter() {
    Object.assign(this, new PrivateState());
    this.#hasInventory = false;
  }

  /**
   * Empties what the server sends afresh after a welcome or a reload, if the zone has any.
   *
   * @protected
   */
  forgetZone() {
    const { doors, collections, quests, questMarkers } = new PrivateState();
    Object.assign(this, { doors, collections, quests, questMarkers });
  }

  /**
   * @protected
   * @param {string} name
   * @param {unknown[]} members
   */
  applyPrivate(name, members) {
    const handlers = /** @type {Record<string, Function>} */ (this.#handlers);
    if (Object.hasOwn(handlers, name)) handlers[name](...members);
  }

  /** @type {Listeners<Wire.ServerEvents<any>>} */
  #handlers = {
    collections: (update) => (this.collections = applyCollections(this.collections, update)),
    doors: (doors) => (this.doors = { ...this.doors, ...doors }),
    speed: (speed) => (this.plainSpeed = speed || null),
    singles: (singles) => (this.singles = singles ?? []),
    bound: (counts) => (this.bound = toMap(counts ?? {})),
    ignored: (names) => (this.ignored = names ?? []),
    dialogue: (dialogue) => (this.dialogue = dialogue),
    trade: (trade) => (this.trade = trade),
    cooldowns: (cooldowns) => (this.cooldowns = cooldowns),
    party: (party) => (this.party = party),
    characters: (characters) => (this.characters = characters),
    quests: ({ log = this.quests, markers }) => {
      this.quests = log;
      if (markers) this.questMarkers = toMap(markers);
    },
    inventory: (items) => {
      const before = this.inventory;
      this.inventory = toMap(items);
      for (const [item, count] of this.#hasInventory ? this.inventory : []) {
        const more = count - (before.get(item) ?? 0);
        if (more > 0) this.emit("gained", item, more);
      }
      this.#hasInventory = true;
    },
  };
}

/** @param {object} values */
function toMap(values) {
  return new Map(Object.entries(values));
}
