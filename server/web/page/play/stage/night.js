// Darkens the stage while the zone's variable `is_night` is true. The middle stays lighter.

import { faded } from "../../scene/colours.js";

const SHADE = "#0c1440";
const [NEAR_OPACITY, FAR_OPACITY] = [0.16, 0.5];
const DUSK_SECONDS = 6;

export class Night {
  #depth = null; // from 0 by day to 1 at night
  #seconds = 0;

  draw(camera, zone, seconds) {
    const goal = zone.vars.get("is_night") === true ? 1 : 0;
    const [depth, step] = [this.#depth ?? goal, (seconds - this.#seconds) / DUSK_SECONDS];
    this.#depth = depth + Math.min(Math.max(goal - depth, -step), step);
    this.#seconds = seconds;
    if (!this.#depth) return;
    const [context, x, y] = [camera.onScreen(), camera.width / 2, camera.height / 2];
    const shade = context.createRadialGradient(x, y, 0, x, y, Math.min(x, y));
    shade.addColorStop(0.2, faded(SHADE, NEAR_OPACITY * this.#depth));
    shade.addColorStop(1, faded(SHADE, FAR_OPACITY * this.#depth));
    context.fillStyle = shade;
    context.fillRect(0, 0, camera.width, camera.height);
  }
}
