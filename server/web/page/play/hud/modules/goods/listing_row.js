// One of the market's listings.

import { shown, titleCase } from "../../../logic/formatting.js";
import { containerItems } from "../../items.js";
import { itemIcon, price, qualitiesOf } from "../parts/goods.js";
import { listRow } from "../parts/lists.js";

/** A listing that was sold just as the list was made arrives with empty fields. */
export function isOnSale({ item }) {
  return Boolean(item);
}

export function nameOfListing({ item, count }) {
  return titleCase(item) + (count > 1 ? ` × ${count}` : "");
}

/** `terms` has the `currency`, the player's `purse`, and whether it `showsSeller`. */
export function listingRow(welcome, listing, terms, control) {
  const { item, count, seller, goods, price: amount } = listing;
  const { currency, purse = Infinity, showsSeller = false } = terms;
  const single = containerItems(goods).find((entry) => entry.id);
  const details = [
    showsSeller && seller,
    count > 1 && `${shown(amount / count)} each`,
    single && qualitiesOf(welcome, single),
  ];
  return listRow(
    itemIcon(welcome, item),
    nameOfListing(listing),
    details.filter(Boolean).join(" · "),
    currency ? price(welcome, currency, amount, amount > purse) : String(amount),
    control,
  );
}
