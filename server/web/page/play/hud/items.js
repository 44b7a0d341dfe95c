// Item helpers for the windows that show items. An entry is either a stack, `{item, count}`, or an
// item instance.

import { el } from "../../common/dom.js";
import { itemKind, shown, titleCase } from "../logic/formatting.js";
import { usesOf } from "../logic/item_facts.js";
import { button, icon } from "./widgets.js";

/** Returns the player's entries. Item instances are listed individually, not as stacks. */
export function heldItems({ inventory, singles, bound }) {
  const isStack = ([item]) => !singles.some((each) => each.item === item);
  const stacks = stacksOf([...(inventory ?? [])].filter(isStack));
  return [...stacks.map((each) => ({ ...each, bound: bound.get(each.item) ?? 0 })), ...singles];
}

/** Returns a container's entries. Its `items` counts the item instances too. */
export function containerItems(container) {
  const { items = {}, bound = {}, singles = [] } = container ?? {};
  const boundCounts = new Map(Object.entries(bound));
  const stacks = Object.entries(items).map(([item, total]) => {
    const count = total - singles.filter((each) => each.item === item).length;
    return { item, count, bound: boundCounts.get(item) ?? 0 };
  });
  return [...stacks.filter(({ count }) => count > 0), ...singles];
}

/** Returns how many of an entry's items are unbound, and so can go to another player. */
export function freeCount({ count = 1, bound = 0 }) {
  return count - Number(bound);
}

/** Returns the label for an entry's bound items, or "" if none is bound. */
export function formatBound(entry) {
  if (!entry.bound) return "";
  return freeCount(entry) ? `${entry.bound} bound` : "Bound";
}

export function stacksOf(counts) {
  return counts.map(([item, count]) => ({ item, count }));
}

/** Returns the value that identifies an entry in a command. */
export function keyOf(entry) {
  return entry.id ?? entry.item;
}

export function labelOf({ item, count }) {
  return titleCase(item) + (count ? ` × ${count}` : "");
}

export function propertiesOf(welcome, entry) {
  const properties = entry.properties ?? itemKind(welcome, entry.item).properties ?? {};
  const requires = itemKind(welcome, entry.item).requires?.join("; ") ?? "";
  return [...Object.entries(properties), ["requires", requires]].filter(([, each]) => each !== "");
}

export function usesOfEntry(welcome, entry) {
  return usesOf(itemKind(welcome, entry.item), entry.properties);
}

export function summaryOf(welcome, entry, without = []) {
  const labels = propertiesOf(welcome, entry)
    .filter(([name]) => !without.includes(name))
    .map(([name, value]) => `${titleCase(name)} ${shown(value)}`);
  return [...usesOfEntry(welcome, entry), ...labels].join(" · ");
}

export function tile(welcome, entry, onclick, attributes = {}) {
  const parts = [
    icon(itemKind(welcome, entry.item), 36),
    el("span.label", titleCase(entry.item)),
    entry.count && el("span.badge", String(entry.count)),
    Boolean(entry.bound) && el("span.bound"),
  ];
  const label = labelOf(entry) + (entry.bound ? ` (${formatBound(entry).toLowerCase()})` : "");
  return button(parts, onclick, {
    class: "tile",
    title: [label, ...usesOfEntry(welcome, entry)].join("\n"),
    "aria-label": label,
    ...attributes,
  });
}
