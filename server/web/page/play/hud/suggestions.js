// Names that a text field suggests as the player types.

import { el } from "../../common/dom.js";
import { refresh } from "./widgets.js";

const MAX_SUGGESTED = 30;
let made = 0;

export class Suggestions {
  node = el("datalist", { id: `suggestions-${++made}` });
  #input;

  constructor(input) {
    this.#input = input;
    input.setAttribute("list", this.node.id);
  }

  /** The list stays as it is while the field has the focus. */
  update(names) {
    if (this.#input === document.activeElement) return;
    const values = [...new Set(names)].slice(0, MAX_SUGGESTED).sort();
    refresh(this.node, values, () => values.map((value) => el("option", { value })));
  }
}

/** Returns the names of the other players in the party or in view. */
export function knownPlayers({ party, replica, me }) {
  const inView = [...replica.entities.values()].filter((each) => each.isPlayer);
  const names = [...party.map(([, name]) => name), ...inView.map((each) => each.name)];
  return names.filter((name) => name !== me.name);
}
