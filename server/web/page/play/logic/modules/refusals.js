// Plainer texts for the refusals that the modules share with the rest of the engine.

const NO_CHARACTER = "No account has a character of that name. A guest must sign up first.";
const IN_GUILD = "You are in a guild already.";
const TOO_DEAR = "You cannot afford that.";

const TEXTS = {
  buy_item: { no_item: TOO_DEAR },
  friend_add: { cooldown: "You have asked already.", no_character: NO_CHARACTER },
  guild_found: { in_guild: IN_GUILD },
  guild_invite: { cooldown: "You have invited that one already.", no_character: NO_CHARACTER },
  guild_join: { in_guild: IN_GUILD },
  guild_leave: { not_empty: "Empty the vault before you disband the guild." },
  guild_say: { not_member: "You are in no guild." },
  mail_delete: { not_empty: "Take what is attached first." },
  mail_item: { no_character: NO_CHARACTER },
  mail_send: { no_character: NO_CHARACTER },
  market_buy: { no_item: TOO_DEAR, item_bound: "Bound money cannot pay another player." },
};

/** Returns the text for a refused command of a module, or undefined if the server's will do. */
export function moduleRefusal(modules, command, reason) {
  return modules.offers(command) ? TEXTS[command]?.[reason] : undefined;
}
