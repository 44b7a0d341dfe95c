// The Mail window.

import { el } from "../../../../common/dom.js";
import { Listing } from "../../../logic/modules/listing.js";
import { containerItems } from "../../items.js";
import { signUpOffer } from "../../sign_up_offer.js";
import { buildRows, StableRows } from "../../stable_rows.js";
import { button, refresh } from "../../widgets.js";
import { actionButton, confirmButton, sectionTabs } from "../parts/controls.js";
import { goodsList } from "../parts/goods.js";
import { note, PAGE_SIZE, pager, pending } from "../parts/lists.js";
import { LetterForm } from "./letter_form.js";

const DATE = new Intl.DateTimeFormat(undefined, {
  day: "numeric",
  month: "short",
  hour: "numeric",
  minute: "2-digit",
});

export class Mail {
  node = el("div");
  lists = ["mail"];
  badge = 0; // letters since the player last looked at the inbox
  #game;
  #hud;
  #listing;
  #form;
  #section = "Inbox";
  #inbox = el("div");
  #rows = new StableRows(({ key }) => key);

  constructor(game, hud) {
    [this.#game, this.#hud] = [game, hud];
    this.#listing = new Listing(game, "mail");
    this.#form = new LetterForm(game, hud, () => (this.#section = "Inbox"));
    game.on({
      message: (tick, name, { letters = 1 }) => {
        if (name === "mail_waiting") this.badge = letters;
        if (name !== "mail_arrived") return;
        this.badge++;
        this.#listing.invalidate();
      },
    });
  }

  open() {
    if (this.badge) this.#section = "Inbox";
    this.#listing.look("mail");
  }

  look(command, args) {
    this.#section = "Inbox";
    this.#listing.look(command, args);
  }

  writeTo(name) {
    this.#section = "Write";
    this.#form.address(name);
  }

  update() {
    const { account } = this.#game.welcome;
    const sections = this.#canWrite ? ["Inbox", "Write"] : ["Inbox"];
    const section = this.#canWrite ? this.#section : "Inbox";
    refresh(this.node, [account, sections, section], () => {
      if (!account) return signUpOffer(this.#hud, "send and get letters");
      const tabs = sectionTabs(sections, section, (each) => (this.#section = each));
      return [tabs, section === "Write" ? this.#form.node : this.#inbox];
    });
    if (account && section === "Write") this.#form.update();
    else if (account) this.#updateInbox();
  }

  get #canWrite() {
    return ["mail_send", "mail_item"].some((each) => this.#game.modules.offers(each));
  }

  #updateInbox() {
    const listing = this.#listing;
    const { letters = [], skip = 0, total = null } = listing.answer?.mail ?? {};
    const isPastEnd = skip > 0 && !letters.length && skip === listing.args.skip;
    if (isPastEnd) listing.look("mail", { skip: Math.max(skip - PAGE_SIZE, 0) });
    listing.update();
    this.badge = 0;
    const rows = this.#rows.arrange(letters, listing.answered);
    const build = () => [
      rows.length ? buildRows(rows, (each) => this.#letter(each)) : note("Your mailbox is empty."),
      pager(listing, skip, letters.length, total),
    ];
    const facts = [!listing.answer, listing.failure, rows, skip, total];
    refresh(this.#inbox, facts, () => pending(listing) ?? build());
  }

  #letter({ key, sender, words, sent_at: sentAt, parcel }) {
    const { welcome, modules } = this.#game;
    const [goods, from] = [containerItems(parcel), sender || "Nobody"];
    const date = sentAt > 0 && el("small.dim", DATE.format(1000 * sentAt));
    const change = (command) => () => this.#listing.change(command, { key });
    const controls = [
      sender && this.#canWrite && button("Reply", () => this.writeTo(sender), { class: "quiet" }),
      goods.length > 0
        ? modules.offers("mail_take") &&
          actionButton("Take", change("mail_take"), { class: "primary" })
        : modules.offers("mail_delete") &&
          confirmButton("Delete", "Delete?", change("mail_delete"), { class: "quiet" }),
    ];
    return el(
      "article.card",
      { "aria-label": `Letter from ${from}` },
      el("div.line", el("b.words", from), date),
      words && el("p.letter", words),
      el("div.line", goodsList(welcome, goods), el("div.end", controls)),
    );
  }
}
