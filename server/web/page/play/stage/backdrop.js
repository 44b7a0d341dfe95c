// The generated forest clearing behind the login screen, shown before any map has arrived.

import { Scenery } from "../../scene/scenery.js";

const SIDE = 120;
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));
const GRASS = { shape: "grass", colour: "#7db254", trim: "#f7f2d8" };
const FLOWERS = { shape: "flowers", colour: "#f58fb0", trim: "#fff6dc" };
const TREE = { shape: "tree", colour: "#3f8a42", trim: "#8cc65a" };

export class Backdrop {
  #scenery = new Scenery(clearing());

  draw(camera, seconds) {
    const drift = matchMedia("(prefers-reduced-motion)").matches ? 0 : seconds / 30;
    camera.scale = Math.max(camera.width, camera.height, 900) / 52;
    [camera.x, camera.y] = [SIDE / 2 + 4 * Math.sin(drift), SIDE / 2 + 3 * Math.cos(drift)];
    this.#scenery.draw(camera, {}, seconds);
  }
}

/** Builds the map. Trees and flowers lie on a sunflower spiral, so that none touches another. */
function clearing() {
  const patches = Array.from({ length: 70 }, (_, index) => {
    const [out, angle] = [4.2 * Math.sqrt(index + 6), index * GOLDEN_ANGLE];
    const [x, y] = [SIDE / 2 + out * Math.cos(angle), SIDE / 2 + out * Math.sin(angle)];
    const isTree = index % 5 > 1;
    const radius = (isTree ? 1.3 : 2.6) + ((index * 7) % 10) / 9;
    return { look: isTree ? TREE : FLOWERS, area: [[ring(x, y, radius)]] };
  });
  const areaOf = (look) =>
    patches.filter((each) => each.look === look).flatMap((each) => each.area);
  return {
    bounds: [0, 0, SIDE, SIDE],
    look: { ground: GRASS, obstacles: TREE },
    obstacles: [{ look: TREE, area: areaOf(TREE) }],
    scenery: [{ look: FLOWERS, area: areaOf(FLOWERS) }],
  };
}

function ring(x, y, radius) {
  return Array.from({ length: 20 }, (_, index) => [
    x + radius * Math.cos((index * Math.PI) / 10),
    y + radius * Math.sin((index * Math.PI) / 10),
  ]);
}
