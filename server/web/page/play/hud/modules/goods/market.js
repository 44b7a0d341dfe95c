// The Market window: what other players sell, and the player's own stall.

import { el } from "../../../../common/dom.js";
import { titleCase } from "../../../logic/formatting.js";
import { Listing } from "../../../logic/modules/listing.js";
import { signUpOffer } from "../../sign_up_offer.js";
import { buildRows, StableRows } from "../../stable_rows.js";
import { refresh } from "../../widgets.js";
import { confirmButton, sectionTabs } from "../parts/controls.js";
import { price } from "../parts/goods.js";
import { note, pager, pending } from "../parts/lists.js";
import { isOnSale, listingRow, nameOfListing } from "./listing_row.js";
import { MarketStall } from "./market_stall.js";

export class Market {
  node = el("div");
  lists = ["market", "market_search", "market_stall"];
  badge = 0; // sales since the player last looked at the stall
  #game;
  #hud;
  #listing;
  #stall;
  #section = "Browse";
  #filter = el("select", { "aria-label": "Item", onchange: () => this.#search() });
  #found = el("div");
  #rows = new StableRows(({ key }) => key);

  constructor(game, hud) {
    [this.#game, this.#hud] = [game, hud];
    this.#listing = new Listing(game, "market");
    this.#stall = new MarketStall(game);
    game.on({ message: (tick, name) => name === "market_sold" && this.badge++ });
  }

  open() {
    this.#show(this.badge ? "Sell" : this.#section);
  }

  look(command, args) {
    this.#section = command === "market_stall" ? "Sell" : "Browse";
    (this.#section === "Sell" ? this.#stall.listing : this.#listing).look(command, args);
  }

  update() {
    const { modules, welcome } = this.#game;
    const canSell = modules.offers("market_sell") || modules.offers("market_stall");
    const isSelling = canSell && this.#section === "Sell";
    refresh(this.node, [canSell, isSelling, welcome.account], () => [
      canSell && sectionTabs(["Browse", "Sell"], this.#section, (each) => this.#show(each)),
      !isSelling && [this.#filter, this.#found],
      isSelling && (welcome.account ? this.#stall.node : signUpOffer(this.#hud, "sell here")),
    ]);
    if (isSelling || !canSell) this.badge = 0;
    if (!isSelling) this.#updateFound();
    else if (welcome.account) this.#stall.update(this.#listing.answer?.market?.currency);
  }

  #show(section) {
    this.#section = section;
    for (const each of [this.#listing, this.#stall.listing]) each.reload();
  }

  #search() {
    const what = this.#filter.value;
    this.#listing.look(what ? "market_search" : "market", what ? { what } : {});
  }

  #updateFound() {
    const [listing, { welcome, modules, inventory, bound }] = [this.#listing, this.#game];
    listing.update();
    const items = welcome.kinds.flatMap((kind) => kind.item ?? []).sort();
    const option = (value, label) => el("option", { value }, label);
    refresh(this.#filter, modules.offers("market_search") ? items : null, () => [
      option("", "All items, newest first"),
      items.map((item) => option(item, titleCase(item))),
    ]);
    const sought = listing.args.what ?? "";
    if (this.#filter.value !== sought) this.#filter.value = sought;
    const page = listing.answer?.market ?? {};
    const locked = bound.get(page.currency) ?? 0;
    const purse = (inventory?.get(page.currency) ?? 0) - locked;
    const rows = this.#rows.arrange((page.listings ?? []).filter(isOnSale), listing.answered);
    const facts = [listing.answer && page, rows, listing.failure, purse, locked, welcome.name];
    refresh(this.#found, facts, () => pending(listing) ?? this.#build(page, rows, purse, locked));
  }

  #build({ listings = [], skip = 0, currency }, arranged, purse, locked) {
    const { welcome } = this.#game;
    const terms = { currency, purse, showsSeller: true };
    const rows = buildRows(arranged, (each) =>
      listingRow(welcome, each, terms, this.#buyButton(each)),
    );
    const empty = this.#listing.args.what ? "Nobody is selling that." : "Nothing is for sale.";
    return [
      currency && [
        el("p.purse", "You can spend ", price(welcome, currency, purse)),
        locked > 0 && el("p.purse", `${locked} more are bound, and cannot pay a player.`),
      ],
      rows.length ? el("ul.list", rows) : note(skip ? "There is no more." : empty),
      pager(this.#listing, skip, listings.length),
    ];
  }

  #buyButton(listing) {
    const { welcome, modules } = this.#game;
    if (listing.seller === welcome.name) return el("small.dim", "Yours");
    const buy = () => this.#listing.change("market_buy", { key: listing.key });
    const name = { "aria-label": `Buy ${nameOfListing(listing)}` };
    return modules.offers("market_buy") && confirmButton("Buy", "Pay?", buy, name);
  }
}
