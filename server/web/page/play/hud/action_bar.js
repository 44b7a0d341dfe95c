// The action bar: the player's abilities, followed by their consumables.

import { byId, el, setText } from "../../common/dom.js";
import { itemKind, shown, titleCase } from "../logic/formatting.js";
import { factList, icon, refresh } from "./widgets.js";

const KEYS = 10;
const MAX_FOODS = 3;

export class ActionBar {
  #game;
  #controller;
  #slots = [];
  #eating = { until: 0, seconds: 0 }; // the server sends only the cooldown's end

  constructor(game, controller) {
    [this.#game, this.#controller] = [game, controller];
    game.on({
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
    const { welcome, inventory } = this.#game;
    const foods = [...(inventory?.keys() ?? [])]
      .filter((item) => itemKind(welcome, item).edible)
      .slice(0, MAX_FOODS);
    refresh(byId("bar"), [welcome.abilities, foods], () => {
      const abilities = Object.entries(welcome.abilities).map((each) => this.#abilitySlot(...each));
      this.#slots = [...abilities, ...foods.map((item) => this.#foodSlot(item))].map(buildSlot);
      return this.#slots.map((slot) => slot.node);
    });
    for (const { node, timer, badge, state } of this.#slots) {
      const { left, whole, note, canPay, isAiming = false } = state();
      node.style.setProperty("--left", left ? Math.min(left / whole, 1) : 0);
      node.classList.toggle("lacking", !canPay);
      node.classList.toggle("aiming", isAiming);
      setText(timer, left ? left.toFixed(left < 3 ? 1 : 0) : "");
      setText(badge, note);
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
    return {
      name: item,
      kind: itemKind(game.welcome, item),
      tip: el("p.dim", "Use one."),
      act: () => game.order("use", { item }),
      state: () => ({
        left: game.secondsUntil(game.cooldowns.eating),
        whole: this.#eating.seconds,
        note: `×${game.inventory?.get(item) ?? 0}`,
        canPay: true,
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
