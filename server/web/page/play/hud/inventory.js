// The inventory window: equipped and carried items.

import { el } from "../../common/dom.js";
import { itemKind, nameOf, titleCase } from "../logic/formatting.js";
import { button, factList, refresh } from "./widgets.js";
import { formatBound, freeCount, keyOf, propertiesOf, heldItems, tile } from "./items.js";

export class Inventory {
  #game;
  #controller;
  #chosen = null;
  #tiles = el("div");
  #details = el("div.details");
  node = el("div.bag", this.#tiles, this.#details);

  constructor(game, controller) {
    [this.#game, this.#controller] = [game, controller];
  }

  update() {
    const [entries, { welcome }] = [heldItems(this.#game), this.#game];
    const chosen = entries.find((entry) => keyOf(entry) === this.#chosen);
    const { target } = this.#controller;
    const recipient = target && !target.isPile && target !== this.#game.me ? target : null;
    refresh(this.#tiles, [entries, this.#chosen, welcome.slots], () => this.#buildTiles(entries));
    refresh(this.#details, chosen && [chosen, recipient?.id], () =>
      this.#buildDetails(chosen, recipient),
    );
  }

  #buildTiles(entries) {
    const { welcome } = this.#game;
    const tileOf = (entry) => {
      const pressed = { "aria-pressed": String(keyOf(entry) === this.#chosen) };
      return tile(welcome, entry, () => (this.#chosen = keyOf(entry)), pressed);
    };
    const slots = welcome.slots.map((slot) => {
      const worn = entries.find((entry) => entry.slot === slot);
      const group = { role: "group", "aria-label": titleCase(slot) };
      return el("div.worn", group, worn ? tileOf(worn) : el("div.tile.empty"), titleCase(slot));
    });
    const carried = entries.filter((entry) => !entry.slot).map(tileOf);
    return [
      slots.length > 0 && [el("h3", "Worn"), el("div.tiles", slots), el("h3", "Carried")],
      carried.length ? el("div.tiles", carried) : el("p.dim", "Nothing."),
    ];
  }

  #buildDetails(entry, recipient) {
    const [game, item] = [this.#game, keyOf(entry)];
    const kind = itemKind(game.welcome, entry.item);
    const limits = { min: 1, max: entry.count ?? 1, value: 1 };
    const count = el("input", { type: "number", "aria-label": "How many", ...limits });
    const order = (label, command) => button(label, () => game.order(command, { item }));
    const orderWithCount = (label, command, more) =>
      button(label, () => {
        if (count.reportValidity())
          game.order(command, { item, count: Number(count.value || 1), ...more });
      });
    return [
      el("h3", titleCase(entry.item)),
      Boolean(entry.bound) &&
        el("p.dim", `${formatBound(entry)}: yours to use or spend, but not to give or trade.`),
      factList(propertiesOf(game.welcome, entry)),
      el(
        "div.row",
        kind.edible && order("Use", "use"),
        kind.slot && (entry.slot ? order("Unequip", "unequip") : order("Equip", "equip")),
        el("span"),
        entry.count > 1 && count,
        orderWithCount("Drop", "drop"),
        recipient &&
          freeCount(entry) > 0 &&
          orderWithCount(`Give to ${nameOf(recipient)}`, "give", { target: recipient.id }),
      ),
    ];
  }
}
