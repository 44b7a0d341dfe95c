// All that stands still: the ground, terrain, obstacles and doors.

import { pathOf } from "./paths.js";

export class Scenery {
  /** Of the protocol's `map` message. */
  constructor(map) {
    this.bounds = map.bounds;
    this.ground = pathOf(map.ground);
    this.doors = Object.entries(map.doors ?? {}).map(([name, door]) => [name, pathOf(door.area)]);
  }

  /** Covers the whole canvas. `doors` is `{name: is open}`, and `seconds` is any rising clock. */
  draw(camera, doors, seconds) {
    camera.onScreen().fillStyle = "#30343a";
    camera.context.fillRect(0, 0, camera.width, camera.height);
    const context = camera.onMap();
    context.fillStyle = "#5d8f4e";
    context.fill(this.ground, "evenodd");
    context.fillStyle = "#8a5a2b";
    for (const [name, path] of this.doors) if (!doors[name]) context.fill(path, "evenodd");
  }
}
