// The trade window: both players' offers, and the items that the player can add.

import { byId, el } from "../../common/dom.js";
import { itemKind, nameOf, titleCase } from "../logic/formatting.js";
import { button, heading, icon, refresh } from "./widgets.js";
import { freeCount, keyOf, labelOf, stacksOf, summaryOf, heldItems, tile } from "./items.js";

export class Trade {
  #game;
  #parts = {
    mine: el("div.offer"),
    theirs: el("div.offer"),
    goods: el("div.tiles"),
    end: el("div.row"),
  };

  constructor(game) {
    this.#game = game;
  }

  /** Rebuilds each part separately, so that the partner's changes do not interrupt typing. */
  update() {
    const { trade, replica } = this.#game;
    const { mine, theirs, goods, end } = this.#parts;
    const partner = trade && replica.find(trade.partner);
    const name = partner ? nameOf(partner) : "your partner";
    refresh(byId("trade"), trade && name, () => [
      heading(`Trade with ${name}`, () => this.#game.order("cancel_trade")),
      el("div.offers", mine, theirs),
      el("h3", "Add to your offer"),
      [goods, end],
    ]);
    if (!trade) return;
    const held = heldItems(this.#game).filter(freeCount);
    refresh(mine, trade.mine, () => this.#offer("You give", trade.mine, true));
    refresh(theirs, [name, trade.theirs], () =>
      trade.theirs
        ? this.#offer("You get", trade.theirs, false)
        : el("p.dim", `Waiting for ${name}…`),
    );
    refresh(goods, held, () =>
      held.map((entry) => tile(this.#game.welcome, entry, () => this.#add(entry))),
    );
    refresh(end, trade, () => this.#buttons(trade));
  }

  #offer(title, { items, singles, confirmed }, isMine) {
    const { welcome } = this.#game;
    const rows = [...stacksOf(Object.entries(items)), ...singles].map((entry) =>
      el(
        "div.row",
        icon(itemKind(welcome, entry.item), 24),
        el(
          "span",
          isMine ? titleCase(entry.item) : labelOf(entry),
          entry.id && el("small.dim", summaryOf(welcome, entry)),
        ),
        isMine && this.#controls(entry),
      ),
    );
    return [el("h3", title, confirmed && el("span.agreed", " · agreed")), rows];
  }

  #controls(entry) {
    const onchange = ({ target }) =>
      target.reportValidity() && this.#set(entry, Number(target.value));
    const count = { type: "number", min: 0, value: entry.count, onchange };
    return [
      entry.count && el("input", { ...count, "aria-label": `${titleCase(entry.item)} offered` }),
      button("×", () => this.#set(entry, 0), {
        "aria-label": `Take back ${titleCase(entry.item)}`,
      }),
    ];
  }

  /** Builds the buttons. Agree confirms the revision shown, so a late change is refused. */
  #buttons({ revision, mine, theirs }) {
    const agree = () => this.#game.order("confirm_trade", { revision });
    return [
      button("Cancel", () => this.#game.order("cancel_trade")),
      button("Agree", agree, { class: "primary", disabled: !theirs || mine.confirmed }),
    ];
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
