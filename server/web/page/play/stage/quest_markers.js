// The signs over mobs that offer a quest, are a quest's next step, or await a finished quest.

import { drawnHeight, drawnRadius } from "../../scene/bodies.js";
import { GOLD, NIGHT } from "../../scene/colours.js";
import { circle } from "./combat_effects.js";
import { FONT, GOOD } from "./colours.js";

const RADIUS_PIXELS = 10;
const LIFT_PIXELS = 38; // clears the name and the health bar
const MARKERS = {
  offer: { sign: "!", colour: GOLD },
  talk: { sign: "…", colour: "#6cb8f0" },
  ready: { sign: "?", colour: GOOD },
};

/** Returns the `{sign, colour}` that a body has over it, or undefined. */
export function markerOf(game, { entity }) {
  const isMob = !entity.isPlayer && !entity.isPile && entity.health > 0;
  return isMob ? MARKERS[game.questMarkers.get(entity.kind.name)] : undefined;
}

export function drawQuestMarkers(camera, game, bodies, seconds) {
  if (!game.questMarkers.size) return;
  const context = camera.onScreen();
  context.save();
  Object.assign(context, { font: `800 15px ${FONT}`, textAlign: "center", textBaseline: "middle" });
  for (const body of bodies) {
    const marker = markerOf(game, body);
    if (!marker) continue;
    const [x, middle] = camera.toScreen(body.x, body.y);
    const height = drawnRadius(body.kind, camera) * camera.scale * drawnHeight(body.kind);
    const y = middle - height - LIFT_PIXELS + 2 * Math.sin(3 * seconds);
    Object.assign(context, { fillStyle: marker.colour, strokeStyle: NIGHT, lineWidth: 2 });
    circle(context, x, y, RADIUS_PIXELS).fill();
    context.stroke();
    context.fillStyle = NIGHT;
    context.fillText(marker.sign, x, y + (marker.sign === "…" ? -3 : 1));
  }
  context.restore();
}
