// The inspector's map view, drawn with a free camera.

import { byId } from "../common/dom.js";
import { drawBodies } from "../scene/bodies.js";
import { Camera } from "../scene/camera.js";
import { GOLD } from "../scene/colours.js";
import { MapView } from "../scene/map_view.js";
import { EntityLayer } from "./entity_layer.js";
import { drawLabels, drawShape } from "./overlay_shapes.js";

const MARGIN = 0.2; // extra share of the view requested on each side, to cover small pans
const CLOSE_SCALE = 16;
const ABOVE_OPACITY = 0.6; // a designer must be able to see what is under a roof

export class Stage {
  camera = new Camera(byId("stage"));
  crowd = new EntityLayer();
  follows = false;
  carried = null; // `{body, at}` while a body is being dragged
  frames = 0;
  mapView = null;
  #box = null;
  #shouldJump = false; // whether to jump to the selection once its position is known

  constructor(inspector) {
    this.inspector = inspector;
    inspector.box = () => this.#queryBox();
    inspector.on({
      content: () => this.#applyContent(),
      frame: () => this.#applyFrame(),
      picked: ({ goThere }) => (this.#shouldJump = this.follows = goThere),
    });
    const draw = (now) => {
      requestAnimationFrame(draw);
      if (inspector.content && this.mapView) this.#draw(now);
    };
    requestAnimationFrame(draw);
  }

  fit() {
    if (!this.mapView) return;
    this.follows = false;
    this.camera.resize();
    this.camera.fit(this.mapView.bounds);
    this.camera.minScale = this.camera.scale / 3;
  }

  /** Moves the camera by a distance in pixels, and stops following the selection. */
  pan(dx, dy) {
    this.camera.x += dx / this.camera.scale;
    this.camera.y += dy / this.camera.scale;
    this.follows = false;
  }

  #applyContent() {
    const { map } = this.inspector.content;
    const isSamePlace = String(this.mapView?.bounds) === String(map.bounds);
    [this.mapView, this.crowd] = [new MapView(map), new EntityLayer()];
    if (!isSamePlace) this.fit();
  }

  #applyFrame() {
    const { frame, content } = this.inspector;
    this.crowd.take(frame, content, performance.now());
    this.camera.leastBodyPixels = minBodyPixels(this.crowd.bodies.size);
    if (this.#shouldJump && frame.brain_state?.at) {
      [this.camera.x, this.camera.y] = frame.brain_state.at;
      [this.camera.scale, this.follows] = [Math.max(this.camera.scale, CLOSE_SCALE), true];
      this.inspector.lookSoon();
    }
    this.#shouldJump &&= frame.winding != null;
  }

  #queryBox() {
    this.camera.resize();
    const [left, top, right, bottom] = this.camera.bounds;
    const [across, down, box] = [right - left, bottom - top, this.#box];
    const covers = box && box[0] <= left && box[1] <= top && box[2] >= right && box[3] >= bottom;
    if (!covers || box[2] - box[0] > across * (1 + 3 * MARGIN)) {
      this.#box = [
        left - MARGIN * across,
        top - MARGIN * down,
        right + MARGIN * across,
        bottom + MARGIN * down,
      ];
    }
    return this.#box;
  }

  #draw(now) {
    const { camera, crowd, inspector } = this;
    const bodies = crowd.at(now);
    for (const body of bodies) body.ring = body.id === inspector.picked ? GOLD : null;
    const picked = crowd.bodies.get(inspector.picked);
    if (picked && this.follows) [camera.x, camera.y] = [picked.x, picked.y];
    if (this.carried) [this.carried.body.x, this.carried.body.y] = this.carried.at;
    const seconds = inspector.frame?.paused ? 0 : now / 1000;
    camera.resize();
    this.mapView.draw(camera, inspector.frame?.doors ?? {}, seconds);
    // Dim the map, so that thin lines stand out on any ground.
    camera.onScreen().fillStyle = inspector.frame?.density ? "#0c101899" : "#0c101840";
    camera.context.fillRect(0, 0, camera.width, camera.height);
    crowd.drawDensity(camera);
    const shapes = inspector.content.overlays
      .filter(({ name }) => inspector.overlays.has(name))
      .toReversed()
      .flatMap(
        ({ name, colour }) => inspector.drawings[name]?.shapes.map((each) => [each, colour]) ?? [],
      );
    for (const [shape, colour] of shapes) if (!shape.labels) drawShape(camera, shape, colour);
    drawBodies(camera, bodies, seconds, this.#tileLayers());
    drawLabels(camera, shapes);
    crowd.drawWords(camera, now);
    this.frames += 1;
  }

  #tileLayers() {
    const [{ camera, inspector }, { tiles }] = [this, this.mapView];
    const cover = () => {
      camera.context.globalAlpha = ABOVE_OPACITY;
      tiles.drawAbove(camera);
      camera.context.globalAlpha = 1;
    };
    return tiles ? { props: tiles.props(camera, inspector.frame?.doors), cover } : {};
  }
}

/**
 * Returns the minimum body radius in pixels. Up to 100 bodies are drawn as figures that stand out
 * from the ground; more than 400 may shrink to dots.
 */
function minBodyPixels(count) {
  return Math.min(Math.max(90 / Math.sqrt(count), 3), 9);
}
