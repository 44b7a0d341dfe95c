// Turns the replica's entities into the bodies that the scene draws.

import { sheetOf } from "../../scene/sprite_sheets.js";
import { nameOf } from "../logic/formatting.js";
import { OF_RELATION } from "./colours.js";

const FLASH_SECONDS = 0.25;
const LUNGE_SECONDS = 0.25;
const [CORPSE_SECONDS, FADE_SECONDS] = [1.5, 0.5]; // after the animation of dying
const MAX_CORPSES = 200;
const TURNS_A_SECOND = 14;
const MIN_SPEED = 0.3; // below this a body is only being eased into place

export class EntityViews {
  hoveredId = null;
  corpses = []; // bodies whose entities have died and gone, while their sprites finish dying
  #bodies = new Map();
  #game;
  #controller;
  #seconds = 0;

  constructor(game, controller) {
    [this.#game, this.#controller] = [game, controller];
    game.on({
      hit: (victim, attacker, ability) => {
        const [struck, striker] = [this.get(victim), this.get(attacker)];
        if (struck) struck.hitAt = this.#seconds;
        if (!struck || !striker || struck.entity.effects.has(ability)) return;
        striker.struckAt = this.#seconds;
        face(striker, struck);
      },
      died: (victim) => {
        if (this.get(victim)) this.get(victim).diedAt = this.#seconds;
      },
      casting: (caster, ability, target) => face(this.get(caster), this.get(target)),
      dialogue: (page) => face(this.get(game.welcome.id), this.get(page?.speaker)),
    });
  }

  get all() {
    return [...this.#bodies.values()];
  }

  /** Returns a body as last drawn, so an entity that has just left the view is still found. */
  get(id) {
    return this.#bodies.get(id);
  }

  update(seconds) {
    const { replica, me, pilot, shownTick } = this.#game;
    const [before, elapsed] = [this.#bodies, seconds - this.#seconds];
    [this.#bodies, this.#seconds] = [new Map(), seconds];
    for (const entity of replica.entities.values()) {
      const [x, y] = entity === me ? pilot.position() : entity.positionAt(shownTick);
      const body = before.get(entity.id) ?? newBody(entity, x, y);
      const facing =
        entity === me ? ownFacing(body, pilot.motion, elapsed) : entity.fields.get("facing");
      move(body, x, y, elapsed, facing);
      this.#updateAppearance(body, entity);
      this.#bodies.set(entity.id, body);
    }
    this.#updateCorpses(before);
  }

  #updateCorpses(before) {
    for (const body of before.values()) {
      const hasGone = body.diedAt !== undefined && !this.#bodies.has(body.id);
      if (hasGone && this.corpses.length < MAX_CORPSES && dyingSeconds(body)) {
        this.corpses.push({ ...body, health: 0, name: null, ring: null });
      }
    }
    for (const corpse of this.corpses) {
      corpse.sinceDeath = this.#seconds - corpse.diedAt;
      const left = dyingSeconds(corpse) + CORPSE_SECONDS - corpse.sinceDeath;
      corpse.opacity = Math.min(left / FADE_SECONDS, 1);
    }
    this.corpses = this.corpses.filter(({ opacity }) => opacity > 0);
  }

  #updateAppearance(body, entity) {
    const relation = this.#controller.relationTo(entity);
    const isTarget = entity.id === this.#controller.targetId;
    const isHovered = entity.id === this.hoveredId;
    const isNamed = entity.isPlayer || entity.kind.talks || isTarget || isHovered;
    const sinceStrike = this.#seconds - body.struckAt;
    if (entity.health > 0) body.diedAt = undefined;
    Object.assign(body, {
      entity,
      relation,
      kind: entity.kind,
      health: entity.health,
      maxHealth: entity.maxHealth,
      name: isNamed ? nameOf(entity) : null,
      ring: isTarget ? OF_RELATION[relation] : isHovered ? "#ffffff99" : null,
      barColour: relation === "self" ? null : OF_RELATION[relation],
      flash: Math.max(0, 1 - (this.#seconds - body.hitAt) / FLASH_SECONDS),
      lunge: sinceStrike < LUNGE_SECONDS ? Math.sin((Math.PI * sinceStrike) / LUNGE_SECONDS) : 0,
      sinceStrike,
      sinceDeath: body.diedAt === undefined ? undefined : this.#seconds - body.diedAt,
    });
  }
}

function dyingSeconds({ kind }) {
  return sheetOf(kind.look)?.secondsOf("die") ?? 0;
}

function newBody({ id, leg }, x, y) {
  const heading = leg.dx || leg.dy ? Math.atan2(leg.dy, leg.dx) : Math.PI / 2;
  return { id, x, y, heading, facing: heading, hitAt: -Infinity, struckAt: -Infinity };
}

/** Returns degrees. A correction that pulls the player back must not turn it round. */
function ownFacing(body, [dx, dy], elapsed) {
  const isWalking = Math.hypot(dx, dy) > MIN_SPEED * elapsed;
  return ((isWalking ? Math.atan2(dy, dx) : body.facing) * 180) / Math.PI;
}

/** `degrees` is the way that the server says the body faces, in a zone where that matters. */
function move(body, x, y, elapsed, degrees) {
  body.moving = Math.hypot(x - body.x, y - body.y) > MIN_SPEED * elapsed;
  if (degrees !== undefined) body.facing = (degrees * Math.PI) / 180;
  else if (body.moving) face(body, { x, y });
  const turn = Math.atan2(
    Math.sin(body.facing - body.heading),
    Math.cos(body.facing - body.heading),
  );
  body.heading += turn * Math.min(1, elapsed * TURNS_A_SECOND);
  Object.assign(body, { x, y });
}

function face(body, other) {
  if (body && other && body !== other) body.facing = Math.atan2(other.y - body.y, other.x - body.x);
}
