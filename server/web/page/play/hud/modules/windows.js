// The windows for Teem's shipped modules. Each appears only in a world that has its module.
//
// A window has a `node` and `update()`. It may also have:
//
//   open()               called when it is shown
//   badge                how many things in it wait for the player
//   lists                the commands whose answers it shows
//   look(command, args)  shows the answer to one of those

import { Bank } from "./goods/bank.js";
import { Market } from "./goods/market.js";
import { QuestLog } from "./quests/quest_log.js";
import { Friends } from "./social/friends.js";
import { Guild } from "./social/guild.js";
import { Leaderboard } from "./social/leaderboard.js";
import { Mail } from "./social/mail.js";

// By title. An icon is a stroked path, 24 units square.
export const MODULE_WINDOWS = {
  Quests: {
    module: "quests",
    key: "L",
    Window: QuestLog,
    icon: "M6 3H18V21H6ZM12 7V13M12 16.5V17",
  },
  Friends: {
    module: "friends",
    key: "O",
    Window: Friends,
    icon: "M9 5A3 3 0 1 0 9.01 5M3 20Q3 14 9 14T15 20ZM16 5A3 3 0 0 1 16 11M18 14.5Q21 16 21 20",
  },
  Guild: {
    module: "guilds",
    key: "G",
    Window: Guild,
    icon: "M12 3L20 6Q20 17 12 21Q4 17 4 6ZM7.5 13L12 9L16.5 13",
  },
  Mail: { module: "mail", key: "M", Window: Mail, icon: "M3 6H21V19H3ZM3 7L12 14L21 7" },
  Market: {
    module: "market",
    key: "K",
    Window: Market,
    icon: "M5 4H19L21 10Q18 13 15 10Q12 13 9 10Q6 13 3 10ZM5 12V20H19V12M10 20V16H14V20",
  },
  Bank: {
    module: "bank",
    key: "V",
    Window: Bank,
    icon: "M3 20V10Q3 5 8 5H16Q21 5 21 10V20ZM3 12H10M14 12H21M10 10H14V15H10Z",
  },
  Leaders: {
    module: "leaderboards",
    key: "R",
    Window: Leaderboard,
    icon: "M7 4H17V9A5 5 0 0 1 7 9ZM7 6H3Q3 11 7.5 11.5M17 6H21Q21 11 16.5 11.5M12 14V20M8 20H16",
  },
};
