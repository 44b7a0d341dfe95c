// The client's copy of the entities in its area of interest, updated by frames.

/** @import { Frame, Welcome } from "../../types/protocol.js" */

import { checksumOfEntities, checksumOfVariables } from "./checksums.js";
import { Entity } from "./entity.js";

const FIELD_PREFIX = "@"; // marks a variable name as a field that the engine replicates

export class Replica {
  tick = 0;
  /** @type {Map<number, Entity<any>>} */
  entities = new Map();
  zone = emptyZone();
  /** @type {Map<number, Entity<any>>} Gone in the latest frame, whose events may still name them. */
  #departed = new Map();

  /** @param {Welcome<any>} welcome */
  constructor(welcome) {
    this.welcome = welcome;
  }

  get tickRate() {
    return this.welcome.tick_rate;
  }

  /** @param {number} id */
  find(id) {
    return this.entities.get(id) ?? this.#departed.get(id);
  }

  /**
   * Applies a frame, but for its events. Returns the entities that have entered and left the view.
   *
   * @param {Frame} frame
   */
  apply([name, tick, enters, moves, changes, , leaves, variables = []]) {
    this.tick = tick;
    this.#departed = name === "view" ? this.entities : new Map();
    if (name === "view") [this.entities, this.zone] = [new Map(), emptyZone()];
    const entered = enters.map((each) => this.#enter(each));
    for (const [id, ...leg] of moves) {
      const entity = this.entities.get(id);
      entity?.addLeg(this.#readLeg(leg, entity.leg.speed));
    }
    for (const [id, health, maxHealth, speed] of changes) {
      const entity = this.entities.get(id);
      if (entity) Object.assign(entity, { health, maxHealth }).leg.speed = speed;
    }
    for (const [id, ...pairs] of variables) this.#setVariables(id, pairs);
    for (const id of leaves) {
      const entity = this.entities.get(id);
      if (entity) this.#departed.set(id, entity);
      this.entities.delete(id);
    }
    return {
      entered: entered.filter(({ id }) => !this.#departed.has(id)),
      left: [...this.#departed.values()].filter(({ id }) => !this.entities.has(id)),
    };
  }

  checksums() {
    const entities = [...this.entities.values()];
    const holders = [this.zone, ...entities];
    const fields = holders.map(({ id, fields }) => ({
      id,
      vars: new Map([...fields].map(([name, value]) => [FIELD_PREFIX + name, value])),
    }));
    return [
      checksumOfEntities(entities),
      checksumOfVariables([...holders, ...fields], this.welcome.variables),
    ];
  }

  /** @param {any[]} record */
  #enter([id, index, name, health, maxHealth, speed, ...leg]) {
    const kind = this.welcome.kinds[index];
    // A full view does not repeat effects and casts, so an entity that stays keeps its object.
    const entity = this.#departed.get(id) ?? new Entity(id, kind, this);
    const [, owner = null] = leg.slice(5); // only loot piles have an owner
    Object.assign(entity, { kind, name, health, maxHealth, owner });
    Object.assign(entity, { legs: [], vars: new Map(), fields: new Map() });
    entity.addLeg(this.#readLeg(leg, speed));
    this.entities.set(id, entity);
    return entity;
  }

  /**
   * @param {number[]} record
   * @param {number} speed
   */
  #readLeg([x, y, dx, dy, age], speed) {
    return { x, y, dx, dy, speed, start: 100 * this.tick - age };
  }

  /**
   * @param {number} id
   * @param {any[]} pairs
   */
  #setVariables(id, pairs) {
    const holder = id ? this.entities.get(id) : this.zone;
    for (let at = 0; holder && at < pairs.length; at += 2) {
      const [name, value] = [this.welcome.variables[pairs[at]], pairs[at + 1]];
      if (name.startsWith(FIELD_PREFIX)) holder.fields.set(name.slice(1), value);
      else /** @type {Map<string, unknown>} */ (holder.vars).set(name, value);
    }
  }
}

/** @returns {{id: number, vars: Map<string, any>, fields: Map<string, any>}} */
function emptyZone() {
  return { id: 0, vars: new Map(), fields: new Map() };
}
