// The counts of mobs and players, shown in the corner of the map.

import { byId, setText } from "../common/dom.js";

export function showEntityCounts(inspector) {
  inspector.on({ frame: () => setText(byId("census"), inWords(inspector.frame)) });
}

function inWords({ mobs, players, density }) {
  const census = `${counted(mobs, "mob")}, ${counted(players, "player")}`;
  if (!density) return census;
  const { side, most } = density;
  return `${census}; zoom in to see each. Brightest: ${most} in ${side}×${side}`;
}

function counted(count, what) {
  return `${count.toLocaleString("en")} ${what}${count === 1 ? "" : "s"}`;
}
