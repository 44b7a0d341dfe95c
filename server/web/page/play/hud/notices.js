// Notifications: refused commands, the world's messages, and party and trade invitations.

import { byId, el, setChildren } from "../../common/dom.js";
import { formatFields, sentence, titleCase } from "../logic/formatting.js";
import { button, refresh } from "./widgets.js";

const REFUSAL_MS = 4000;
const NOTICE_MS = 7000;
const OFFER_MS = 60000;
const MAX_SHOWN = 3;
const MAX_WAITING = 200; // offers; the oldest are shown, so that a flood cannot displace them
const OFFERS = { accept: "invites you to a party", trade: "would like to trade" };

export class Notices {
  #game;
  #offers = [];
  #refusalTimer;

  constructor(game) {
    this.#game = game;
    game.on({
      refusal: (text) => this.#showRefusal(sentence(text)),
      message: (tick, name, fields) => this.#showNotice(titleCase(name), formatFields(fields)),
      said: (speaker, text, channel) => {
        if (!speaker) this.#showNotice(channel === "announce" && "Announcement", text);
      },
      looted: (winner, item) => {
        const name = game.party.find(([id]) => id === winner)?.[1];
        if (name) this.#showNotice("Loot", `${name} receives ${titleCase(item)}.`);
      },
      invited: (id, name) => this.#offer("accept", id, name),
      trade_offered: (id, name) => this.#offer("trade", id, name),
      ignored: () => (this.#offers = this.#offers.filter(({ name }) => !game.ignored.includes(name))),
      sent: (command, { target }) => this.#withdraw(command, target),
    });
  }

  update() {
    this.#offers = this.#offers.filter(({ until }) => performance.now() < until);
    const shown = this.#offers.slice(0, MAX_SHOWN);
    refresh(byId("prompts"), shown, () =>
      shown.map(({ command, id, name }) =>
        el(
          "div.panel.row",
          el("span", el("b", name), ` ${OFFERS[command]}.`),
          button("Accept", () => this.#game.order(command, { target: id }), { class: "primary" }),
          button("Decline", () => this.#withdraw(command, id)),
          button("Ignore", () => this.#game.order("ignore", { target: name })),
        ),
      ),
    );
  }

  /** Shows a refusal. A repeated one stays on screen, and screen readers do not repeat it. */
  #showRefusal(text) {
    const node = byId("refusal");
    if (node.textContent !== text) setChildren(node, el("p", text));
    clearTimeout(this.#refusalTimer);
    this.#refusalTimer = setTimeout(() => setChildren(node), REFUSAL_MS);
  }

  /** Shows a notice, replacing any with the same title, such as a quest's earlier progress. */
  #showNotice(title, text) {
    const node = byId("notices");
    const notice = el("p.panel", title && el("b", title), text);
    const others = [...node.children].filter(
      (each) => each.querySelector("b")?.textContent !== title,
    );
    setChildren(node, others.slice(1 - MAX_SHOWN), notice);
    setTimeout(() => notice.remove(), NOTICE_MS);
  }

  #offer(command, id, name) {
    this.#withdraw(command, id);
    const offer = { command, id, name, until: performance.now() + OFFER_MS };
    this.#offers = [...this.#offers, offer].slice(0, MAX_WAITING);
  }

  /** Removes the offer from `target`, or every offer for `command` if there is no target. */
  #withdraw(command, target) {
    const isMeant = ({ id, name }) => [id, name, undefined].includes(target);
    this.#offers = this.#offers.filter((each) => each.command !== command || !isMeant(each));
  }
}
