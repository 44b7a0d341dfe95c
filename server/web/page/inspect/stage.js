// The map: a free camera, picking, and under --dev, spawning and dragging.

import { byId, el, isTyping, setChildren, setText } from "../common/dom.js";
import { bodyAt, drawBodies } from "../scene/bodies.js";
import { Camera } from "../scene/camera.js";
import { watchGestures } from "../scene/gestures.js";
import { Scenery } from "../scene/scenery.js";
import { Crowd } from "./crowd.js";
import { drawLabels, drawShape } from "./sketches.js";

const MARGIN = 0.2; // of the view, asked for on each side, so that a small pan needs nothing new
const CLOSE_SCALE = 16;
const PANS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export class Stage {
  camera = new Camera(byId("stage"));
  crowd = new Crowd();
  follows = false;
  frames = 0;
  #scenery = null;
  #box = null;
  #isGoing = false; // to the one picked, once its place is known
  #carried = null; // `{body, at}` while one is dragged

  constructor(inspector) {
    this.inspector = inspector;
    inspector.box = () => this.#boxToAsk();
    inspector.on("content", () => this.#takeContent());
    inspector.on("frame", () => this.#takeFrame());
    inspector.on("picked", ({ goThere }) => (this.#isGoing = this.follows = goThere));
    this.#watchHands();
    const draw = (now) => {
      requestAnimationFrame(draw);
      if (inspector.content && this.#scenery) this.#draw(now);
    };
    requestAnimationFrame(draw);
  }

  fit() {
    this.follows = false;
    this.camera.resize();
    this.camera.fit(this.#scenery.bounds);
    this.camera.minScale = this.camera.scale / 3;
  }

  #takeContent() {
    const { content, about } = this.inspector;
    const isSamePlace = String(this.#scenery?.bounds) === String(content.map.bounds);
    [this.#scenery, this.crowd] = [new Scenery(content.map), new Crowd()];
    if (!isSamePlace) this.fit();
    const options = (role) =>
      content.kinds.flatMap((kind, value) => (kind.role === role ? el("option", { value }, kind.item ?? kind.name) : []));
    const groups = [el("optgroup", { label: "Mobs" }, options("mob")), el("optgroup", { label: "Items" }, options("pile"))];
    setChildren(byId("spawn"), el("option", { value: "" }, "Spawn…"), groups);
    byId("spawn").hidden = !about.canMeddle;
    this.#arm("");
  }

  #takeFrame() {
    const { frame, content } = this.inspector;
    this.crowd.take(frame, content, performance.now());
    if (this.#isGoing && frame.mind?.at) {
      [this.camera.x, this.camera.y] = frame.mind.at;
      [this.camera.scale, this.follows] = [Math.max(this.camera.scale, CLOSE_SCALE), true];
      this.inspector.lookSoon();
    }
    this.#isGoing &&= frame.winding != null;
    const counted = (count, what) => `${count.toLocaleString("en")} ${what}${count === 1 ? "" : "s"}`;
    const census = `${counted(frame.mobs, "mob")}, ${counted(frame.players, "player")}`;
    const { side, most } = frame.density ?? {};
    setText(byId("census"), frame.density ? `${census}; zoom in to see each. Brightest: ${most} in ${side}×${side}` : census);
  }

  #boxToAsk() {
    this.camera.resize();
    const [left, top, right, bottom] = this.camera.bounds;
    const [across, down, box] = [right - left, bottom - top, this.#box];
    const holds = box && box[0] <= left && box[1] <= top && box[2] >= right && box[3] >= bottom;
    if (!holds || box[2] - box[0] > across * (1 + 3 * MARGIN)) {
      this.#box = [left - MARGIN * across, top - MARGIN * down, right + MARGIN * across, bottom + MARGIN * down];
    }
    return this.#box;
  }

  #draw(now) {
    const { camera, crowd, inspector } = this;
    const bodies = crowd.at(now);
    for (const body of bodies) body.ring = body.id === inspector.picked ? "#f2c14e" : null;
    const picked = crowd.bodies.get(inspector.picked);
    if (picked && this.follows) [camera.x, camera.y] = [picked.x, picked.y];
    if (this.#carried) [this.#carried.body.x, this.#carried.body.y] = this.#carried.at;
    const seconds = inspector.frame?.paused ? 0 : now / 1000;
    camera.resize();
    this.#scenery.draw(camera, inspector.frame?.doors ?? {}, seconds);
    // A veil, so that thin lines stand out on any ground.
    camera.onScreen().fillStyle = inspector.frame?.density ? "#0c101899" : "#0c101840";
    camera.context.fillRect(0, 0, camera.width, camera.height);
    crowd.drawDensity(camera);
    const shapes = inspector.content.overlays
      .filter(({ name }) => inspector.overlays.has(name))
      .toReversed()
      .flatMap(({ name, colour }) => inspector.sketches[name]?.shapes.map((each) => [each, colour]) ?? []);
    for (const [shape, colour] of shapes) if (!shape.labels) drawShape(camera, shape, colour);
    drawBodies(camera, bodies, seconds);
    drawLabels(camera, shapes);
    crowd.drawWords(camera, now);
    this.frames += 1;
  }

  #watchHands() {
    const { camera, inspector } = this;
    const under = (x, y) => bodyAt(camera, [...this.crowd.bodies.values()], x, y);
    const pan = (dx, dy) => {
      [camera.x, camera.y, this.follows] = [camera.x + dx / camera.scale, camera.y + dy / camera.scale, false];
    };
    watchGestures(camera.canvas, {
      zoom: (factor, x, y) => camera.zoom(factor, x, y),
      tap: (x, y) => (byId("spawn").value ? this.#spawn(x, y) : inspector.pick(under(x, y)?.id ?? null)),
      hover: (x, y) => {
        const body = under(x, y);
        camera.canvas.style.cursor = byId("spawn").value ? "crosshair" : body ? "pointer" : "grab";
        camera.canvas.title = body ? (body.name ?? body.kind.label ?? body.kind.name) : "";
      },
      grab: (x, y) => {
        const body = under(x, y);
        if (!inspector.about.canMeddle || !body || body.id !== inspector.picked) return;
        [this.#carried, this.follows] = [{ body, at: camera.toMap(x, y) }, false];
      },
      drag: (x, y, dx, dy) => (this.#carried ? (this.#carried.at = camera.toMap(x, y)) : pan(-dx, -dy)),
      drop: () => this.#putDown(),
    });
    byId("zoom-in").onclick = () => camera.zoom(1.5);
    byId("zoom-out").onclick = () => camera.zoom(1 / 1.5);
    byId("fit").onclick = () => this.fit();
    byId("spawn").onchange = ({ target }) => this.#arm(target.value);
    addEventListener("keydown", (event) => {
      if (isTyping(event) || event.ctrlKey || event.metaKey || event.altKey || !this.#scenery) return;
      if (event.key === "f") this.fit();
      else if (event.key === "Escape") byId("spawn").value ? this.#arm("") : inspector.pick(null);
      else if (PANS[event.key] && event.target.type !== "range") pan(...PANS[event.key].map((each) => 60 * each));
    });
  }

  #arm(value) {
    byId("spawn").value = value;
    byId("spawn").classList.toggle("armed", Boolean(value));
    byId("spawn").blur();
  }

  #spawn(screenX, screenY) {
    const { zone, content } = this.inspector;
    const [kind, [x, y]] = [content.kinds[byId("spawn").value], this.camera.toMap(screenX, screenY)];
    this.inspector.request("spawn", { zone, x, y, name: kind.item ?? kind.name, is_item: Boolean(kind.item) });
    this.#arm("");
  }

  async #putDown() {
    if (!this.#carried) return;
    const { body, at: [x, y] } = this.#carried;
    await this.inspector.request("move", { zone: this.inspector.zone, key: body.id, x, y });
    body.from = body.to = [x, y];
    this.#carried = null;
  }
}
