// Draws portals to other zones, each as a glow on the ground labelled with its destination.

import { titleCase } from "../logic/formatting.js";
import { circle } from "./combat_effects.js";

const RINGS = 3;

export function drawPortals(camera, portals, seconds) {
  for (const { at: [x, y], radius, to } of portals) {
    const [context, pixel] = [camera.onMap(), 1 / camera.scale];
    const glow = context.createRadialGradient(x, y, 0, x, y, radius);
    glow.addColorStop(0, "#f3e8ffe0");
    glow.addColorStop(0.6, "#9d6bffb0");
    glow.addColorStop(1, "#5b2bd940");
    context.fillStyle = glow;
    circle(context, x, y, radius).fill();
    context.lineWidth = 2 * pixel;
    for (let each = 0; each < RINGS; each++) {
      const share = 1 - ((seconds / 3 + each / RINGS) % 1);
      context.strokeStyle = `rgb(255 255 255 / ${0.7 * share})`;
      circle(context, x, y, radius * share).stroke();
    }
    context.save();
    context.translate(x, y - radius);
    context.scale(pixel, pixel);
    Object.assign(context, { font: "600 14px system-ui", textAlign: "center", lineWidth: 3 });
    Object.assign(context, { strokeStyle: "#1a1030", fillStyle: "#f3e8ff" });
    context.strokeText(titleCase(to), 0, -8);
    context.fillText(titleCase(to), 0, -8);
    context.restore();
  }
}
