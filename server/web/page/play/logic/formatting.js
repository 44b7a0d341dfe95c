// Formats the world's names and values for display to the player.

import { isContainer } from "./collections.js";

/** Turns "iron_sword" into "Iron sword". */
export function titleCase(name) {
  const text = name.replaceAll("_", " ");
  return text.charAt(0).toUpperCase() + text.slice(1);
}

export function sentence(text) {
  return text.charAt(0).toUpperCase() + text.slice(1) + (/[\p{L}\d]$/u.test(text) ? "." : "");
}

export function nameOf(entity) {
  return entity.name ?? titleCase(entity.kind.label ?? entity.kind.name);
}

/** Returns what players call a kind of mob, or an item. */
export function kindLabel(welcome, name) {
  return titleCase(welcome.kinds.find((kind) => kind.name === name)?.label ?? name);
}

/** A quest without a title of its own is sent with its name as one. */
export function questTitle({ name, title }) {
  return title === name ? titleCase(name) : title;
}

/** Returns whether a `said` event's manner is one of the world's chat channels. */
export function isChannel(manner = "say") {
  return !["say", "shout", "whisper", "party", "announce"].includes(manner);
}

export function shown(value) {
  if (value === null || value === "") return "none";
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (typeof value === "number") return String(Math.round(value * 100) / 100);
  if (typeof value !== "object") return value;
  if (Array.isArray(value)) return value.map(shown).join(", ") || "none";
  const pairs = Object.entries(isContainer(value) ? value.items : value);
  return shown(pairs.map(([key, each]) => `${key} ${shown(each)}`));
}

export function effectLabel(effect, stacks = 1) {
  return titleCase(effect) + (stacks > 1 ? ` ×${stacks}` : "");
}

export function duration(seconds) {
  return seconds > 90 ? `${Math.ceil(seconds / 60)} min` : `${Math.ceil(seconds)} s`;
}

/** Formats a world message's fields. Strings appear alone; other values get their field's name. */
export function formatFields(fields) {
  const parts = Object.entries(fields).map(([name, value]) =>
    typeof value === "string" ? value : `${titleCase(name)} ${shown(value)}`,
  );
  return parts.join(" · ");
}

/**
 * Returns the text for a refusal. The server's text for `no_target` refers to the view, so it is
 * replaced for `whisper` and `invite`, which reach every zone.
 */
export function formatRefusal(command, { target }, { reason, text }) {
  if (reason !== "no_target" || !["whisper", "invite"].includes(command)) return text;
  return typeof target === "string" ? `No other player called ${target} is online.` : text;
}

export function itemKind(welcome, item) {
  return welcome.kinds.find((kind) => kind.item === item) ?? { name: "item", item, radius: 0.3 };
}
