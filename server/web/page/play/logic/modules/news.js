// Turns the world's messages into lines for the player to read.
//
// The game emits each as `news({title, text, style, topic, isQuiet})`. Quiet news goes only to the
// log. Other news is also a notice, which replaces any on the same topic.

import { formatFields, kindLabel, questTitle, titleCase } from "../formatting.js";

const QUEST_CHANGES = {
  taken: "Quest accepted",
  finished: "Quest complete",
  failed: "Quest failed",
  abandoned: "Quest abandoned",
};

const forWindow = () => null;

// By module, and then by message. A message of any other name is shown field by field.
const WORDINGS = {
  quests: {
    quest_giver: forWindow,
    quest_changed: ({ quest, title, change }) => ({
      title: QUEST_CHANGES[change] ?? "Quest",
      text: questTitle({ name: quest, title }),
      style: { finished: "gain", failed: "loss" }[change],
      topic: "quest",
    }),
  },
  shops: { shop_wares: forWindow },
  friends: {
    friends: forWindow,
    friend_request: ({ who }) => quiet(`${who} would like to be your friend.`, { from: who }),
    friend_added: ({ who }) => ({ title: "Friends", text: `${who} is now your friend.` }),
    friend_presence: ({ who, is_online: isOnline }) =>
      quiet(`${who} has ${isOnline ? "come online" : "gone offline"}.`),
  },
  guilds: {
    guild: forWindow,
    no_guild: forWindow,
    guild_vault: forWindow,
    guild_vault_contents: forWindow,
    guild_invitation: ({ title, by }) => quiet(`${by} invites you to join ${title}.`, { from: by }),
    guild_news: ({ words }) => words && quiet(`[Guild] ${words}`, { style: "channel guild" }),
  },
  mail: {
    mail: forWindow,
    mail_arrived: ({ sender }) => ({
      title: "Mail",
      text: `A letter from ${sender} has arrived.`,
      from: sender,
    }),
    mail_waiting: ({ letters }) =>
      quiet(`You have ${letters} ${letters === 1 ? "letter" : "letters"} in your mailbox.`),
  },
  market: {
    market: forWindow,
    market_stall: forWindow,
    market_sold: ({ what = "item", price }) => ({
      title: "Market",
      text: `${titleCase(what)} sold for ${price}. Collect it under Market.`,
      style: "gain",
    }),
  },
  leaderboards: { leaderboard: forWindow },
};

export function reportNews(game) {
  let before = [];
  game.on({
    message: (tick, name, fields) => {
      const news = newsOf(game, name, fields);
      if (news && !game.ignored.includes(news.from)) game.emit("news", news);
    },
    quests: () => {
      for (const quest of game.quests) {
        const text = progressOf(game, before.find(({ name }) => name === quest.name), quest);
        if (text) game.emit("news", { title: questTitle(quest), text, topic: "quest" });
      }
      before = game.quests;
    },
  });
}

/** Says where a finished quest is turned in. */
export function turnInHint(welcome, quest) {
  return quest.turn_in ? `Talk to ${kindLabel(welcome, quest.turn_in)}` : "Done";
}

function newsOf(game, name, fields) {
  const owns = (module) => Object.hasOwn(WORDINGS[module], name) && game.modules.has(module);
  const module = Object.keys(WORDINGS).find(owns);
  if (module) return WORDINGS[module][name](fields);
  return { title: titleCase(name), text: formatFields(fields) };
}

function progressOf({ welcome }, before, quest) {
  if (!before) return null;
  if (quest.is_ready && !before.is_ready) return `${turnInHint(welcome, quest)}.`;
  const step = quest.steps.find(({ done }, index) => done > before.steps[index]?.done);
  return step && `${step.text} ${step.done} / ${step.needed}`;
}

function quiet(text, more) {
  return { text, style: "news", isQuiet: true, ...more };
}
