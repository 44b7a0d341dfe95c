// Lines for the log about what happens to the player: items that go, levels, trades and
// invitations. Each is emitted as `news`; see modules/news.js.
//
// A tick's messages and events arrive one by one, so the lines wait for the end of its frame.

import { nameOf, titleCase } from "./formatting.js";

const VERBS = {
  use: "use",
  drop: "drop",
  give: "give",
  sell_item: "sell",
  bank_deposit: "deposit",
  guild_deposit: "deposit",
  mail_item: "send",
  market_sell: "put on sale",
};

export class Activity {
  #game;
  #known = {}; // the inventory, level, abilities and trade as they were last reported
  #intent = null; // the latest command, if it parts with an item: {verb, item, taker}
  #ending = null; // why the trade is ending, if an event has said

  constructor(game) {
    this.#game = game;
    game.on({
      welcome: ({ resumed }) => resumed || (this.#known = {}),
      sent: (command, args) => this.#onSent(command, args),
      refusal: () => (this.#intent = null),
      traded: () => (this.#ending = "traded"),
      declined: (id, offer, name) => {
        if (offer === "trade") this.#ending = "declined";
        this.#say(`${name} declines ${offer === "trade" ? "to trade" : "your invitation"}.`, true);
      },
      frame: () => game.me && this.#report(),
    });
  }

  #onSent(command, args) {
    const { singles, replica } = this.#game;
    const [name, fields] = command === "command" ? [args.name, args.arguments] : [command, args];
    const key = fields?.item ?? fields?.what;
    const item = singles.find(({ id }) => id === key)?.item ?? key;
    const taker = name === "give" && replica.find(args.target);
    const verb = Object.hasOwn(VERBS, name) && VERBS[name];
    this.#intent = verb ? { verb, item, taker: taker && nameOf(taker) } : null;
  }

  #report() {
    const [before, { inventory, me, welcome, trade, replica }] = [this.#known, this.#game];
    const partner = trade && replica.find(trade.partner);
    const now = (this.#known = {
      inventory,
      level: me.vars.get("level"),
      abilities: welcome.abilities,
      trade: trade && { id: trade.partner, name: partner ? nameOf(partner) : before.trade?.name },
    });
    if (before.inventory && inventory !== before.inventory) this.#reportLosses(before.inventory);
    if (typeof now.level === "number" && now.level > before.level) {
      const text = `You reach level ${now.level}.`;
      this.#game.emit("news", { text, style: "gain", topic: "level" });
    }
    if (before.abilities && now.abilities !== before.abilities) {
      this.#reportLearnt(before.abilities);
    }
    if (before.trade && before.trade.id !== now.trade?.id && !this.#ending) {
      this.#say(`The trade with ${before.trade.name ?? "your partner"} is cancelled.`);
    }
    if (!trade || this.#ending === "traded") this.#ending = null;
  }

  #reportLosses(before) {
    for (const [item, count] of before) {
      const fewer = count - (this.#game.inventory?.get(item) ?? 0);
      if (fewer <= 0) continue;
      const text = this.#lossLine(item, `${titleCase(item)} × ${fewer}`);
      this.#game.emit("news", { text, style: "spent", isQuiet: true });
    }
  }

  #lossLine(item, goods) {
    const intent = this.#intent;
    if (!this.#game.me.health) return `Death costs you ${goods}.`;
    if (this.#ending === "traded") return `You trade away ${goods}.`;
    if (intent?.item !== item) return `You part with ${goods}.`;
    this.#intent = null;
    return `You ${intent.verb} ${goods}${intent.taker ? ` to ${intent.taker}` : ""}.`;
  }

  #reportLearnt(before) {
    const { abilities } = this.#game.welcome;
    const learnt = Object.keys(abilities).filter((name) => !Object.hasOwn(before, name));
    if (!learnt.length) return;
    const text = `You learn ${learnt.map(titleCase).join(", ")}.`;
    this.#game.emit("news", { text, style: "gain", isQuiet: true });
  }

  #say(text, isNotice = false) {
    this.#game.emit("news", { text, style: "news", isQuiet: !isNotice, topic: "offer" });
  }
}
