// The character sheet, which lists all player and zone variables.

import { el } from "../../common/dom.js";
import { isContainer } from "../logic/collections.js";
import { kindLabel, shown, titleCase } from "../logic/formatting.js";
import { containerItems } from "./items.js";
import { goodsList } from "./modules/parts/goods.js";
import { gaugesOf } from "./unit_frames.js";
import { factList, icon, refresh } from "./widgets.js";

export class StatSheet {
  node = el("div");
  #game;

  constructor(game) {
    this.#game = game;
  }

  update() {
    const { me, replica, welcome, collections, modules } = this.#game;
    const own = new Map([["health", `${me.health} / ${me.maxHealth}`], ...me.vars]);
    for (const [name, value, most] of gaugesOf(this.#game)) {
      own.set(name, `${Math.floor(value)} / ${shown(most)}`).delete(welcome.gauges[name]);
    }
    const [mine, zone] = [[...own], [...replica.zone.vars]];
    const hasWindow = ([name]) => name === "bank" && modules.has("bank");
    const kept = Object.entries(collections.own).filter((each) => !hasWindow(each));
    const shared = Object.entries(collections.zone);
    refresh(this.node, [mine, zone, kept, shared], () => [
      factList(mine),
      kept.map(([name, value]) => collectionView(welcome, titleCase(name), value)),
      zone.length > 0 && [el("h3", "Zone"), factList(zone)],
      shared.map(([name, value]) => collectionView(welcome, `Zone · ${titleCase(name)}`, value)),
    ]);
  }
}

function collectionView(welcome, title, value) {
  const group = { role: "group", "aria-label": title };
  return el("div", group, el("h3", title), membersOf(welcome, value) || el("p.dim", "Empty."));
}

function membersOf(welcome, value) {
  if (isContainer(value)) {
    const entries = containerItems(value);
    return entries.length > 0 && goodsList(welcome, entries);
  }
  if (!Object.keys(value).length) return false;
  if (Array.isArray(value)) {
    return el("div.goods", value.map((each) => el("span", labelled(welcome, each))));
  }
  const pair = ([key, each]) => [el("dt.pictured", labelled(welcome, key)), el("dd", shown(each))];
  return el("dl", Object.entries(value).map(pair));
}

/** A member that names a kind of mob or an item gets its picture. Any other stays as it is. */
function labelled(welcome, member) {
  const kind = welcome.kinds.find(({ item, name }) => (item ?? name) === member);
  return kind ? [icon(kind, 20), kindLabel(welcome, member)] : shown(member);
}
