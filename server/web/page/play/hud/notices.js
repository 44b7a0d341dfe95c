// Notifications: refused commands, the world's messages, and invitations of every kind.

import { byId, el, setChildren } from "../../common/dom.js";
import { isChannel, sentence, titleCase } from "../logic/formatting.js";
import { canSignUp } from "./sign_up_offer.js";
import { button, refresh } from "./widgets.js";

const REFUSAL_MS = 4000;
const NOTICE_MS = 7000;
const OFFER_MS = 60000;
const MAX_SHOWN = 3;
const MAX_WAITING = 200; // offers; the oldest are shown, so that a flood cannot displace them
// By the command that accepts an offer. `id` is the offering player's, or a name for a module.
const OFFERS = {
  accept: { text: () => "invites you to a party" },
  trade: { text: () => "would like to trade" },
  friend_add: { text: () => "would like to be your friend", argument: "who" },
  guild_join: { text: (title) => `invites you to join ${title}`, argument: "title" },
};

export class Notices {
  #game;
  #hud;
  #signUpUntil = 0;
  #offers = [];
  #refusalTimer;

  constructor(game, hud) {
    [this.#game, this.#hud] = [game, hud];
    game.on({
      refusal: (text) => this.#showRefusal(sentence(text)),
      news: ({ title, text, isQuiet, topic }) => isQuiet || this.#showNotice(title, text, topic),
      message: (tick, name, { who, title, by }) => {
        if (name === "friend_request") this.#offerOfModule("friend_add", who, who);
        if (name === "guild_invitation") this.#offerOfModule("guild_join", title, by);
      },
      commanded: (name, { who } = {}) => {
        if (name === "guild_join") this.#withdraw(name);
        if (name === "friend_add" || name === "friend_remove") this.#withdraw("friend_add", who);
      },
      needs_account: () => (this.#signUpUntil = performance.now() + OFFER_MS),
      said: (speaker, text, channel) => {
        if (speaker || isChannel(channel)) return;
        this.#showNotice(channel === "announce" && "Announcement", text);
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
    const offersAccount = performance.now() < this.#signUpUntil && !this.#game.welcome.account;
    refresh(byId("prompts"), [shown, offersAccount], () => [
      offersAccount && this.#accountPrompt(),
      shown.map(({ command, id, name }) =>
        el(
          "div.panel.row",
          el("span", el("b", name), ` ${OFFERS[command].text(id)}.`),
          button("Accept", () => this.#accept(command, id), { class: "primary" }),
          button("Decline", () => this.#decline(command, id)),
          button("Ignore", () => this.#game.order("ignore", { target: name })),
        ),
      ),
    ]);
  }

  #accept(command, id) {
    const { argument } = OFFERS[command];
    if (!argument) return this.#game.order(command, { target: id });
    this.#withdraw(command, id);
    this.#game.modules.run(command, { [argument]: id });
  }

  #decline(command, id) {
    const { modules } = this.#game;
    this.#withdraw(command, id);
    if (command !== "friend_add" || !modules.offers("friend_remove")) return;
    modules.run("friend_remove", { who: id });
  }

  #accountPrompt() {
    const dismiss = () => (this.#signUpUntil = 0);
    const signUp = () => {
      dismiss();
      this.#hud.drawer.showSignUp();
    };
    return el(
      "div.panel.row",
      el("span", "That needs an account.", canSignUp() && " You can keep this character."),
      canSignUp() && button("Sign up", signUp, { class: "primary" }),
      button("Not now", dismiss),
    );
  }

  /** Shows a refusal. A repeated one stays on screen, and screen readers do not repeat it. */
  #showRefusal(text) {
    const node = byId("refusal");
    if (node.textContent !== text) setChildren(node, el("p", text));
    clearTimeout(this.#refusalTimer);
    this.#refusalTimer = setTimeout(() => setChildren(node), REFUSAL_MS);
  }

  /** Shows a notice, replacing any on the same topic, such as a quest's earlier progress. */
  #showNotice(title, text, topic = title) {
    const node = byId("notices");
    const notice = el("p.panel", { "data-topic": topic }, title && el("b", title), text);
    const others = [...node.children].filter((each) => each.dataset.topic !== topic);
    setChildren(node, others.slice(1 - MAX_SHOWN), notice);
    setTimeout(() => notice.remove(), NOTICE_MS);
  }

  #offerOfModule(command, id, name) {
    const { modules, ignored } = this.#game;
    if (id && modules.offers(command) && !ignored.includes(name)) this.#offer(command, id, name);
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
