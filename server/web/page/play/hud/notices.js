// Notifications: refused commands, the world's messages, and invitations of every kind.

import { byId, el, setChildren } from "../../common/dom.js";
import { isChannel, sentence, titleCase } from "../logic/formatting.js";
import { canSignUp } from "./sign_up_offer.js";
import { buildRows } from "./stable_rows.js";
import { button, refresh } from "./widgets.js";

const REFUSAL_MS = 4000;
const NOTICE_MS = 7000;
const OFFER_MS = 60000;
const GAP_MS = 1500; // for which an answered offer keeps the next from moving under the hand
const MAX_SHOWN = 3;
const MAX_WAITING = 200; // offers; the oldest are shown, so that a flood cannot displace them
// By the command that accepts an offer. `id` is the offering player's, or a name for a module.
const OFFERS = {
  accept: { text: () => "invites you to a party", decline: "decline_invite" },
  trade: { text: () => "would like to trade", decline: "decline_trade" },
  friend_add: {
    text: () => "would like to be your friend",
    argument: "who",
    decline: "friend_remove",
  },
  guild_join: {
    text: (title) => `invites you to join ${title}`,
    argument: "title",
    decline: "guild_decline",
  },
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
      commanded: (name, { who, title } = {}) => {
        if (name === "guild_join") this.#withdraw(name);
        if (name === "guild_decline") this.#withdraw("guild_join", title);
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
      trade: (trade) => trade && byId("notices").querySelector('[data-topic="offer"]')?.remove(),
      trade_withdrawn: (id) => this.#onWithdrawn(id),
      ignored: () => this.#remove(({ name }) => game.ignored.includes(name)),
      sent: (command, { target }) => this.#withdraw(command, target),
    });
  }

  update() {
    this.#offers = this.#offers.filter(({ until }) => performance.now() < until);
    if (this.#offers.every(({ isGone }) => isGone)) this.#offers = [];
    const shown = this.#offers
      .slice(0, MAX_SHOWN)
      .map((value) => ({ value, isGone: value.isGone }));
    const offersAccount = performance.now() < this.#signUpUntil && !this.#game.welcome.account;
    refresh(byId("prompts"), [shown, offersAccount], () => [
      offersAccount && this.#accountPrompt(),
      buildRows(shown, ({ command, id, name }) =>
        el(
          "div.panel.row",
          el("span", el("b", name), ` ${OFFERS[command].text(id)}.`),
          button("Accept", () => this.#accept(command, id), { class: "primary" }),
          button("Decline", () => this.#decline(command, id, name)),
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

  #decline(command, id, name) {
    const [{ modules, connection }, { argument, decline }] = [this.#game, OFFERS[command]];
    this.#withdraw(command, id);
    this.#log(`You decline ${name}'s ${command === "trade" ? "offer to trade" : "invitation"}.`);
    if (!argument) connection.send(decline, { target: id }); // if it has lapsed, all is well
    else if (modules.offers(decline)) modules.run(decline, { [argument]: id });
  }

  #onWithdrawn(partner) {
    const isIt = ({ command, id, isGone }) => command === "trade" && id === partner && !isGone;
    const offer = this.#offers.find(isIt);
    if (offer) this.#log(`${offer.name} no longer offers to trade.`);
    this.#remove(isIt);
  }

  #log(text) {
    this.#game.emit("news", { text, style: "news", isQuiet: true });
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
    const offer = { command, id, name, until: performance.now() + OFFER_MS, isGone: false };
    const earlier = this.#offers.find((each) => each.command === command && each.id === id);
    if (earlier) Object.assign(earlier, offer);
    else if (this.#offers.length < MAX_WAITING) this.#offers.push(offer);
  }

  /** Removes the offer from `target`, or every offer for `command` if there is no target. */
  #withdraw(command, target) {
    const isMeant = ({ id, name }) => [id, name, undefined].includes(target);
    this.#remove((each) => each.command === command && isMeant(each));
  }

  #remove(isMeant) {
    for (const offer of this.#offers.filter((each) => !each.isGone && isMeant(each))) {
      Object.assign(offer, { isGone: true, until: performance.now() + GAP_MS });
    }
  }
}
