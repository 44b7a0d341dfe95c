// A form for each command that the world defines, generated from its declared arguments.

import { el } from "../../common/dom.js";
import { nameOf, titleCase } from "../logic/formatting.js";
import { refresh } from "./widgets.js";
import { keyOf, labelOf, heldItems } from "./items.js";
import { knownPlayers, Suggestions } from "./suggestions.js";

const MAX_NEARBY = 20;

/** Returns the world's commands that no window offers, each as `[name, declaration]`. */
export function unclaimedCommands({ welcome, modules }) {
  return Object.entries(welcome.commands).filter(([name]) => !modules.offers(name));
}

export class CommandForms {
  node = el("div");
  #game;
  #controller;
  #fields = [];
  #seen = { quest: new Set(), shop: new Set() }; // a client is sent no list of their names

  constructor(game, controller) {
    [this.#game, this.#controller] = [game, controller];
    game.on({
      message: (tick, name, { offers, shop }) => {
        if (name === "shop_wares" && shop) this.#seen.shop.add(shop);
        if (name !== "quest_giver" || !Array.isArray(offers)) return;
        for (const quest of offers) this.#seen.quest.add(quest.name);
      },
    });
  }

  update() {
    const commands = unclaimedCommands(this.#game);
    refresh(this.node, commands, () => {
      this.#fields = [];
      return commands.map((each) => this.#form(...each));
    });
    for (const field of this.#fields) field.update?.();
  }

  #form(name, { help, args }) {
    const fields = Object.entries(args).map(([key, argument]) => ({
      key,
      ...this.#field(argument),
    }));
    this.#fields.push(...fields);
    const onsubmit = (event) => {
      event.preventDefault();
      const values = Object.fromEntries(fields.map(({ key, read }) => [key, read()]));
      this.#game.order("command", { name, arguments: values });
      document.activeElement.blur();
    };
    return el(
      "form.command",
      { onsubmit, "aria-label": titleCase(name) },
      help && el("p.dim", help),
      fields.map(({ key, node }) => el("label", el("span", titleCase(key)), node)),
      el("button", titleCase(name)),
    );
  }

  /** Returns `{node, read}`. If `read` returns undefined, the argument's default applies. */
  #field(argument) {
    const { type, min, max, default: fallback } = argument;
    if (this.#optionsFor(argument)) return liveSelect(() => this.#optionsFor(argument), fallback);
    if (type === "truth") {
      const node = el("input", { type: "checkbox", checked: fallback === true });
      return { node, read: () => node.checked };
    }
    if (["character", "quest", "shop"].includes(type)) return this.#name(type, fallback);
    if (type === "place") return this.#place();
    if (type === "number" || type === "whole") {
      const limits = { min: min ?? 0, max, step: type === "whole" ? 1 : "any" };
      const node = el("input", {
        type: "number",
        value: fallback ?? min ?? 0,
        required: true,
        ...limits,
      });
      return { node, read: () => node.valueAsNumber };
    }
    const node = el("input", { value: fallback, minlength: min, maxlength: max ?? 500 });
    return { node, read: () => node.value };
  }

  /** A name is typed in, with those that the player has come across as suggestions. */
  #name(type, fallback) {
    const input = el("input", { required: !fallback, placeholder: fallback, autocomplete: "off" });
    const suggestions = new Suggestions(input);
    const names = () => {
      if (type === "character") return knownPlayers(this.#game);
      const taken = type === "quest" ? this.#game.quests.map(({ name }) => name) : [];
      return [...taken, ...this.#seen[type]];
    };
    return {
      node: [input, suggestions.node],
      update: () => suggestions.update(names()),
      read: () => input.value.trim() || undefined,
    };
  }

  #place() {
    const number = String.raw`\s*-?\d+(\.\d+)?\s*`;
    const node = el("input", { placeholder: "here, or x, y", pattern: `${number},${number}` });
    const here = () => this.#game.me.positionAt(this.#game.replica.tick);
    return { node, read: () => (node.value ? node.value.split(",").map(Number) : here()) };
  }

  /** Returns an argument's options as `[value, label]`, or undefined if it is typed in. */
  #optionsFor({ type, one_of: allowed, default: fallback }) {
    const { welcome, map, me } = this.#game;
    if (type === "own_item") {
      const entries = heldItems(this.#game).filter(({ item }) => allowed?.includes(item) ?? true);
      return entries.map((entry) => [keyOf(entry), labelOf(entry)]);
    }
    if (type === "entity") {
      const { target } = this.#controller;
      const near = this.#controller
        .nearby()
        .slice(0, MAX_NEARBY)
        .sort((a, b) => a.id - b.id);
      const others = [...near, me].filter((each) => each !== target);
      return [
        ...(target ? [[target.id, `${nameOf(target)} (target)`]] : []),
        ...(fallback ? [[null, "Nobody"]] : []),
        ...others.map((each) => [each.id, nameOf(each)]),
      ];
    }
    const names = {
      item: () => welcome.kinds.flatMap((kind) => kind.item ?? []),
      mob: () => welcome.kinds.flatMap(({ item, name }) => (item || name === "player" ? [] : name)),
      door: () => Object.keys(map.doors ?? {}),
    };
    return (allowed?.length ? allowed : names[type]?.())?.map((name) => [name, titleCase(name)]);
  }
}

/** Builds a select whose options follow the game's state, except while it has the focus. */
function liveSelect(list, fallback) {
  let picked = JSON.stringify(fallback);
  const node = el("select", { required: true, onchange: () => (picked = node.value) });
  const update = () => {
    if (node === document.activeElement) return;
    const options = list().map(([value, label]) => [JSON.stringify(value), label]);
    refresh(node, options, () =>
      options.map(([value, label]) => el("option", { value, selected: value === picked }, label)),
    );
  };
  return { node, update, read: () => JSON.parse(node.value) };
}
