// Turns clicks and keys into commands, and tracks the player's target.

import { distanceBetween } from "./vectors.js";

const UNPREDICTED = ["attack", "cast", "use", "give", "follow", "pick_up", "interact", "stop"];
const CANCELS_ATTACK = ["move_to", "steer", "follow", "pick_up", "interact", "stop"];
const MAX_WEAPON_SECONDS = 3;
const MIN_SEARCH = 14; // minimum search radius for an enemy when an ability has no target
const THREAT_SECONDS = 10; // for which an entity counts as an attacker after its last blow

export class PlayerController {
  targetId = null;
  aiming = null; // the ability that the next click on the ground aims
  #victimId = null; // the entity that the player is auto-attacking
  #pickedId = null; // the target, if the player left the choice to the page
  #struckAt = new Map(); // by attacker: the tick of its last blow at the player or the party
  #game;

  constructor(game) {
    this.#game = game;
    game.on({
      frame: () => {
        this.targetId = this.target?.id ?? null;
        if (!game.welcome.abilities[this.aiming]) this.aiming = null;
        const since = game.replica.tick - THREAT_SECONDS * game.welcome.tick_rate;
        for (const [id, tick] of this.#struckAt) if (tick < since) this.#struckAt.delete(id);
      },
      sent: (command, args) => {
        if (UNPREDICTED.includes(command)) game.pilot.yieldToServer();
        if (command === "attack") this.#victimId = args.target;
        else if (CANCELS_ATTACK.includes(command)) this.#victimId = null;
      },
      hit: (victim, attacker) => this.#onBlow(victim, attacker),
      missed: (victim, attacker) => this.#onBlow(victim, attacker),
      crossed: () => this.#struckAt.clear(),
    });
  }

  get target() {
    return this.#game.replica?.entities.get(this.targetId);
  }

  /** The auto-attack ability: the first that hits one enemy, has no cost, and is soon ready again. */
  get weapon() {
    const free = Object.entries(this.#game.welcome.abilities).filter(
      ([, { on, cost }]) => on === "enemy" && !Object.keys(cost).length,
    );
    const isPlain = ([, each]) => !each.ground_target && each.cooldown <= MAX_WEAPON_SECONDS;
    return (free.find(isPlain) ?? free[0])?.[0];
  }

  /** Returns "self", "party", "friend", "enemy", "neutral" or "pile". */
  relationTo(entity) {
    const { me, party } = this.#game;
    const [mine, its] = [me.kind, entity.kind];
    if (entity === me) return "self";
    if (entity.isPile) return "pile";
    if (party.some(([id]) => id === entity.id)) return "party";
    if (its.faction && its.faction === mine.faction) return "friend";
    const isEnemy = its.enemies?.includes(mine.faction) || mine.enemies?.includes(its.faction);
    return isEnemy ? "enemy" : "neutral";
  }

  canFight(entity) {
    return entity.health > 0 && ["enemy", "neutral"].includes(this.relationTo(entity));
  }

  mayTake(pile) {
    return pile.owner === null || pile.owner === this.#game.me.id;
  }

  /** Returns the command that a click on the entity sends, or null. */
  defaultActionFor(entity) {
    if (entity.isPile) return this.mayTake(entity) ? "pick_up" : null;
    if (entity.kind.talks) return "interact";
    const isFair = !entity.isPlayer || this.relationTo(entity) === "enemy";
    return isFair && this.canFight(entity) ? "attack" : null;
  }

  engage(entity, command = this.defaultActionFor(entity)) {
    [this.targetId, this.#pickedId] = [entity.id, null];
    const using = command === "attack" && this.weapon ? { using: [this.weapon] } : {};
    if (command) this.#game.order(command, { target: entity.id, ...using });
  }

  /** Engages the nearest entity that can be talked to or picked up, or else the target. */
  engageNearest() {
    const isHandy = (each) => (each.isPile ? this.mayTake(each) : each.kind.talks);
    const entity = this.nearby(MIN_SEARCH / 2).find(isHandy) ?? this.target;
    if (entity) this.engage(entity);
  }

  targetNextEnemy() {
    const enemies = this.#foes(2 * MIN_SEARCH);
    this.#pickedId = null;
    this.targetId = enemies[(enemies.indexOf(this.target) + 1) % enemies.length]?.id ?? null;
  }

  use(ability) {
    const [game, { target }] = [this.#game, this];
    const { on, range, around, ground_target: isAimed } = game.welcome.abilities[ability];
    const wasAiming = this.aiming === ability;
    this.aiming = isAimed && !wasAiming ? ability : null;
    if (this.aiming) return; // a second press aims at the target
    if (on !== "enemy") {
      const isFriend = target && !target.isPile && !this.canFight(target) && on !== "self";
      return game.order("cast", { ability, ...(isFriend && { target: target.id }) });
    }
    const [worst] = this.#foes(Math.max(range, MIN_SEARCH));
    const isChosen = target && this.canFight(target) && target.id !== this.#pickedId;
    const isAsBad = target && this.canFight(target) && this.#danger(target) >= this.#danger(worst);
    const enemy = isChosen || isAsBad ? target : worst;
    if (!enemy && around === "self") return game.order("cast", { ability });
    if (!enemy) return game.emit("refusal", "There is nothing near to fight.");
    [this.targetId, this.#pickedId] = [enemy.id, isChosen ? null : enemy.id];
    if (ability === this.weapon) {
      return game.order("attack", { target: enemy.id, using: [ability] });
    }
    const tasks = this.#victimId === enemy.id ? "front" : "replace";
    return game.order("cast", { ability, target: enemy.id, tasks });
  }

  /** Uses the ability that is being aimed on a point, as the other bodies are drawn now. */
  aimAt(point) {
    const [game, ability] = [this.#game, this.aiming];
    this.aiming = null;
    return game.order("cast", { ability, target: point, seen_at: Math.max(game.shownTick, 0) });
  }

  /** Returns whether the cost looks affordable. Only the server can evaluate an expression. */
  canPayFor(ability) {
    const { welcome, me, inventory } = this.#game;
    const isItem = (name) => welcome.kinds.some((kind) => kind.item === name);
    const held = (name) =>
      name === "health" && !me.vars.has(name) && !isItem(name) ? me.health - 1 : stored(name);
    const stored = (name) => me.vars.get(name) ?? inventory?.get(name) ?? (isItem(name) ? 0 : NaN);
    return !Object.entries(welcome.abilities[ability].cost).some(([name, n]) => held(name) < n);
  }

  /** Returns the other entities within a distance, nearest first, leaving out projectiles. */
  nearby(within = Infinity) {
    const { replica, me } = this.#game;
    const here = me.positionAt(replica.tick);
    return [...replica.entities.values()]
      .map((entity) => [distanceBetween(entity.positionAt(replica.tick), here), entity])
      .filter(
        ([distance, entity]) => distance <= within && entity !== me && !entity.kind.projectile,
      )
      .sort(([one], [other]) => one - other)
      .map(([, entity]) => entity);
  }

  /** Returns those that the player could fight: the most dangerous first, and then the nearest. */
  #foes(within) {
    const isFoe = (each) =>
      this.defaultActionFor(each) === "attack" ||
      (this.#struckAt.has(each.id) && this.canFight(each));
    const foes = this.nearby(within).filter(isFoe);
    return foes.sort((one, other) => this.#danger(other) - this.#danger(one));
  }

  /** Returns 2 for an attacker, 1 for an enemy that could attack, and 0 for any other or none. */
  #danger(entity) {
    if (this.#struckAt.has(entity?.id)) return 2;
    return entity?.kind.armed && this.relationTo(entity) === "enemy" ? 1 : 0;
  }

  #onBlow(victim, attacker) {
    const { welcome, party, replica } = this.#game;
    const isOurs = victim === welcome.id || party.some(([id]) => id === victim);
    if (!isOurs || attacker === victim) return;
    this.#struckAt.set(attacker, replica.tick);
    if (victim !== welcome.id || !replica.entities.has(attacker)) return;
    const { target } = this;
    const isHarmless = target && this.canFight(target) && !target.kind.armed;
    if (!target || (isHarmless && this.#danger(target) < 2)) {
      this.targetId = this.#pickedId = attacker;
    }
  }
}
