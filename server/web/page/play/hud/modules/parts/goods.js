// Small pictures of items, for prices, rewards and parcels.

import { el } from "../../../../common/dom.js";
import { itemKind, titleCase } from "../../../logic/formatting.js";
import { labelOf, summaryOf } from "../../items.js";
import { icon } from "../../widgets.js";

export function itemIcon(welcome, item, pixels = 30) {
  return icon(itemKind(welcome, item), pixels);
}

/** Builds an amount of money. `isTooDear` marks it as more than the player has. */
export function price(welcome, currency, amount, isTooDear = false) {
  const name = { role: "img", "aria-label": `${amount} ${titleCase(currency)}` };
  const parts = [String(amount), itemIcon(welcome, currency, 16)];
  return el(isTooDear ? "span.price.dear" : "span.price", name, parts);
}

/** Sums up an item that is on sale. A property called `price` would contradict the real price. */
export function qualitiesOf(welcome, entry) {
  return summaryOf(welcome, entry, ["price"]);
}

export function goodsList(welcome, entries) {
  const chip = (entry) => {
    const details = entry.id && summaryOf(welcome, entry);
    const label = labelOf(entry) + (details ? ` (${details})` : "");
    return el("span", itemIcon(welcome, entry.item, 20), label);
  };
  return el("div.goods", entries.map(chip));
}
