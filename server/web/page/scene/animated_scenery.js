// Scenery that moves or changes, and so is redrawn every frame: ripples, smoke, fire and doors.

import { sidesOf } from "./areas.js";
import { chance, disc, line } from "./brush.js";
import { faded, lit } from "./colours.js";

const EVERYWHERE = [-Infinity, -Infinity, Infinity, Infinity];

/** Draws ripples on water, each of which swells and then fades. */
export function drawGlints(context, glints, seconds) {
  Object.assign(context, { strokeStyle: "#ffffff", lineWidth: 0.07, lineCap: "round" });
  for (const [x, y, random] of glints) {
    const phase = (seconds / 3.5 + random) % 1;
    const [swell, left] = [Math.sin(Math.PI * phase), x + 0.4 * phase - 0.5];
    context.globalAlpha = 0.55 * swell * swell;
    context.beginPath();
    context.moveTo(left, y);
    context.quadraticCurveTo(left + 0.17, y + 0.14, left + 0.34, y);
    context.quadraticCurveTo(left + 0.51, y + 0.14, left + 0.68, y);
    context.stroke();
  }
  context.globalAlpha = 1;
}

export function drawSmoke(context, chimneys, seconds) {
  context.fillStyle = "#f4f1ea";
  for (const [x, y] of chimneys) {
    for (let puff = 0; puff < 4; puff++) {
      const age = (seconds / 5 + puff / 4 + chance(x, y)) % 1;
      context.globalAlpha = 0.5 * Math.min(8 * age, 1 - age);
      context.beginPath();
      disc(context, x + 1.4 * age * age + 0.1 * Math.sin(9 * age + puff), y - 2 * age, 0.16 + 0.42 * age);
      context.fill();
    }
  }
  context.globalAlpha = 1;
}

export function drawFire(context, ring, { colour, trim }, seconds) {
  const [{ x, y }, radius] = [ring, Math.min(ring.radius, 2)];
  const glow = context.createRadialGradient(x, y, 0, x, y, radius * (3.4 + 0.2 * Math.sin(9 * seconds + x)));
  glow.addColorStop(0, faded(trim, 0.5));
  glow.addColorStop(1, faded(colour, 0));
  context.fillStyle = glow;
  context.fillRect(x - 4 * radius, y - 4 * radius, 8 * radius, 8 * radius);
  for (const [style, size] of [[colour, radius], [trim, 0.55 * radius]]) {
    context.fillStyle = style;
    for (const side of [-1, 1, 0]) {
      const [atX, atY, width] = [x + 0.36 * side * size, y + 0.1 * radius, size * (side ? 0.3 : 0.45)];
      const height = size * ((side ? 1 : 1.6) + 0.22 * Math.sin(11 * seconds + 2 * side + x));
      context.beginPath();
      context.arc(atX, atY, width, 0, Math.PI);
      const tip = atX + 0.16 * size * Math.sin(7 * seconds + 3 * side);
      context.quadraticCurveTo(atX - width, atY - height / 2, tip, atY - height);
      context.quadraticCurveTo(atX + width, atY - height / 2, atX + width, atY);
      context.fill();
    }
  }
  context.beginPath();
  for (let spark = 0; spark < 4; spark++) {
    const age = (0.7 * seconds + spark / 4) % 1;
    const drift = chance(spark, Math.floor(0.7 * seconds + spark / 4)) - 0.5;
    disc(context, x + 1.6 * radius * drift * age, y - radius * (0.8 + 2 * age), 0.09 * radius * (1 - age));
  }
  context.fill();
}

/** For each door shape, paints the detail on a closed door, given the door's longest side. */
const DOORS = {
  door(context, { colour, trim }, side) {
    stripes(context, side, 0.45, colour, 0.4);
    stripes(context, side, side.length / 2, trim, 0.18);
  },
  bars: (context, { colour }, side) => stripes(context, side, 0.36, colour, 0.15),
};

function stripes(context, { x, y, dx, dy, nx, ny, length }, step, colour, width) {
  const count = Math.min(Math.max(Math.round(length / step), 1), 200);
  context.beginPath();
  for (let index = 0.5; index < count; index++) {
    const run = (length * index) / count;
    line(context, x + dx * run, y + dy * run, nx * length, ny * length);
  }
  Object.assign(context, { strokeStyle: colour, lineWidth: width, lineCap: "butt" });
  context.stroke();
}

/** Draws a door. An open door is shown only as a dashed threshold. */
export function drawDoor(context, { area, path, look }, isOpen) {
  context.save();
  if (isOpen) {
    context.setLineDash([0.22, 0.22]);
    Object.assign(context, { fillStyle: faded(look.colour, 0.18), strokeStyle: faded(look.trim, 0.6), lineWidth: 0.06 });
    context.fill(path, "evenodd");
    context.stroke(path);
  } else {
    Object.assign(context, { fillStyle: look.trim, strokeStyle: lit(look.trim, -0.6), lineWidth: 0.2 });
    context.stroke(path);
    context.fill(path, "evenodd");
    context.clip(path, "evenodd");
    const longest = sidesOf(area.rings[0], EVERYWHERE).reduce((a, b) => (b.length > a.length ? b : a));
    (DOORS[look.shape] ?? DOORS.door)(context, look, longest);
  }
  context.restore();
}
