// Parses chat input into commands.

export const SLASH_HELP = [
  "/shout TEXT · /w NAME TEXT · /r TEXT answers a whisper",
  "/p TEXT speaks to your party · /who lists those online",
  "/invite NAME · /accept · /leave · /trade NAME · /stop",
  "/ignore NAME · /unignore NAME · /ignored lists them",
  'A name with a space in it goes in "quotes". With no name, your target is meant.',
];

/**
 * Returns `[command, args]`, or an error message. `known` has `target`, `targetName` if that is a
 * player, `whisperer` and `commands`. The client handles the command `ignored`, and never sends it.
 */
export function parseChatLine(line, known) {
  if (!line.startsWith("/")) return ["say", { text: line }];
  const [, word, rest] = line.match(/^\/(\S*)\s*(.*)$/s);
  const [first, afterFirst] = splitName(rest);
  switch (word.toLowerCase()) {
    case "say":
    case "shout":
      return rest ? [word.toLowerCase(), { text: rest }] : `Write /${word} TEXT.`;
    case "w":
    case "whisper":
      return afterFirst ? ["whisper", { target: first, text: afterFirst }] : "Write /w NAME TEXT.";
    case "r":
      if (!known.whisperer) return "Nobody has whispered to you.";
      return rest ? ["whisper", { target: known.whisperer, text: rest }] : "Write /r TEXT.";
    case "invite":
    case "trade": {
      const target = rest ? unquoted(rest) : known.target;
      return target ? [word.toLowerCase(), { target }] : `Write /${word} NAME.`;
    }
    case "accept":
      return ["accept", rest ? { target: unquoted(rest) } : {}];
    case "leave":
    case "stop":
      return [word.toLowerCase(), {}];
  }
  const names = Object.keys(known.commands);
  const name = names.includes(word)
    ? word
    : names.find((each) => each.toLowerCase() === word.toLowerCase());
  if (!name && /^(p|party)$/i.test(word)) {
    return rest ? ["party_say", { text: rest }] : `Write /${word} TEXT.`;
  }
  if (!name && /^g$/i.test(word) && known.commands.guild_say) {
    return rest ? parseChatLine(`/guild_say ${rest}`, known) : "Write /g TEXT.";
  }
  if (!name && /^who$/i.test(word)) return ["who", { prefix: unquoted(rest) }];
  if (!name && /^ignored$/i.test(word)) return ["ignored", {}];
  if (!name && /^(un)?ignore$/i.test(word)) {
    const target = rest ? unquoted(rest) : known.target;
    return target ? [word.toLowerCase(), { target }] : `Write /${word} NAME.`;
  }
  if (!name) return `There is no /${word}. Try /help.`;
  const { args } = known.commands[name];
  if (needsTarget(args) && !known.target) return `/${name} needs a target. Pick one first.`;
  return ["command", { name, arguments: argumentsIn(rest, args, known) }];
}

/** Returns whether a world command's declared arguments include a required entity. */
export function needsTarget(args) {
  return Object.values(args).some((each) => each.type === "entity" && each.default === undefined);
}

/** Quotes a name that contains whitespace, so that it is parsed back as one name. */
export function quoted(name) {
  return /\s/.test(name) ? `"${name}"` : name;
}

/**
 * Parses arguments in declared order. An entity argument takes the target and uses no word. A
 * required character that is left out is the target too.
 */
function argumentsIn(text, declared, { target, targetName }) {
  const args = {};
  const last = Object.keys(declared).at(-1);
  for (const [name, { type, default: fallback }] of Object.entries(declared)) {
    if (type === "entity") args[name] = target;
    if (type === "character" && !text && !fallback && targetName) args[name] = targetName;
    if (type === "entity" || !text) continue;
    const takesRest = name === last && (type === "text" || type === "character");
    const [word, rest] = takesRest ? [text, ""] : splitName(text);
    if (type === "number" || type === "whole") args[name] = Number(word);
    else if (type === "place") args[name] = word.split(",").map(Number);
    else if (type === "character") args[name] = unquoted(word);
    else args[name] = type === "truth" ? ["yes", "true"].includes(word) : word;
    text = rest;
  }
  return args;
}

function splitName(text) {
  const [, name, rest] = text.match(/^("[^"]+"|\S*)\s*(.*)$/s);
  return [unquoted(name), rest];
}

function unquoted(text) {
  return text.replace(/^"(.+)"$/, "$1");
}
