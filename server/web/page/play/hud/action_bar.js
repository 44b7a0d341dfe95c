// The action bar: the player's abilities and consumables. Each keeps its slot and its key, even
// when it runs out, and anything new takes the next slot.

import { byId, el, setText } from "../../common/dom.js";
import { itemKind, shown, titleCase } from "../logic/formatting.js";
import { usesOf, wouldBeWasted } from "../logic/item_facts.js";
import { factList, icon, refresh } from "./widgets.js";

const KEYS = 10;
const MIN_FOODS = 3; // that get a slot, however many abilities there are
const ROW = 7; // slots; empty ones fill the first row, so that new ones move no others
const FULL_HEALTH = "You are at full health. To use it anyway, open your bag.";

export class ActionBar {
  #game;
  #controller;
  #slots = [];
  #order = []; // each as ["ability" or "food", name]
  #eating = { until: 0, seconds: 0 }; // the server sends only the cooldown's end

  constructor(game, controller) {
    [this.#game, this.#controller] = [game, controller];
    game.on({
      welcome: ({ resumed }) => resumed || (this.#order = []),
      cooldowns: ({ eating }) => {
        if (eating === this.#eating.until) return;
        this.#eating = { until: eating, seconds: game.secondsUntil(eating) };
      },
    });
  }

  pick(index) {
    this.#slots[index]?.node.click();
  }

  update() {
    const { abilities } = this.#game.welcome;
    this.#assignSlots();
    refresh(byId("bar"), [abilities, this.#order], () => {
      this.#slots = this.#order.map(([type, name], index) => {
        if (type === "food") return buildSlot(this.#foodSlot(name), index);
        if (!Object.hasOwn(abilities, name)) return null;
        return buildSlot(this.#abilitySlot(name, abilities[name]), index);
      });
      const length = this.#slots.length && Math.max(this.#slots.length, ROW);
      return Array.from({ length }, (_, index) => this.#slots[index]?.node ?? el("div.slot.empty"));
    });
    for (const { node, timer, badge, state } of this.#slots.filter(Boolean)) {
      const { left, whole, note, canPay, isAiming = false } = state();
      node.style.setProperty("--left", left ? Math.min(left / whole, 1) : 0);
      node.classList.toggle("lacking", !canPay);
      node.classList.toggle("aiming", isAiming);
      setText(timer, left ? left.toFixed(left < 3 ? 1 : 0) : "");
      setText(badge, note);
    }
  }

  #assignSlots() {
    const [order, { welcome, inventory }] = [this.#order, this.#game];
    const lacks = (type, name) => !order.some((each) => each[0] === type && each[1] === name);
    for (const name of Object.keys(welcome.abilities)) {
      if (lacks("ability", name)) order.push(["ability", name]);
    }
    for (const item of inventory?.keys() ?? []) {
      if (!itemKind(welcome, item).edible || !lacks("food", item)) continue;
      const foods = order.filter(([type]) => type === "food").length;
      if (foods < MIN_FOODS || order.length < ROW) order.push(["food", item]);
    }
  }

  #abilitySlot(name, ability) {
    const [game, controller] = [this.#game, this.#controller];
    const costs = Object.entries(ability.cost);
    const facts = [
      ["for", ability.on],
      ["range", ability.range],
      ["area", ability.area],
      ["cast time", ability.cast_time && `${ability.cast_time} s`],
      ["channel", ability.channel && `${ability.channel} s`],
      ["lasts", ability.duration && `${ability.duration} s`],
      ["requires", ability.requires?.join("; ")],
      ["cooldown", ability.cooldown && `${ability.cooldown} s`],
      ...costs.map(([what, amount]) => [`${what} cost`, amount ?? "varies"]),
    ];
    return {
      name,
      kind: { ...ability, name },
      tip: [
        factList(facts.filter(([, value]) => value)),
        name === controller.weapon && el("p.dim", "You keep attacking with it."),
        ability.ground_target && el("p.dim", "Then click the ground, or press it again."),
      ],
      act: () => controller.use(name),
      state: () => ({
        left: game.secondsUntil(game.cooldowns.abilities[name]),
        whole: Math.max(ability.cooldown, ...Object.values(ability.shared_cooldown ?? {})),
        isAiming: controller.aiming === name,
        note: costs[0]?.[1] ? shown(costs[0][1]) : "",
        canPay: controller.canPayFor(name),
      }),
    };
  }

  #foodSlot(item) {
    const game = this.#game;
    const kind = itemKind(game.welcome, item);
    const act = () => {
      if (!game.inventory?.has(item)) game.emit("refusal", `You have no ${titleCase(item)} left.`);
      else if (wouldBeWasted(kind, game.me)) game.emit("refusal", FULL_HEALTH);
      else game.order("use", { item });
    };
    return {
      name: item,
      kind,
      tip: usesOf(kind).map((each) => el("p", each)),
      act,
      state: () => ({
        left: game.secondsUntil(game.cooldowns.eating),
        whole: this.#eating.seconds,
        note: `×${game.inventory?.get(item) ?? 0}`,
        canPay: Boolean(game.inventory?.has(item)),
      }),
    };
  }
}

function buildSlot({ name, kind, tip, act, state }, index) {
  const [timer, badge] = [el("span.timer"), el("span.badge")];
  const key = index < KEYS ? String((index + 1) % KEYS) : null;
  const labels = { "aria-label": titleCase(name), "aria-describedby": `tip-${index}` };
  const node = el(
    "button.slot",
    { onclick: act, "aria-keyshortcuts": key, ...labels },
    [icon(kind, 44), timer, badge, key && el("kbd", key)],
    el("div.tip.panel", { id: `tip-${index}`, role: "tooltip" }, el("b", titleCase(name)), tip),
  );
  return { node, timer, badge, state };
}
