// Which of Teem's shipped modules a world has, judged by its commands.
//
// A world may take a changed copy of a module, or use one of these names for something else. So a
// command counts only if a window can supply all its required arguments.

import { isContainer } from "../collections.js";

// For each module, its commands and the arguments that its window supplies.
const MODULES = {
  quests: { take_quest: ["quest"], finish_quest: ["quest"], abandon_quest: ["quest"] },
  shops: {
    buy_item: ["shop", "what", "count"],
    sell_item: ["shop", "what", "count"],
    shop_wares: ["keeper"],
  },
  bank: { bank_deposit: ["what", "count"], bank_withdraw: ["what", "count", "single"] },
  friends: { friends: [], friend_add: ["who"], friend_remove: ["who"] },
  guilds: {
    guild: [],
    guild_found: ["title"],
    guild_invite: ["who"],
    guild_join: ["title"],
    guild_decline: ["title"],
    guild_leave: [],
    guild_kick: ["who"],
    guild_rank: ["who", "rank"],
    guild_notice: ["words"],
    guild_say: ["words"],
    guild_deposit: ["what", "count"],
    guild_withdraw: ["what", "count", "single"],
  },
  mail: {
    mail: ["skip"],
    mail_send: ["to", "words"],
    mail_item: ["to", "what", "count", "words"],
    mail_take: ["key"],
    mail_delete: ["key"],
  },
  market: {
    market: ["skip"],
    market_search: ["what", "skip"],
    market_stall: ["skip"],
    market_sell: ["what", "price", "count"],
    market_buy: ["key"],
    market_cancel: ["key"],
    market_collect: [],
  },
  leaderboards: { leaderboard: ["board", "skip"] },
};

// The command without which a module's window would have nothing to show.
const LISTED_BY = { friends: "friends", guilds: "guild", mail: "mail", market: "market" };

const MODULE_OF = new Map(
  Object.entries(MODULES).flatMap(([module, commands]) =>
    Object.keys(commands).map((command) => [command, module]),
  ),
);

export class ModuleCatalog {
  #game;

  constructor(game) {
    this.#game = game;
  }

  has(module) {
    const { welcome, collections } = this.#game;
    const fitting = Object.keys(MODULES[module]).filter((each) => this.#fits(each));
    if (!fitting.length) return false;
    if (module === "bank") return isContainer(collections.own.bank);
    if (module === "leaderboards") return "board" in welcome.commands.leaderboard.args;
    if (module in LISTED_BY) return fitting.includes(LISTED_BY[module]) && fitting.length > 1;
    const type = module === "quests" ? "quest" : "shop";
    return fitting.some((each) => welcome.commands[each].args[type]?.type === type);
  }

  /** Returns whether a window offers this command of the world's. */
  offers(command) {
    return MODULE_OF.has(command) && this.#fits(command) && this.has(MODULE_OF.get(command));
  }

  /** Returns the declaration of a command's argument, if the world's copy has it. */
  argument(command, name) {
    return this.#game.welcome.commands[command]?.args[name];
  }

  /** Returns the arguments of the protocol's `command`, without any that the world's copy lacks. */
  request(name, args) {
    const declared = Object.entries(args).filter(([key]) => this.argument(name, key));
    return { name, arguments: Object.fromEntries(declared) };
  }

  /** Sends a command, shows any refusal, and returns whether the command was accepted. */
  async run(name, args = {}) {
    return (await this.#game.order("command", this.request(name, args))).ok;
  }

  #fits(command) {
    const args = this.#game.welcome.commands[command]?.args;
    const supplied = MODULES[MODULE_OF.get(command)][command];
    const isMet = ([name, each]) => supplied.includes(name) || each.default !== undefined;
    return Boolean(args) && Object.entries(args).every(isMet);
  }
}
