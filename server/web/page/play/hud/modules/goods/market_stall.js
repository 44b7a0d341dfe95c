// The Market window's Sell section: the player's takings, a form for a new listing, and listings.

import { el, setText } from "../../../../common/dom.js";
import { titleCase } from "../../../logic/formatting.js";
import { Listing } from "../../../logic/modules/listing.js";
import { containerItems } from "../../items.js";
import { buildRows, StableRows } from "../../stable_rows.js";
import { refresh } from "../../widgets.js";
import { actionButton, countField, form, labelled } from "../parts/controls.js";
import { goodsList } from "../parts/goods.js";
import { givableItems, ItemPicker, whyNothingToGive } from "../parts/item_picker.js";
import { note, pager, pending } from "../parts/lists.js";
import { isOnSale, listingRow, nameOfListing } from "./listing_row.js";

export class MarketStall {
  #game;
  #picker;
  #price = countField("Price for all");
  #proceeds = el("p.dim");
  #takings = el("div.card.line.takings");
  #offer = el("div");
  #listings = el("div");
  #rows = new StableRows(({ key }) => key);
  node = el("div", this.#takings, this.#offer, this.#listings);

  constructor(game) {
    this.#game = game;
    this.listing = new Listing(game, "market_stall");
    this.#picker = new ItemPicker(game, () => (this.#price.value = ""));
    game.on({ message: (tick, name) => name === "market_sold" && this.listing.invalidate() });
  }

  /** `usualCurrency` serves for a copy of the module whose `market_stall` names none. */
  update(usualCurrency) {
    const [game, { listing }] = [this.#game, this];
    listing.update();
    const stall = listing.answer?.market_stall ?? {};
    const { currency = usualCurrency, tax } = stall;
    const takings = containerItems(stall.takings);
    refresh(this.#takings, takings, () => this.#buildTakings(takings));
    const givable = givableItems(game);
    const goods = givable.filter(({ item }) => item !== currency);
    this.#picker.update(goods, givable.length ? "You have only money." : whyNothingToGive(game));
    const canSell = game.modules.offers("market_sell");
    refresh(this.#offer, canSell ? [this.#picker.chosen] : null, () => this.#buildOffer());
    setText(this.#proceeds, proceedsOf(this.#price.valueAsNumber, tax, currency));
    const rows = this.#rows.arrange((stall.listings ?? []).filter(isOnSale), listing.answered);
    const facts = [listing.answer && stall, rows, listing.failure, currency];
    refresh(this.#listings, game.modules.offers("market_stall") ? facts : null, () => [
      el("h3", "Your listings"),
      pending(listing) ?? this.#buildListings(stall, rows, currency),
    ]);
  }

  /** The card is there even with nothing to collect, so that a sale moves nothing below it. */
  #buildTakings(takings) {
    const collect = () => this.listing.change("market_collect");
    const { welcome } = this.#game;
    const earned = takings.length ? goodsList(welcome, takings) : el("p.dim", "Nothing.");
    return [
      el("div.words", el("b", "Your sales have earned"), earned),
      this.#game.modules.offers("market_collect") &&
        actionButton("Collect", collect, { class: "primary", disabled: !takings.length }),
    ];
  }

  #buildOffer() {
    const picker = this.#picker;
    const sell = async () => {
      const args = { ...picker.args, price: this.#price.valueAsNumber };
      if (await this.listing.change("market_sell", args)) picker.clear();
    };
    const fields = () => [
      el("div.line", picker.caption(), picker.count),
      labelled("Price for all", this.#price),
      this.#proceeds,
      el("button.primary", "Put on sale"),
    ];
    return [
      el("h3", "Pick an item to sell"),
      picker.node,
      picker.chosen && form("form.card", sell, fields()),
    ];
  }

  #buildListings({ listings = [], skip = 0 }, arranged, currency) {
    const { welcome, modules } = this.#game;
    const cancel = (each) =>
      actionButton("Take back", () => this.listing.change("market_cancel", { key: each.key }), {
        "aria-label": `Take back ${nameOfListing(each)}`,
      });
    const rows = buildRows(arranged, (each) =>
      listingRow(welcome, each, { currency }, modules.offers("market_cancel") && cancel(each)),
    );
    return [
      rows.length ? el("ul.list", rows) : note(skip ? "There is no more." : "You have none."),
      pager(this.listing, skip, listings.length),
    ];
  }
}

function proceedsOf(price, tax, currency) {
  if (!(price >= 1) || !tax || !currency) return "";
  const [kept, percent] = [price - Math.floor(price * tax), Number((100 * tax).toFixed(2))];
  return `After the ${percent}% tax, you get ${titleCase(currency)} × ${kept}.`;
}
