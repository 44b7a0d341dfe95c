// The colours and font used on the game canvas.

import { GOLD } from "../../scene/colours.js";

export const GOOD = "#8fe58f";
export const BAD = "#ff6b5e";
export const FONT = 'system-ui, "Segoe UI", sans-serif';

export const OF_RELATION = {
  self: "#ffffff",
  party: "#6cb8f0",
  friend: "#7ad17a",
  enemy: "#f07167",
  neutral: GOLD,
  pile: GOLD,
};

/**
 * Returns an ability's colour, or `otherwise`. The welcome lists only the player's own abilities,
 * and only some of them have a look.
 */
export function colourOfAbility(welcome, name, otherwise) {
  return welcome.abilities[name]?.look?.colour ?? otherwise;
}
