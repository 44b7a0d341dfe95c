// The trade window: both players' offers, and the items that the player can add.

import { byId, el, setText } from "../../common/dom.js";
import { itemKind, nameOf, titleCase } from "../logic/formatting.js";
import { whyNothingToGive } from "./modules/parts/item_picker.js";
import { buildRows, StableRows } from "./stable_rows.js";
import { button, heading, icon, refresh } from "./widgets.js";
import { freeCount, keyOf, labelOf, stacksOf, summaryOf, heldItems, tile } from "./items.js";

export class Trade {
  #game;
  #scope = null; // an object for each trade
  #goodsRows = new StableRows(keyOf);
  #ownRows = new StableRows(keyOf);
  #mine = el("div.offer");
  #theirs = el("div.offer");
  #goods = el("div");
  #problem = el("span", { role: "status" });
  #revision = 0; // the one on screen, which Agree confirms, so that a late change is refused
  #agree = button("Agree", () => this.#confirm(), { class: "primary" });

  constructor(game) {
    this.#game = game;
  }

  /** Rebuilds each part separately, so that the partner's changes do not interrupt typing. */
  update() {
    const { trade, replica, welcome } = this.#game;
    const partner = trade && replica.find(trade.partner);
    const name = partner ? nameOf(partner) : "your partner";
    const cancel = () => this.#game.order("cancel_trade");
    refresh(byId("trade"), trade && name, () => [
      heading(`Trade with ${name}`, cancel),
      el(
        "div.scroller",
        el("div.offers", this.#mine, this.#theirs),
        el("h3", "Add to your offer"),
        this.#goods,
      ),
      el("div.row", this.#problem, button("Cancel", cancel), this.#agree),
    ]);
    this.#scope = trade && (this.#scope ?? {});
    if (!trade) return;
    const held = this.#goodsRows.arrange(heldItems(this.#game).filter(freeCount), this.#scope);
    const own = this.#ownRows.arrange(entriesOf(trade.mine), this.#scope);
    const { confirmed } = trade.mine;
    refresh(this.#mine, [trade.partner, own, confirmed], () => [
      offerTitle("You give", confirmed),
      buildRows(own, (each) =>
        this.#row(each, titleCase(each.item), this.#controls(each, confirmed)),
      ),
    ]);
    refresh(this.#theirs, [name, trade.theirs], () => {
      if (!trade.theirs) return el("p.dim", `Waiting for ${name}…`);
      const rows = entriesOf(trade.theirs).map((each) => this.#row(each, labelOf(each)));
      return [offerTitle("You get", trade.theirs.confirmed), rows];
    });
    const whyEmpty = !held.length && whyNothingToGive(this.#game);
    refresh(this.#goods, [held, whyEmpty], () => {
      if (whyEmpty) return el("p.dim", whyEmpty);
      const tileOf = (entry) => tile(welcome, entry, () => this.#add(entry));
      return el("div.tiles", buildRows(held, tileOf));
    });
    this.#revision = trade.revision;
    this.#checkCounts();
  }

  #row(entry, label, controls) {
    const { welcome } = this.#game;
    const details = entry.id && el("small.dim", summaryOf(welcome, entry));
    const picture = icon(itemKind(welcome, entry.item), 24);
    return el("div.row", picture, el("span", label, details), controls);
  }

  #controls(entry, isConfirmed) {
    const send = ({ target }) => target.validity.valid && this.#set(entry, target.valueAsNumber);
    const count = {
      type: "number",
      min: 0,
      required: true,
      readonly: isConfirmed,
      value: entry.count,
      "data-item": entry.item,
      "aria-label": `${titleCase(entry.item)} offered`,
      oninput: () => this.#checkCounts(),
      onchange: send,
      onkeydown: (event) => {
        if (event.key !== "Enter") return;
        event.preventDefault(); // or `change` would send it too
        send(event);
      },
    };
    return [
      entry.count && el("input", count),
      button("×", () => this.#set(entry, 0), {
        "aria-label": `Take back ${titleCase(entry.item)}`,
      }),
    ];
  }

  /** Disables Agree while a box shows anything but the count on offer, and says why. */
  #checkCounts() {
    const { trade } = this.#game;
    const held = heldItems(this.#game);
    let problem = "";
    for (const box of this.#mine.querySelectorAll(".row:not(.gone) input")) {
      const { item } = box.dataset;
      box.max = freeCount(held.find((each) => each.item === item) ?? { count: 0 });
      const differs = box.valueAsNumber !== trade?.mine.items[item];
      box.setAttribute("aria-invalid", differs);
      if (differs && box.validity.valid) problem = `Press Enter to offer ${box.valueAsNumber}.`;
      else if (differs) problem = `${titleCase(item)}: you can offer 0 to ${box.max}.`;
    }
    setText(this.#problem, problem);
    this.#agree.disabled = Boolean(problem) || !trade?.theirs || trade.mine.confirmed;
  }

  #confirm() {
    this.#game.order("confirm_trade", { revision: this.#revision });
  }

  #add(entry) {
    const offered = new Map(Object.entries(this.#game.trade?.mine.items ?? {}));
    this.#set(entry, entry.id ? 1 : (offered.get(entry.item) ?? 0) + 1);
  }

  #set(entry, count) {
    const { trade } = this.#game;
    if (trade) this.#game.order("trade", { target: trade.partner, item: keyOf(entry), count });
  }
}

function entriesOf({ items, singles }) {
  return [...stacksOf(Object.entries(items)), ...singles];
}

function offerTitle(title, isConfirmed) {
  return el("h3", title, isConfirmed && el("span.agreed", " · agreed"));
}
