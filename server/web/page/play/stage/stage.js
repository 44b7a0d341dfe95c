// The game canvas: a camera that follows the player, and everything drawn in its view.

import { byId } from "../../common/dom.js";
import { drawBodies } from "../../scene/bodies.js";
import { Camera } from "../../scene/camera.js";
import { faded, GOLD, NIGHT } from "../../scene/colours.js";
import { MapView } from "../../scene/map_view.js";
import { Minimap } from "../../scene/minimap.js";
import { drawAim, drawAreas } from "./areas.js";
import { Backdrop } from "./backdrop.js";
import { FloatingText } from "./floating_text.js";
import { OF_RELATION } from "./colours.js";
import { EntityViews } from "./entity_views.js";
import { MuteButton } from "./mute_button.js";
import { Night } from "./night.js";
import { drawPortals } from "./portals.js";
import { drawQuestMarkers, markerOf } from "./quest_markers.js";
import { Sounds } from "./sounds.js";
import { circle, CombatEffects } from "./combat_effects.js";

const BODIES_ACROSS = 32; // initial zoom, in player widths across the screen's shorter side
const MIN_BODY_PIXELS = 19;
const MAX_ZOOM = 2.5; // maximum zoom, as a multiple of the initial scale
const MARGIN = 6; // map units beyond the screen's edge from which a caption may still overlap it
const MINIMAP_SECONDS = 0.1;

export class Stage {
  minimap = null;
  mapView = null;
  stick = null; // {from, to} in pixels, while a finger steers
  pointer = null; // the mouse's position, in pixels
  covered = []; // the screen rectangles that the HUD covers
  #game;
  #controller;
  #backdrop = new Backdrop();
  #night = new Night();
  #captions;
  #map = null;
  #sounds;
  #muteButton;
  #zoom = 1; // the requested zoom, which `#shownZoom` eases towards
  #shownZoom = 1;
  #seconds = 0;
  #minimapAt = 0;

  constructor(game, controller, canvas, minimapCanvas) {
    [this.#game, this.#controller, this.minimapCanvas] = [game, controller, minimapCanvas];
    this.camera = new Camera(canvas);
    this.figures = new EntityViews(game, controller);
    this.sparks = new CombatEffects(game, this.figures, this.camera);
    this.#captions = new FloatingText(game, this.figures, this.camera);
    this.#sounds = new Sounds(game, this.figures);
    this.#muteButton = new MuteButton(this.#sounds, byId("zoom-out"));
  }

  zoom(factor) {
    this.#zoom *= factor;
  }

  draw() {
    const [game, { camera }, seconds] = [this.#game, this, performance.now() / 1000];
    camera.resize();
    if (!game.replica || !(game.me || this.#map)) return this.#backdrop.draw(camera, seconds);
    if (!game.me) return; // keep the last image until the first frame arrives
    if (game.map !== this.#map) this.#applyMap(game.map);
    this.figures.update(seconds);
    this.#updateCamera(seconds);
    const bodies = this.#visibleBodies();
    this.mapView.draw(camera, game.doors, seconds);
    if (!this.mapView.tiles) this.#night.draw(camera, game.replica.zone, seconds);
    drawPortals(camera, game.map.portals ?? [], seconds);
    drawAreas(camera, game, this.figures, seconds);
    this.#drawAim();
    this.#drawGoal(seconds);
    this.#drawBodies(seconds);
    drawQuestMarkers(camera, game, bodies, seconds);
    this.sparks.draw();
    this.#drawFog();
    this.#captions.draw(bodies, this.covered);
    this.#drawStick();
    this.#sounds.update();
    this.#muteButton.update();
    if (seconds - this.#minimapAt > MINIMAP_SECONDS) this.#drawMinimap(seconds);
  }

  #applyMap(map) {
    [this.#map, this.mapView] = [map, new MapView(map)];
    this.minimap = new Minimap(this.minimapCanvas, this.mapView, map.portals);
  }

  /** On a map with tiles, night falls after the last layer, and so on the bodies too. */
  #drawBodies(seconds) {
    const [game, { camera, figures }, { tiles }] = [this.#game, this, this.mapView];
    const cover = () => {
      tiles.drawAbove(camera);
      this.#night.draw(camera, game.replica.zone, seconds);
    };
    const layers = tiles ? { props: tiles.props(camera, game.doors), cover } : {};
    drawBodies(camera, [...figures.corpses, ...figures.all], seconds, layers);
  }

  /** Centres the camera on the player. Zooming out stops at the player's view radius. */
  #updateCamera(seconds) {
    const [{ camera }, { me, welcome }] = [this, this.#game];
    const sides = [camera.width, camera.height];
    const bodyPixels = Math.max(Math.min(...sides) / BODIES_ACROSS, MIN_BODY_PIXELS);
    const least = Math.max(...sides) / 2 / welcome.view;
    const fitting = Math.max(bodyPixels / (2 * (me.kind.radius || 0.4)), least);
    const first = this.mapView.tiles?.crispScale(fitting, camera.density) ?? fitting;
    this.#zoom = Math.min(Math.max(this.#zoom, least / first), MAX_ZOOM);
    const eased = 1 - Math.exp((this.#seconds - seconds) * 14);
    this.#shownZoom += (this.#zoom - this.#shownZoom) * eased;
    if (Math.abs(this.#shownZoom / this.#zoom - 1) < 0.003) this.#shownZoom = this.#zoom;
    const { x, y } = this.figures.get(me.id);
    Object.assign(camera, { x, y, scale: first * this.#shownZoom });
    this.#seconds = seconds;
  }

  #visibleBodies() {
    const [left, top, right, bottom] = this.camera.bounds;
    const isWithin = (at, low, high) => at > low - MARGIN && at < high + MARGIN;
    return this.figures.all.filter(
      ({ x, y }) => isWithin(x, left, right) && isWithin(y, top, bottom),
    );
  }

  #drawAim() {
    const { welcome, me } = this.#game;
    const ability = welcome.abilities[this.#controller.aiming];
    if (!ability || !this.pointer) return;
    drawAim(this.camera, ability, this.figures.get(me.id), this.camera.toMap(...this.pointer));
  }

  #drawGoal(seconds) {
    const { goal } = this.#game.pilot;
    if (!goal) return;
    const [context, pixel] = [this.camera.onMap(), 1 / this.camera.scale];
    Object.assign(context, { strokeStyle: "#ffffffcc", fillStyle: GOLD, lineWidth: 2 * pixel });
    circle(context, ...goal, (9 + Math.sin(seconds * 7)) * pixel).stroke();
    circle(context, ...goal, 3 * pixel).fill();
  }

  /** Draws fog over the edge of the view, where entities appear and disappear. */
  #drawFog() {
    const { width, height, scale } = this.camera;
    const rim = this.#game.welcome.view * scale;
    if (Math.hypot(width, height) / 2 < 0.85 * rim) return;
    const [context, x, y] = [this.camera.onScreen(), width / 2, height / 2];
    const fog = context.createRadialGradient(x, y, 0.85 * rim, x, y, 1.08 * rim);
    fog.addColorStop(0, faded(NIGHT, 0));
    fog.addColorStop(1, faded(NIGHT, 0.85));
    context.fillStyle = fog;
    context.fillRect(0, 0, width, height);
  }

  #drawStick() {
    if (!this.stick) return;
    const context = this.camera.onScreen();
    context.fillStyle = faded(NIGHT, 0.27);
    circle(context, ...this.stick.from, 50).fill();
    context.fillStyle = "#ffffffaa";
    circle(context, ...this.stick.to, 22).fill();
  }

  #drawMinimap(seconds) {
    const dots = this.figures.all.map(({ x, y, relation, entity }) => {
      const marker = markerOf(this.#game, { entity });
      const size = relation === "self" ? 7 : entity.isPlayer || marker ? 5 : 2;
      return { x, y, size, colour: marker?.colour ?? OF_RELATION[relation] };
    });
    dots.sort((one, other) => one.size - other.size);
    this.minimap.draw(this.camera, dots, this.#game.doors);
    this.#minimapAt = seconds;
  }
}
