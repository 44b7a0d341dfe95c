// The inventory window: equipped and carried items.

import { el } from "../../common/dom.js";
import { itemKind, nameOf, titleCase } from "../logic/formatting.js";
import { wouldBeWasted } from "../logic/item_facts.js";
import { confirmButton } from "./modules/parts/controls.js";
import { buildRows, StableRows } from "./stable_rows.js";
import { button, factList, refresh } from "./widgets.js";
import {
  formatBound,
  freeCount,
  heldItems,
  keyOf,
  propertiesOf,
  tile,
  usesOfEntry,
} from "./items.js";

const MIN_TILES = 8; // empty ones make up the number, so that new items seldom resize the window

export class Inventory {
  #game;
  #controller;
  #chosen = null; // an entry's key
  #shown = null; // the entry whose details are shown, which stay if it goes
  #carried = new StableRows(keyOf);
  #tiles = el("div");
  #details = el("div.details");
  node = el("div.bag", this.#tiles, this.#details);

  constructor(game, controller) {
    [this.#game, this.#controller] = [game, controller];
  }

  open() {
    this.#chosen = this.#shown = null;
  }

  update() {
    const [entries, { welcome }] = [heldItems(this.#game), this.#game];
    const chosen = entries.find((entry) => keyOf(entry) === this.#chosen);
    const { target } = this.#controller;
    const recipient = target && !target.isPile && target !== this.#game.me ? target : null;
    const carried = this.#carried.arrange(entries.filter((entry) => !entry.slot));
    refresh(this.#tiles, [entries, carried, this.#chosen, welcome.slots], () =>
      this.#buildTiles(entries, carried),
    );
    const value = (this.#shown = chosen ?? this.#shown);
    const isWasted = value && wouldBeWasted(itemKind(welcome, value.item), this.#game.me);
    refresh(this.#details, value && [value, !chosen, recipient?.id, isWasted], () =>
      buildRows([{ value, isGone: !chosen }], () =>
        el("div", this.#buildDetails(value, recipient, isWasted)),
      ),
    );
  }

  #buildTiles(entries, carried) {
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
    const spare = Array.from({ length: MIN_TILES - carried.length }, () => el("div.tile.empty"));
    return [
      slots.length > 0 && [el("h3", "Worn"), el("div.tiles", slots), el("h3", "Carried")],
      el("div.tiles", buildRows(carried, tileOf), spare),
    ];
  }

  #buildDetails(entry, recipient, isWasted) {
    const [game, item] = [this.#game, keyOf(entry)];
    const kind = itemKind(game.welcome, entry.item);
    const limits = { min: 1, max: entry.count ?? 1, value: 1 };
    const count = el("input", { type: "number", "aria-label": "How many", ...limits });
    const control = (label, question, act) =>
      question ? confirmButton(label, question, act) : button(label, act);
    const order = (label, command, question) =>
      control(label, question, () => game.order(command, { item }));
    const orderWithCount = (label, command, question, more) =>
      control(label, question, () => {
        if (count.reportValidity())
          game.order(command, { item, count: Number(count.value || 1), ...more });
      });
    // A mob gives nothing back, and an item instance may be the only one.
    const isForGood = entry.id || !recipient?.isPlayer;
    const giving = entry.slot ? "Give what you wear?" : isForGood && "Give it for good?";
    return [
      el("h3", titleCase(entry.item)),
      Boolean(entry.bound) &&
        el("p.dim", `${formatBound(entry)}: yours to use or spend, but not to give or trade.`),
      usesOfEntry(game.welcome, entry).map((each) => el("p.use", each)),
      factList(propertiesOf(game.welcome, entry)),
      el(
        "div.row",
        kind.edible && order("Use", "use", isWasted && "At full health?"),
        kind.slot && (entry.slot ? order("Unequip", "unequip") : order("Equip", "equip")),
        el("span"),
        entry.count > 1 && count,
        orderWithCount("Drop", "drop", entry.slot && "Drop what you wear?"),
        recipient &&
          freeCount(entry) > 0 &&
          orderWithCount(`Give to ${nameOf(recipient)}`, "give", giving, { target: recipient.id }),
      ),
    ];
  }
}
