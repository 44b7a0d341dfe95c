// The whole zone in a corner, with a dot for each body and a frame round what the camera shows.

import { Camera } from "./camera.js";

export class Minimap {
  /** CSS gives the canvas its width, and the map gives it its shape. */
  constructor(canvas, scenery) {
    this.camera = new Camera(canvas);
    this.scenery = scenery;
  }

  /** Each dot is `{x, y, colour, size}`, with its size in pixels. */
  draw(camera, dots, doors) {
    this.camera.resize();
    this.camera.fit(this.scenery.bounds);
    this.scenery.draw(this.camera, doors, 0);
  }

  /** The map's point under a point of the canvas. */
  toMap(x, y) {
    return this.camera.toMap(x, y);
  }
}
