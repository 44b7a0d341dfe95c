// Behind the join screen, where no map has come yet: a made-up clearing.

import { Scenery } from "../../scene/scenery.js";

const SIDE = 120;
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));

export class Backdrop {
  #scenery = new Scenery(clearing());

  draw(camera, seconds) {
    const drift = matchMedia("(prefers-reduced-motion)").matches ? 0 : seconds / 30;
    camera.scale = Math.max(camera.width, camera.height, 900) / 52;
    [camera.x, camera.y] = [SIDE / 2 + 4 * Math.sin(drift), SIDE / 2 + 3 * Math.cos(drift)];
    this.#scenery.draw(camera, {}, seconds);
  }
}

/** Its trees are set as a sunflower's seeds are, so that none touches another. */
function clearing() {
  const trees = Array.from({ length: 70 }, (_, index) => {
    const [out, angle] = [4.2 * Math.sqrt(index + 8), index * GOLDEN_ANGLE];
    const [x, y] = [SIDE / 2 + out * Math.cos(angle), SIDE / 2 + out * Math.sin(angle)];
    return ring(x, y, 1.3 + ((index * 7) % 10) / 9);
  });
  const outline = [
    [0, 0],
    [0, SIDE],
    [SIDE, SIDE],
    [SIDE, 0],
  ];
  return { bounds: [0, 0, SIDE, SIDE], ground: [[outline, ...trees]] };
}

function ring(x, y, radius) {
  return Array.from({ length: 20 }, (_, index) => [
    x + radius * Math.cos((index * Math.PI) / 10),
    y + radius * Math.sin((index * Math.PI) / 10),
  ]);
}
