// The client's copy of the entities in its area of interest, updated by frames.

import { checksumOfEntities, checksumOfVariables } from "./checksums.js";

const LEGS_KEPT = 8; // a short history, since entities are drawn slightly in the past
const FIELD_PREFIX = "@"; // marks a variable name as a field that the engine replicates

export class Entity {
  legs = []; // in the wire's units, the latest last
  vars = new Map();
  fields = new Map();
  effects = new Map(); // for each name, the tick at which it ends
  stacks = new Map(); // of each effect
  cast = null; // {ability, from, until, isChannel, area}; the times are ticks

  get leg() {
    return this.legs.at(-1);
  }

  get isPlayer() {
    return this.kind.name === "player";
  }

  get isPile() {
    return "item" in this.kind;
  }

  /** Returns the position at a tick, which may be fractional. */
  positionAt(tick) {
    const { x, y, dx, dy, start, speed } =
      this.legs.findLast((leg) => leg.start <= 100 * tick) ?? this.legs[0];
    const length = Math.hypot(dx, dy) / 100;
    const walked = ((Math.max(0, tick - start / 100) / this.tickRate) * speed) / 1000;
    const share = walked >= length ? 1 : walked / length;
    return [(x + share * dx) / 100, (y + share * dy) / 100];
  }
}

export class Replica {
  tick = 0;
  entities = new Map();
  zone = { id: 0, vars: new Map() };
  #departed = new Map(); // left in the latest frame, whose events may still name them

  constructor(welcome) {
    this.welcome = welcome;
  }

  find(id) {
    return this.entities.get(id) ?? this.#departed.get(id);
  }

  apply([name, tick, enters, moves, changes, , leaves, variables = []]) {
    this.tick = tick;
    this.#departed = name === "view" ? this.entities : new Map();
    if (name === "view") [this.entities, this.zone.vars] = [new Map(), new Map()];
    for (const record of enters) this.#enter(record);
    for (const [id, ...leg] of moves) this.#move(this.entities.get(id), leg);
    for (const [id, health, maxHealth, speed] of changes) {
      const entity = this.entities.get(id);
      if (entity) Object.assign(entity, { health, maxHealth }).leg.speed = speed;
    }
    for (const [id, ...pairs] of variables) {
      const holder = id ? this.entities.get(id) : this.zone;
      for (let at = 0; at < pairs.length; at += 2) {
        const [key, value] = [this.welcome.variables[pairs[at]], pairs[at + 1]];
        if (key.startsWith(FIELD_PREFIX)) holder?.fields.set(key.slice(1), value);
        else holder?.vars.set(key, value);
      }
    }
    for (const id of leaves) {
      this.#departed.set(id, this.entities.get(id));
      this.entities.delete(id);
    }
  }

  checksums() {
    const entities = [...this.entities.values()];
    const fields = entities.map(({ id, fields }) => ({
      id,
      vars: [...fields].map(([name, value]) => [FIELD_PREFIX + name, value]),
    }));
    return [
      checksumOfEntities(entities),
      checksumOfVariables([this.zone, ...entities, ...fields], this.welcome.variables),
    ];
  }

  #enter([id, kind, name, health, maxHealth, speed, ...leg]) {
    const { kinds, tick_rate: tickRate } = this.welcome;
    // A full view does not repeat effects and casts, so an entity that stays keeps its object.
    const entity = this.#departed.get(id) ?? new Entity();
    Object.assign(entity, { id, kind: kinds[kind], name, health, maxHealth, tickRate });
    const [, owner = null] = leg.slice(5); // only loot piles have an owner
    Object.assign(entity, { legs: [], vars: new Map(), fields: new Map(), owner });
    this.#move(entity, leg, speed);
    this.entities.set(id, entity);
  }

  #move(entity, [x, y, dx, dy, age], speed = entity?.leg.speed) {
    entity?.legs.push({ x, y, dx, dy, speed, start: 100 * this.tick - age });
    if (entity?.legs.length > LEGS_KEPT) entity.legs.shift();
  }
}
