// Pointer and keyboard input on the map: pan, zoom, select and, under --dev, drag an entity.

import { byId, isTyping } from "../common/dom.js";
import { bodyAt } from "../scene/bodies.js";
import { watchGestures } from "../scene/gestures.js";

const PANS = { ArrowLeft: [-60, 0], ArrowRight: [60, 0], ArrowUp: [0, -60], ArrowDown: [0, 60] };

export function bindInput(inspector, stage, spawner) {
  const { camera } = stage;
  const under = (x, y) => bodyAt(camera, [...stage.crowd.bodies.values()], x, y);

  watchGestures(camera.canvas, {
    zoom: (factor, x, y) => camera.zoom(factor, x, y),
    tap(x, y) {
      if (spawner.isArmed) spawner.spawnAt(...camera.toMap(x, y));
      else inspector.pick(under(x, y)?.id ?? null);
    },
    hover(x, y) {
      const body = under(x, y);
      camera.canvas.style.cursor = spawner.isArmed ? "crosshair" : body ? "pointer" : "grab";
      camera.canvas.title = body ? (body.name ?? body.kind.label ?? body.kind.name) : "";
    },
    grab(x, y) {
      const body = under(x, y);
      if (!inspector.about.allowsGmCommands || !body || body.id !== inspector.picked) return;
      [stage.carried, stage.follows] = [{ body, at: camera.toMap(x, y) }, false];
    },
    drag(x, y, dx, dy) {
      if (stage.carried) stage.carried.at = camera.toMap(x, y);
      else stage.pan(-dx, -dy);
    },
    async drop() {
      if (!stage.carried) return;
      const [{ body }, [x, y]] = [stage.carried, stage.carried.at];
      await inspector.request("move", { zone: inspector.zone, key: body.id, x, y });
      body.from = body.to = [x, y];
      stage.carried = null;
    },
  });
  byId("zoom-in").onclick = () => camera.zoom(1.5);
  byId("zoom-out").onclick = () => camera.zoom(1 / 1.5);
  byId("fit").onclick = () => stage.fit();
  addEventListener("keydown", (event) => {
    if (isTyping(event) || event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key === "f") stage.fit();
    else if (event.key === "Escape") spawner.isArmed ? spawner.disarm() : inspector.pick(null);
    else if (PANS[event.key] && event.target.type !== "range") stage.pan(...PANS[event.key]);
  });
}
