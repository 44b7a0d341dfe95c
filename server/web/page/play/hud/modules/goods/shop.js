// A shop's wares, and what it buys, as a `shop_wares` message gives them.

import { el } from "../../../../common/dom.js";
import { titleCase } from "../../../logic/formatting.js";
import { keyOf } from "../../items.js";
import { button, refresh } from "../../widgets.js";
import { countField, sectionTabs } from "../parts/controls.js";
import { itemIcon, price, qualitiesOf } from "../parts/goods.js";
import { carriedItems } from "../parts/item_picker.js";
import { listRow } from "../parts/lists.js";

export class Shop {
  node = el("div.shop");
  wares;
  #game;
  #section = null;
  #count = countField();
  #rows = el("ul.list");

  constructor(game, wares) {
    [this.#game, this.wares] = [game, wares];
  }

  update() {
    const { welcome, inventory, modules } = this.#game;
    const { title, currency, sells, buys } = this.wares;
    const sections = [
      ...(sells.length && modules.offers("buy_item") ? ["Buy"] : []),
      ...(buys.length && modules.offers("sell_item") ? ["Sell"] : []),
    ];
    const section = sections.includes(this.#section) ? this.#section : sections[0];
    const [purse, carried] = [inventory?.get(currency) ?? 0, carriedItems(this.#game)];
    const count = this.#count.validity.valid ? this.#count.valueAsNumber : 1;
    refresh(this.node, [title, sections, section, purse], () => [
      el("h3", titleCase(title)),
      sectionTabs(sections, section, (each) => this.#show(each)),
      this.#rows,
      el(
        "div.line.till",
        el("label", "How many ", this.#count),
        el("span.purse", "You have ", price(welcome, currency, purse)),
      ),
    ]);
    refresh(this.#rows, section && [section, this.wares, carried, count], () =>
      section === "Buy"
        ? sells.map((ware) => this.#buyingRow(ware, count, purse))
        : buys.map((ware) => this.#sellingRows(ware, count, carried)),
    );
  }

  #show(section) {
    [this.#section, this.#count.value] = [section, 1];
  }

  #buyingRow(ware, count, purse) {
    const { item, stock } = ware;
    const isShort = stock !== null && stock < count;
    const left = stock !== null && (stock ? `${stock} left` : "Sold out");
    const details = [left, qualitiesOf(this.#game.welcome, { item })];
    const isTooDear = ware.price * count > purse;
    const deal = { label: "Buy", command: "buy_item", what: item, count, isTooDear };
    return this.#row(ware, details, { ...deal, isPossible: !isTooDear && !isShort });
  }

  /** Each item instance has a row of its own, so that the player knows which one goes. */
  #sellingRows(ware, count, carried) {
    const entries = carried.filter(({ item }) => item === ware.item);
    return (entries.length ? entries : [{ item: ware.item, count: 0 }]).map((entry) => {
      const held = entry.count ?? 1;
      const details = entry.id ? qualitiesOf(this.#game.welcome, entry) : `You carry ${held}`;
      const deal = { label: "Sell", command: "sell_item", what: keyOf(entry) };
      const sold = Math.min(count, held || 1);
      return this.#row(ware, [details], { ...deal, count: sold, isPossible: held > 0 });
    });
  }

  #row(ware, details, { label, command, what, count, isPossible, isTooDear }) {
    const { welcome, modules } = this.#game;
    const { shop, currency } = this.wares;
    const [name, isOpen] = [titleCase(ware.item), ware.is_allowed && ware.price !== null];
    const deal = () => this.#count.reportValidity() && modules.run(command, { shop, what, count });
    return listRow(
      itemIcon(welcome, ware.item),
      count > 1 ? `${name} × ${count}` : name,
      isOpen ? details.filter(Boolean).join(" · ") : "You do not meet its requirements",
      ware.price !== null && price(welcome, currency, ware.price * count, isTooDear),
      button(label, deal, {
        "aria-label": `${label} ${name}`,
        disabled: !isOpen || !isPossible,
      }),
    );
  }
}
