// The minimap: the whole zone, with its portals, a dot for each body, and a frame round the camera's view.

import { Camera } from "./camera.js";
import { NIGHT } from "./colours.js";

const MAX_ASPECT = 4;
const PORTAL_PIXELS = 5;
const [PORTAL, PORTAL_RIM] = ["#9d6bff", "#f3e8ff"];

export class Minimap {
  #picture = null;

  /** CSS sets the canvas's width, and the map sets its aspect ratio. */
  constructor(canvas, scenery, portals = []) {
    this.camera = new Camera(canvas);
    this.scenery = scenery;
    this.portals = portals;
    const [left, top, right, bottom] = scenery.bounds;
    canvas.style.aspectRatio = Math.min(Math.max((right - left) / (bottom - top), 0.75), MAX_ASPECT);
  }

  /** Each dot is `{x, y, colour, size}`, with its size in pixels. */
  draw(camera, dots, doors) {
    const own = this.camera;
    if (!own.canvas.clientWidth) return;
    own.resize();
    own.fit(this.scenery.bounds);
    const key = `${own.canvas.width} ${own.canvas.height} ${Boolean(this.scenery.tiles)}`;
    if (this.#picture?.key !== key) {
      this.#picture = { key, ...this.scenery.picture(own.bounds, own.scale * own.density, own.density) };
    }
    own.onScreen().drawImage(this.#picture.canvas, 0, 0, own.width, own.height);
    this.scenery.drawDoors(own, doors);
    const context = own.onScreen();
    for (const { at } of this.portals) drawPortal(context, ...own.toScreen(...at));
    for (const { x, y, colour, size } of dots) {
      const [atX, atY] = own.toScreen(x, y);
      context.fillStyle = colour;
      if (size < 4) {
        context.fillRect(atX - size / 2, atY - size / 2, size, size);
        continue;
      }
      context.beginPath();
      context.arc(atX, atY, size / 2, 0, 2 * Math.PI);
      Object.assign(context, { strokeStyle: NIGHT, lineWidth: 2 }).stroke();
      context.fill();
    }
    const [left, top, right, bottom] = camera.bounds;
    Object.assign(context, { strokeStyle: "#ffffffcc", lineWidth: 1 });
    context.strokeRect(...own.toScreen(left, top), (right - left) * own.scale, (bottom - top) * own.scale);
  }

  /** Converts a point on the canvas to a map position. */
  toMap(x, y) {
    return this.camera.toMap(x, y);
  }
}

/** Draws a diamond, which no body's dot can be mistaken for. */
function drawPortal(context, x, y) {
  context.beginPath();
  for (const [across, down] of [[0, -1], [1, 0], [0, 1], [-1, 0]]) context.lineTo(x + across * PORTAL_PIXELS, y + down * PORTAL_PIXELS);
  context.closePath();
  Object.assign(context, { strokeStyle: NIGHT, lineWidth: 4 }).stroke();
  Object.assign(context, { strokeStyle: PORTAL_RIM, lineWidth: 2, fillStyle: PORTAL }).stroke();
  context.fill();
}
