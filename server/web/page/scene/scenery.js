// Draws the map itself: the ground, terrain, obstacles and doors.

import { Area, grown, outlineOf, overlap } from "./areas.js";
import { Brush, disc } from "./brush.js";
import { faded, lit, NIGHT } from "./colours.js";
import { MAX_CROWN } from "./foliage.js";
import { drawDoor, drawFire, drawGlints, drawSmoke } from "./animated_scenery.js";
import { pathOf } from "./paths.js";
import { OBSTACLES } from "./obstacles.js";
import { SURFACES } from "./surfaces.js";
import { show, TileCache } from "./tile_cache.js";

const OVERVIEW_PIXELS = 768;
const DUSK_UNITS = 14; // width of the fade to darkness beyond the map's edge
const MOTION_FROM_SCALE = 9;

export class Scenery {
  #tiles = new WeakMap(); // by camera
  #overview = null;

  /** Takes the protocol's `map` message. */
  constructor(map) {
    const patchOf = ({ look, area }) => ({ look, area: new Area(area) });
    this.bounds = map.bounds;
    const ground = { look: map.look.ground, area: new Area([], true) };
    this.surfaces = [ground, ...[...(map.scenery ?? []), ...(map.terrain ?? [])].map(patchOf)];
    this.solids = solidsOf(map)
      .map((patch) => ({ ...patch, ...(OBSTACLES[patch.look.shape] ?? OBSTACLES.rock) }))
      .sort((a, b) => a.height - b.height);
    this.fires = this.surfaces.filter(({ look }) => look.shape === "fire");
    this.doors = Object.entries(map.doors ?? {}).map(([name, door]) => ({ name, path: pathOf(door.area), ...patchOf(door) }));
  }

  /** Draws over the whole canvas. `doors` is `{name: isOpen}`, and `seconds` drives animation. */
  draw(camera, doors, seconds) {
    if (!this.#tiles.has(camera)) this.#tiles.set(camera, new TileCache(this.picture.bind(this), this.#backdrop.bind(this)));
    const tiles = this.#tiles.get(camera).draw(camera);
    const context = camera.onMap();
    context.save();
    for (const { glints, chimneys } of camera.scale < MOTION_FROM_SCALE ? [] : tiles) {
      drawGlints(context, glints, seconds);
      drawSmoke(context, chimneys, seconds);
    }
    for (const { look, area } of this.fires) {
      const seen = area.ringsNear(grown(camera.bounds, 8)).filter((ring) => !ring.isHole && ring.radius * camera.scale > 1);
      for (const ring of seen) drawFire(context, ring, look, seconds);
    }
    context.restore();
    this.drawDoors(camera, doors);
  }

  drawDoors(camera, doors) {
    const [context, view] = [camera.onMap(), camera.bounds];
    for (const door of this.doors) if (overlap(door.area.box, view)) drawDoor(context, door, doors?.[door.name]);
  }

  /** Paints a box of the map on a new canvas, at `pixels` canvas pixels per map unit. */
  picture(box, pixels, density) {
    const [width, height] = [box[2] - box[0], box[3] - box[1]].map((each) => Math.max(Math.round(each * pixels), 1));
    const canvas = Object.assign(document.createElement("canvas"), { width, height });
    const context = canvas.getContext("2d", { alpha: false });
    context.setTransform(pixels, 0, 0, pixels, -box[0] * pixels, -box[1] * pixels);
    Object.assign(context, { lineJoin: "round", lineCap: "round" });
    const tile = { context, box, scale: pixels / density, glints: [], chimneys: [] };
    if (overlap(box, grown(this.bounds, DUSK_UNITS))) this.#paint(tile);
    paintDusk(tile, this.bounds);
    const isOwn = ([x, y]) => overlap([x, y, x, y], box) && overlap([x, y, x, y], this.bounds);
    return { canvas, box, glints: tile.glints.filter(isOwn), chimneys: tile.chimneys.filter(isOwn) };
  }

  #paint(tile) {
    const brushed = (patches) => patches.map((patch) => [new Brush(tile, patch.area), patch]).filter(([brush]) => !brush.isEmpty);
    const solids = brushed(this.solids);
    brushed(this.surfaces).forEach(([brush, { look }], index) => {
      if (!index) brush.fill(lit(look.trim, -0.5)); // for a ground such as flowers, which leaves gaps
      (SURFACES[look.shape] ?? SURFACES.dirt)(brush, look);
      if (!index) for (const [bank, patch] of solids) if (!patch.height) paintBank(bank, patch.look);
    });
    for (const [brush, { look, height, paint }] of solids) {
      if (height && brush.shows(2)) brush.shadow(height);
      paint(brush, look);
    }
  }

  #backdrop(camera) {
    const [left, top, right, bottom] = this.bounds;
    this.#overview ??= this.picture(this.bounds, OVERVIEW_PIXELS / Math.max(right - left, bottom - top), 1);
    camera.onScreen().fillStyle = NIGHT;
    camera.context.fillRect(0, 0, camera.width, camera.height);
    show(camera, [this.#overview]);
  }
}

/** Returns the map's obstacles, counting everything beyond the map's edge as one. */
function solidsOf(map) {
  const { obstacles, circles } = map.look;
  if (map.obstacles) {
    const beyond = { look: obstacles, area: new Area([[outlineOf(map.bounds)]], true) };
    return [...map.obstacles.map(({ look, area }) => ({ look, area: new Area(area) })), beyond];
  }
  const area = new Area(map.ground, true);
  if (!circles) return [{ look: obstacles, area }];
  const isRound = (ring) => ring.isCircle && !ring.isHole && ring.radius < MAX_CROWN;
  const round = new Area(area.rings.filter(isRound).map((ring) => [ring.points]));
  area.rings = area.rings.filter((ring) => !isRound(ring));
  return [{ look: obstacles, area }, { look: circles, area: round }];
}

function paintBank(brush, { trim }) {
  brush.outline(faded(trim, 0.3), 1.9);
  brush.marks(brush.along(0.9, 0), trim, (path, x, y, random) => disc(path, x, y, 0.5 + 0.3 * random));
  brush.outline(trim, 1);
}

function paintDusk({ context, box, scale }, bounds) {
  const [left, top, right, bottom] = grown(box, 1 / scale);
  bounds.forEach((edge, side) => {
    const [sign, isUpright] = [side < 2 ? -1 : 1, side % 2 === 0];
    const [far, end] = [[left, top, right, bottom][side], edge + sign * DUSK_UNITS];
    if (sign * (far - edge) <= 0) return;
    context.fillStyle = isUpright ? context.createLinearGradient(edge, 0, end, 0) : context.createLinearGradient(0, edge, 0, end);
    context.fillStyle.addColorStop(0, faded(NIGHT, 0.1));
    context.fillStyle.addColorStop(1, NIGHT);
    if (isUpright) context.fillRect(edge, top, far - edge, bottom - top);
    else context.fillRect(left, edge, right - left, far - edge);
  });
}
