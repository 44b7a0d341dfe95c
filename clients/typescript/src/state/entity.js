/** @import { Kind, PlacedArea, Point } from "../../types/protocol.js" */
/** @import { AnyWorld, VarMap, WorldTypes } from "../../types/world.js" */

const LEGS_KEPT = 8; // a short history, since entities are drawn slightly in the past

/**
 * @typedef {object} Leg One straight walk, in the wire's units.
 * @property {number} x
 * @property {number} y
 * @property {number} dx
 * @property {number} dy
 * @property {number} speed
 * @property {number} start
 *
 * @typedef {object} Cast
 * @property {string} ability
 * @property {number} from a tick
 * @property {number} until a tick
 * @property {boolean} isChannel
 * @property {PlacedArea | null} area
 */

/**
 * A player, mob, item pile or projectile. It is kept up to date until it leaves the view.
 *
 * @template {WorldTypes} [W=AnyWorld]
 */
export class Entity {
  /** @type {string | null} A player's name. Other entities have only a `label`. */
  name = null;
  /** For a pile, the number of items. */
  health = 0;
  maxHealth = 0;
  /** @type {number | null} The id of the player for whom a pile is reserved. */
  owner = null;
  /** @type {Leg[]} The latest is last. */
  legs = [];
  vars = /** @type {VarMap<W["entityVars"]>} */ (/** @type {unknown} */ (new Map()));
  /** @type {Map<string, any>} The engine's replicated fields. */
  fields = new Map();
  /** @type {Map<string, number>} The tick at which each effect ends. */
  effects = new Map();
  /** @type {Map<string, number>} The stacks of each effect. */
  stacks = new Map();
  /** @type {Cast | null} The latest cast, which may be over. */
  cast = null;
  #time;
  #heading = 0;

  /**
   * @param {number} id
   * @param {Kind<W>} kind
   * @param {{tick: number, tickRate: number}} time
   */
  constructor(id, kind, time) {
    this.id = id;
    this.kind = kind;
    this.#time = time;
  }

  /** What to call it: a player's name, or else its kind's label or name. */
  get label() {
    return this.name ?? this.kind.label ?? this.kind.name;
  }

  get isPlayer() {
    return this.kind.name === "player";
  }

  get isPile() {
    return "item" in this.kind;
  }

  get isProjectile() {
    return "projectile" in this.kind;
  }

  get isMob() {
    return !this.isPlayer && !this.isPile && !this.isProjectile;
  }

  get leg() {
    return this.legs[this.legs.length - 1];
  }

  /** The position at the tick of the latest frame. To draw an entity, use `game.positionOf`. */
  get position() {
    return this.positionAt(this.#time.tick);
  }

  get x() {
    return this.position[0];
  }

  get y() {
    return this.position[1];
  }

  /** The speed when moving, in map units a second. */
  get speed() {
    return this.leg.speed / 1000;
  }

  get isMoving() {
    const [x, y] = this.positionAt(Number.MAX_SAFE_INTEGER);
    return x !== this.x || y !== this.y;
  }

  /** @returns {number} In degrees, from the x axis towards the y axis. */
  get facing() {
    return this.fields.get("facing") ?? this.#heading;
  }

  /** @param {{x: number, y: number}} other an entity or a point */
  distanceTo(other) {
    return Math.hypot(other.x - this.x, other.y - this.y);
  }

  /**
   * @param {number} tick which may have a fraction
   * @returns {Point}
   */
  positionAt(tick) {
    const { x, y, dx, dy, start, speed } =
      this.legs.findLast((leg) => leg.start <= 100 * tick) ?? this.legs[0];
    const length = Math.hypot(dx, dy) / 100;
    const walked = ((Math.max(0, tick - start / 100) / this.#time.tickRate) * speed) / 1000;
    const share = walked >= length ? 1 : walked / length;
    return [(x + share * dx) / 100, (y + share * dy) / 100];
  }

  /** @param {Leg} leg */
  addLeg(leg) {
    if (this.legs.push(leg) > LEGS_KEPT) this.legs.shift();
    const degrees = (Math.atan2(leg.dy, leg.dx) * 180) / Math.PI;
    if (leg.dx || leg.dy) this.#heading = (degrees + 360) % 360;
  }
}
