// Items as the bag and the trade window show them. A thing is `{item, count}`, or a single one.

import { el } from "../../common/dom.js";
import { itemKind, shown, titled } from "../logic/formatting.js";
import { button, icon } from "./widgets.js";

/** The inventory counts single items too, which are listed one by one here. */
export function thingsHeld({ inventory, singles, bound }) {
  const isStack = ([item]) => !singles.some((each) => each.item === item);
  const stacks = stacksOf([...(inventory ?? [])].filter(isStack));
  return [...stacks.map((each) => ({ ...each, bound: bound.get(each.item) ?? 0 })), ...singles];
}

/** How many of it can pass to another player. */
export function freeCount({ count = 1, bound = 0 }) {
  return count - Number(bound);
}

/** Empty if none of it is. */
export function boundShown(thing) {
  if (!thing.bound) return "";
  return freeCount(thing) ? `${thing.bound} bound` : "Bound";
}

export function stacksOf(counts) {
  return counts.map(([item, count]) => ({ item, count }));
}

/** What a command calls it. */
export function keyOf(thing) {
  return thing.id ?? thing.item;
}

export function labelOf({ item, count }) {
  return titled(item) + (count ? ` × ${count}` : "");
}

export function propertiesOf(welcome, thing) {
  const properties = thing.properties ?? itemKind(welcome, thing.item).properties ?? {};
  return Object.entries(properties).filter(([, value]) => value !== "");
}

export function summaryOf(welcome, thing) {
  const told = propertiesOf(welcome, thing).map(
    ([name, value]) => `${titled(name)} ${shown(value)}`,
  );
  return told.join(", ");
}

export function tile(welcome, thing, onclick, attributes = {}) {
  const parts = [
    icon(itemKind(welcome, thing.item), 36),
    el("span.label", titled(thing.item)),
    thing.count && el("span.badge", String(thing.count)),
    Boolean(thing.bound) && el("span.bound"),
  ];
  const label = labelOf(thing) + (thing.bound ? ` (${boundShown(thing).toLowerCase()})` : "");
  return button(parts, onclick, {
    class: "tile",
    title: label,
    "aria-label": label,
    ...attributes,
  });
}
