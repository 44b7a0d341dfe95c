// Draws a zone's map: with its own tiles if it has them, and otherwise with shapes.

import { reportFailure } from "./assets.js";
import { NIGHT } from "./colours.js";
import { Scenery } from "./scenery.js";

const PATIENCE_MS = 1500; // after this, shapes stand in for tiles that are still loading

export class MapView {
  tiles = null; // a TilemapScenery, once it has loaded
  #shapes;
  #blankUntil = 0;

  /** Takes the protocol's `map` message. */
  constructor(map) {
    this.bounds = map.bounds;
    this.#shapes = new Scenery(map);
    if (map.tilemap) this.#blankUntil = performance.now() + PATIENCE_MS;
    this.loaded = map.tilemap && this.#load(map.tilemap).catch(reportFailure);
  }

  /** Draws over the whole canvas. `doors` is `{name: isOpen}`, and `seconds` drives animation. */
  draw(camera, doors, seconds) {
    if (this.tiles) {
      this.tiles.drawBelow(camera, seconds);
      this.drawDoors(camera, doors);
    } else if (performance.now() < this.#blankUntil) {
      camera.onScreen().fillStyle = NIGHT;
      camera.context.fillRect(0, 0, camera.width, camera.height);
    } else {
      this.#shapes.draw(camera, doors, seconds);
    }
  }

  drawDoors(camera, doors) {
    this.#shapes.drawDoors(camera, doors);
  }

  picture(box, pixels, density) {
    return (this.tiles ?? this.#shapes).picture(box, pixels, density);
  }

  async #load({ url, scale }) {
    const [{ loadTilemap }, { TilemapScenery }] = await Promise.all([
      import("./tilemap/tilemap.js"),
      import("./tilemap/tilemap_scenery.js"),
    ]);
    this.tiles = new TilemapScenery(await loadTilemap(url), scale);
    this.#shapes.doors = this.#shapes.doors.filter(({ name }) => !this.tiles.doorNames.has(name));
  }
}
