// What the player wears and carries.

import { el } from "../../common/dom.js";
import { itemKind, nameOf, titled } from "../logic/formatting.js";
import { button, factList, refresh } from "./widgets.js";
import { boundShown, freeCount, keyOf, propertiesOf, thingsHeld, tile } from "./items.js";

export class Bag {
  #game;
  #hero;
  #chosen = null;
  #tiles = el("div");
  #details = el("div.details");
  node = el("div.bag", this.#tiles, this.#details);

  constructor(game, hero) {
    [this.#game, this.#hero] = [game, hero];
  }

  update() {
    const [things, { welcome }] = [thingsHeld(this.#game), this.#game];
    const chosen = things.find((thing) => keyOf(thing) === this.#chosen);
    const { target } = this.#hero;
    const taker = target && !target.isPile && target !== this.#game.me ? target : null;
    refresh(this.#tiles, [things, this.#chosen, welcome.slots], () => this.#buildTiles(things));
    refresh(this.#details, chosen && [chosen, taker?.id], () => this.#buildDetails(chosen, taker));
  }

  #buildTiles(things) {
    const { welcome } = this.#game;
    const tileOf = (thing) => {
      const pressed = { "aria-pressed": String(keyOf(thing) === this.#chosen) };
      return tile(welcome, thing, () => (this.#chosen = keyOf(thing)), pressed);
    };
    const slots = welcome.slots.map((slot) => {
      const worn = things.find((thing) => thing.slot === slot);
      const group = { role: "group", "aria-label": titled(slot) };
      return el("div.worn", group, worn ? tileOf(worn) : el("div.tile.empty"), titled(slot));
    });
    const carried = things.filter((thing) => !thing.slot).map(tileOf);
    return [
      slots.length > 0 && [el("h3", "Worn"), el("div.tiles", slots), el("h3", "Carried")],
      carried.length ? el("div.tiles", carried) : el("p.dim", "Nothing."),
    ];
  }

  #buildDetails(thing, taker) {
    const [game, item] = [this.#game, keyOf(thing)];
    const kind = itemKind(game.welcome, thing.item);
    const limits = { min: 1, max: thing.count ?? 1, value: 1 };
    const count = el("input", { type: "number", "aria-label": "How many", ...limits });
    const order = (label, command) => button(label, () => game.order(command, { item }));
    const handOver = (label, command, more) =>
      button(label, () => {
        if (count.reportValidity())
          game.order(command, { item, count: Number(count.value || 1), ...more });
      });
    return [
      el("h3", titled(thing.item)),
      Boolean(thing.bound) &&
        el("p.dim", `${boundShown(thing)}: yours to use or spend, but not to give or trade.`),
      factList(propertiesOf(game.welcome, thing)),
      el(
        "div.row",
        kind.edible && order("Use", "use"),
        kind.slot && (thing.slot ? order("Unequip", "unequip") : order("Equip", "equip")),
        el("span"),
        thing.count > 1 && count,
        handOver("Drop", "drop"),
        taker &&
          freeCount(thing) > 0 &&
          handOver(`Give to ${nameOf(taker)}`, "give", { target: taker.id }),
      ),
    ];
  }
}
