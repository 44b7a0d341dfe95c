// The unit frames of the player and the party, and the zone's status line.

import { byId, el } from "../../common/dom.js";
import { duration, effectLabel, shown, titleCase } from "../logic/formatting.js";
import { button, icon, Meter, refresh } from "./widgets.js";

const MAX_GAUGES = 3; // the rest appear in the character sheet
const MAX_CHIPS = 4;

/** Returns the player's resource bars, each as `[name, value, maximum]`. */
export function gaugesOf({ welcome, me }) {
  return Object.entries(welcome.gauges)
    .filter(([name]) => me.vars.has(name))
    .map(([name, most]) => [name, me.vars.get(name), me.vars.get(most) ?? most]);
}

/** Shows chips for `variables`, followed by the entity's effects with their time left. */
export function showChips(node, game, entity, variables) {
  const effects = [...entity.effects].filter(([, until]) => game.secondsUntil(until));
  const chips = [
    ...variables.slice(0, MAX_CHIPS).map(([name, value]) => ["plain", name, shown(value)]),
    ...effects.map(([name, until]) => [
      "effect",
      effectLabel(name, entity.stacks.get(name)),
      duration(game.secondsUntil(until)),
    ]),
  ];
  refresh(node, chips.length ? chips : null, () =>
    chips.map(([style, name, value]) => el(`span.${style}`, `${titleCase(name)} `, el("b", value))),
  );
}

export class PlayerFrame {
  #game;
  #health = new Meter("Health", "health");
  #gauges = [];
  #chips = el("div.chips");

  constructor(game) {
    this.#game = game;
  }

  update() {
    const { me, welcome } = this.#game;
    // Hide a gauge that has never risen above zero, such as an unstarted quest's counter.
    const isWorthShowing = ([name, value]) =>
      value || this.#gauges.some((each) => each.name === name);
    const gauges = gaugesOf(this.#game).filter(isWorthShowing).slice(0, MAX_GAUGES);
    refresh(byId("own"), [me.name, me.kind, gauges.map(([name]) => name)], () => {
      this.#gauges = gauges.map(([name], index) => {
        return { name, meter: new Meter(titleCase(name), `gauge-${index}`) };
      });
      const meters = [this.#health, ...this.#gauges.map((each) => each.meter)];
      const bars = el(
        "div.bars",
        el("h2", me.name),
        meters.map((each) => each.node),
      );
      return [el("div.who", icon(me.kind, 48), bars), this.#chips];
    });
    this.#health.set(me.health, me.maxHealth);
    gauges.forEach(([name, value, most], index) => {
      this.#gauges[index].meter.set(value, most, `${titleCase(name)} `);
    });
    const inGauges = Object.entries(welcome.gauges).flat();
    const isCount = ([name, value]) =>
      typeof value === "number" && value && !inGauges.includes(name);
    showChips(this.#chips, this.#game, me, [...me.vars].filter(isCount));
  }
}

export class PartyFrame {
  #game;
  #controller;
  #meters = new Map();

  constructor(game, controller) {
    [this.#game, this.#controller] = [game, controller];
  }

  update() {
    const { party, replica } = this.#game;
    refresh(byId("party"), party.length ? party : null, () => this.#build());
    for (const [id, { node }] of party.length ? this.#meters : []) {
      const member = replica.entities.get(id);
      if (member) this.#meters.get(id).set(member.health, member.maxHealth);
      node.parentNode.classList.toggle("far", !member);
    }
  }

  #build() {
    const { party, welcome } = this.#game;
    const others = party.filter(([id]) => id !== welcome.id);
    this.#meters = new Map(
      others.map(([id, name]) => [id, new Meter(`${name}'s health`, "health")]),
    );
    const rows = others.map(([id, name]) => {
      const label = el("span", name, id === party[0][0] && el("small.dim", " leader"));
      const pick = () => (this.#controller.targetId = id);
      return button([label, this.#meters.get(id).node], pick, { class: "member" });
    });
    const leave = button("Leave", () => this.#game.order("leave"), { "aria-label": "Leave party" });
    return [el("header", el("h2", "Party"), leave), rows];
  }
}

/** Returns a variable's line. A truth such as `is_night` shows as "Night", or not at all. */
function zoneFact([name, value]) {
  const isState = typeof value === "boolean" && /^is_./.test(name);
  if (isState) return value ? titleCase(name.slice(3)) : [];
  return `${titleCase(name)}: ${shown(value)}`;
}

export class ZoneLine {
  #game;

  constructor(game) {
    this.#game = game;
  }

  update() {
    const { welcome, replica, clock } = this.#game;
    const facts = [...replica.zone.vars].slice(0, MAX_CHIPS);
    if (clock.pace && clock.pace !== 1) facts.push(["pace", `×${clock.pace}`]);
    const lines = facts.flatMap(zoneFact);
    refresh(byId("zone"), [welcome.zone.name, lines], () => [
      el("b", titleCase(welcome.zone.name)),
      lines.map((line) => el("div", line)),
    ]);
  }
}
