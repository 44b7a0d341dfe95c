// A shop's wares, and what it buys, as a `shop_wares` message gives them.

import { el } from "../../../../common/dom.js";
import { titleCase } from "../../../logic/formatting.js";
import { keyOf } from "../../items.js";
import { buildRows, StableRows } from "../../stable_rows.js";
import { button, refresh } from "../../widgets.js";
import { confirmButton, countField, sectionTabs } from "../parts/controls.js";
import { itemIcon, price, qualitiesOf } from "../parts/goods.js";
import { carriedItems } from "../parts/item_picker.js";
import { listRow } from "../parts/lists.js";

export class Shop {
  node = el("div.shop");
  wares;
  #game;
  #section = null;
  #count = countField();
  #lists = { Buy: el("ul.list"), Sell: el("ul.list") };
  #goods = new StableRows(({ entry }) => keyOf(entry));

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
      el("div.stacked", sections.map((each) => this.#lists[each])),
      el(
        "div.line.till",
        el("label", "How many ", this.#count),
        el("span.purse", "You have ", price(welcome, currency, purse)),
      ),
    ]);
    // Both lists are laid out, so that the window has one size whichever is shown.
    for (const [each, list] of Object.entries(this.#lists)) {
      list.classList.toggle("behind", each !== section);
    }
    refresh(this.#lists.Buy, [sells, count, purse], () =>
      sells.map((ware) => this.#buyingRow(ware, count, purse)),
    );
    const goods = this.#goods.arrange(buys.flatMap((ware) => goodsFor(ware, carried)));
    refresh(this.#lists.Sell, [goods, count], () =>
      buildRows(goods, ({ ware, entry }) => this.#sellingRow(ware, entry, count)),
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

  #sellingRow(ware, entry, count) {
    const held = entry.count ?? 1;
    const details = entry.id ? qualitiesOf(this.#game.welcome, entry) : `You carry ${held}`;
    const deal = { label: "Sell", command: "sell_item", what: keyOf(entry), asks: entry.id };
    const sold = Math.min(count, held || 1);
    return this.#row(ware, [details], { ...deal, count: sold, isPossible: held > 0 });
  }

  #row(ware, details, { label, command, what, count, isPossible, isTooDear, asks }) {
    const { welcome, modules } = this.#game;
    const { shop, currency } = this.wares;
    const [name, isOpen] = [titleCase(ware.item), ware.is_allowed && ware.price !== null];
    const deal = () => this.#count.reportValidity() && modules.run(command, { shop, what, count });
    const attributes = { "aria-label": `${label} ${name}`, disabled: !isOpen || !isPossible };
    return listRow(
      itemIcon(welcome, ware.item),
      count > 1 ? `${name} × ${count}` : name,
      isOpen ? details.filter(Boolean).join(" · ") : "You do not meet its requirements",
      ware.price !== null && price(welcome, currency, ware.price * count, isTooDear),
      asks ? confirmButton(label, `${label}?`, deal, attributes) : button(label, deal, attributes),
    );
  }
}

/** Each item instance has a row of its own, so that the player knows which one goes. */
function goodsFor(ware, carried) {
  const entries = carried.filter(({ item }) => item === ware.item);
  const shown = entries.length ? entries : [{ item: ware.item, count: 0 }];
  return shown.map((entry) => ({ ware, entry }));
}
