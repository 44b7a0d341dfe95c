// Draws areas of effect on the ground: casts' warnings, lasting areas, and the player's own aim.
import { faded } from "../../scene/colours.js";
import { BAD, GOOD } from "./colours.js";

const OWN_SIDE = "#6cb8f0";
const OWN_RELATIONS = ["self", "party", "friend"];

export function drawAreas(camera, game, views, seconds) {
  const colourOf = ({ harmful }, caster) => {
    if (!harmful) return GOOD;
    return OWN_RELATIONS.includes(views.get(caster)?.relation) ? OWN_SIDE : BAD;
  };
  const pulse = 0.3 + 0.06 * Math.sin(seconds * 5);
  for (const area of game.areas) {
    if (game.secondsUntil(area.until)) draw(camera, area, colourOf(area, area.caster), pulse);
  }
  for (const { id, cast } of game.replica.entities.values()) {
    if (!cast?.area || !game.secondsUntil(cast.until)) continue;
    const colour = colourOf(cast.area, id);
    draw(camera, cast.area, colour, cast.isChannel ? pulse : 0.16);
    // A warning fills up from its start, and hits as it reaches its edge.
    const share = (game.clock.now - cast.from) / (cast.until - cast.from);
    const { area: reach, ring = 0 } = cast.area;
    const filled = { ...cast.area, area: ring + (reach - ring) * Math.max(share, 0) };
    if (!cast.isChannel) draw(camera, filled, colour, 0.28, false);
  }
}

/** Draws where an ability would hit if the player, at `from`, aimed it at `to`. */
export function drawAim(camera, ability, from, [x, y]) {
  const direction = (Math.atan2(y - from.y, x - from.x) * 180) / Math.PI;
  const start = ability.around === "self" ? from : { x, y };
  const area = { ...ability, area: ability.area || 0.5, x: start.x, y: start.y, direction };
  draw(camera, area, "#ffffff", 0.12);
}

function draw(camera, area, colour, alpha, hasEdge = true) {
  const context = camera.onMap();
  context.save();
  context.translate(area.x, area.y);
  context.rotate((area.direction * Math.PI) / 180);
  trace(context, area);
  context.fillStyle = faded(colour, alpha);
  context.fill("evenodd");
  Object.assign(context, { strokeStyle: colour, lineWidth: 2 / camera.scale });
  if (hasEdge) context.stroke();
  context.restore();
}

/** Makes the path of a shape that starts at the origin and points along the x axis. */
function trace(context, { area: reach, cone = 360, line = 0, ring = 0 }) {
  const half = (cone * Math.PI) / 360;
  context.beginPath();
  if (line) return context.rect(ring, -line / 2, reach - ring, line);
  context.arc(0, 0, reach, -half, half);
  if (cone === 360) context.moveTo(-ring, 0);
  context.arc(0, 0, ring, half, -half, true);
  context.closePath();
}
