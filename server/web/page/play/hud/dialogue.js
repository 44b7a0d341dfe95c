// The window for a dialogue with a mob. Shops are dialogues too.
//
// While the same menu comes back, each reply keeps its place and its key.

import { byId, el } from "../../common/dom.js";
import { nameOf } from "../logic/formatting.js";
import { buildRows } from "./stable_rows.js";
import { button, heading, icon, refresh } from "./widgets.js";

const KEYS = 10;
const MAX_ROWS = 40;
const REFRESH_MS = 2000; // a page may depend on anything, such as the speaker's stock
const MIN_REFRESH_MS = 600; // within the command's rate limit

export class Dialogue {
  #game;
  #shown = null; // keys choose from the page on screen, even if a newer one has arrived
  #rows = []; // {value, isGone}, where a value has a reply's `text` and `choice`
  #opening = 0; // how many rows the menu opened with
  #picked = null; // the text of the latest reply picked
  #refreshed = { at: 0, inventory: null };

  constructor(game) {
    this.#game = game;
    game.on({
      sent: (command, { target }) => {
        const isWithAnother = command === "interact" && game.dialogue?.speaker !== target;
        if (game.dialogue && isWithAnother) game.connection.send("end_talk");
      },
    });
  }

  /** Handles a number key. */
  pick(index) {
    this.#choose(index, false);
  }

  update() {
    const page = this.#game.dialogue;
    if (page !== this.#shown) this.#arrange(page);
    this.#shown = page;
    this.#keepFresh(page);
    refresh(byId("dialogue"), page && [page.speaker, page.text, this.#rows], () => {
      const speaker = this.#game.replica.find(page.speaker);
      const title = heading(speaker ? nameOf(speaker) : "Someone", () =>
        this.#game.order("end_talk"),
      );
      if (speaker) title.prepend(icon(speaker.kind, 36));
      const choices = buildRows(this.#rows, ({ text }, index) => {
        const key = el("kbd", index < KEYS && String((index + 1) % KEYS));
        return button([key, text], ({ detail }) => this.#choose(index, detail > 1));
      });
      // The window grows upwards, so a reply that has since appeared goes on top.
      const ordered = [choices.slice(this.#opening).reverse(), choices.slice(0, this.#opening)];
      return [title, el("p.speech", page.text), el("div.choices", ordered)];
    });
  }

  /** `isRepeat` marks the rest of a double click, which counts only on the same reply. */
  #choose(index, isRepeat) {
    const { value, isGone } = this.#rows[index] ?? {};
    if (!value || isGone || (isRepeat && value.text !== this.#picked)) return;
    this.#picked = value.text;
    if (value.choice === null) this.#game.order("end_talk");
    else this.#game.order("choose", { turn: this.#shown.turn, choice: value.choice });
  }

  #arrange(page) {
    const texts = page?.choices ?? [];
    const fresh = texts.map((text, choice) => ({ value: { text, choice }, isGone: false }));
    if (page && page.speaker === this.#shown?.speaker && this.#isSameMenu(texts)) {
      const kept = this.#rows.map(({ value }) => {
        const at = fresh.findIndex((each) => each.value.text === value.text);
        return at < 0 ? { value, isGone: true } : fresh.splice(at, 1)[0];
      });
      this.#rows = [...kept, ...fresh];
    } else {
      const goodbye = { value: { text: "Goodbye.", choice: null }, isGone: false };
      this.#rows = page && !texts.length ? [goodbye] : fresh;
      this.#opening = this.#rows.length;
    }
  }

  /** Menus are the same if they share two replies, or if one has all of the other's. */
  #isSameMenu(texts) {
    const shared = this.#rows.filter(({ value }) => texts.includes(value.text)).length;
    const least = Math.max(Math.min(2, texts.length, this.#rows.length), 1);
    return this.#rows.length < MAX_ROWS && shared >= least;
  }

  #keepFresh(page) {
    const [{ inventory, connection, isLive }, now] = [this.#game, performance.now()];
    const wait = inventory === this.#refreshed.inventory ? REFRESH_MS : MIN_REFRESH_MS;
    if (page && now - this.#refreshed.at < wait) return;
    this.#refreshed = { at: now, inventory };
    if (page && isLive) connection.send("refresh_talk");
  }
}
