// Tiles from which the player picks an item, and a field for how many of it.

import { el } from "../../../../common/dom.js";
import { titleCase } from "../../../logic/formatting.js";
import { freeCount, heldItems, keyOf, summaryOf, tile } from "../../items.js";
import { buildRows, StableRows } from "../../stable_rows.js";
import { refresh } from "../../widgets.js";
import { countField } from "./controls.js";

/** Returns the entries in the bag that are not worn. */
export function carriedItems(game) {
  return heldItems(game).filter((entry) => !entry.slot);
}

/** Returns the entries that can go to another player, without the bound part of any stack. */
export function givableItems(game) {
  const free = (entry) => (entry.id ? entry : { item: entry.item, count: freeCount(entry) });
  return carriedItems(game).filter(freeCount).map(free);
}

/** Explains why `givableItems` is empty. */
export function whyNothingToGive(game) {
  if (!carriedItems(game).length) return "Your bag is empty.";
  return "All that you carry is bound, so it cannot go to another player.";
}

export class ItemPicker {
  node = el("div");
  count = countField();
  chosen = null; // an entry
  #game;
  #onPick;
  #rows = new StableRows(keyOf);

  constructor(game, onPick = () => {}) {
    [this.#game, this.#onPick] = [game, onPick];
  }

  /** The chosen items, as a command's arguments. */
  get args() {
    return { what: keyOf(this.chosen), count: this.chosen.id ? 1 : this.count.valueAsNumber };
  }

  clear() {
    this.chosen = null;
  }

  update(entries, whyEmpty) {
    const key = this.chosen && keyOf(this.chosen);
    this.chosen = entries.find((entry) => keyOf(entry) === key) ?? null;
    this.count.max = this.chosen?.count ?? 1;
    this.count.hidden = !(this.chosen?.count > 1);
    if (this.count.hidden) this.count.value = 1;
    const rows = this.#rows.arrange(entries);
    refresh(this.node, [rows, key, whyEmpty], () => {
      const tileOf = (entry) =>
        tile(this.#game.welcome, entry, () => this.#pick(entry), {
          "aria-pressed": String(keyOf(entry) === key),
        });
      return rows.length ? el("div.tiles", buildRows(rows, tileOf)) : el("p.dim", whyEmpty);
    });
  }

  /** Builds the chosen item's name, with its properties if it is an item instance. */
  caption() {
    const { chosen } = this;
    const details = chosen.id && el("small.dim", summaryOf(this.#game.welcome, chosen));
    return el("div.words", el("b", titleCase(chosen.item)), details);
  }

  #pick(entry) {
    this.chosen = this.chosen && keyOf(this.chosen) === keyOf(entry) ? null : entry;
    this.count.value = 1;
    this.#onPick(this.chosen);
  }
}
