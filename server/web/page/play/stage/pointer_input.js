// Mouse and touch input on the game canvas and the minimap.

import { bodyAt } from "../../scene/bodies.js";
import { watchGestures } from "../../scene/gestures.js";
import { along, distanceBetween, minus, unit } from "../logic/vectors.js";

const SLIP_PIXELS = 16; // a drag that stays within this was meant as a tap
const STICK_PIXELS = 44;
const CURSORS = { attack: "crosshair", pick_up: "grab" };

export function bindPointer(game, controller, stage) {
  const { camera, figures } = stage;
  let drag = null;

  const entityAt = (x, y) => {
    const others = figures.all.filter((body) => body.relation !== "self" && !body.kind.projectile);
    return game.me && bodyAt(camera, others, x, y)?.entity;
  };

  const walkTo = ([x, y]) => {
    stage.sparks.ripple({ x, y }, "#ffffff", 22 / camera.scale);
    game.pilot.walkTo(x, y);
  };

  const tap = (x, y, event) => {
    if (!game.me) return;
    document.activeElement?.blur();
    const entity = entityAt(x, y);
    if (controller.aiming) controller.aimAt(camera.toMap(x, y));
    else if (!entity) walkTo(camera.toMap(x, y));
    else if (event.button === 2 || event.shiftKey) controller.engage(entity, null);
    else controller.engage(entity);
  };

  // Touch acts as a virtual joystick centred where it began. A mouse steers towards the cursor.
  const steer = (at) => {
    const isFinger = drag.event.pointerType === "touch";
    const from = isFinger ? drag.from : [camera.width / 2, camera.height / 2];
    const way = distanceBetween(at, from) > SLIP_PIXELS / 2 ? unit(minus(at, from)) : [0, 0];
    game.pilot.steer(...way);
    if (isFinger)
      stage.stick = {
        from,
        to: along(from, way, Math.min(distanceBetween(at, from), STICK_PIXELS)),
      };
  };

  watchGestures(camera.canvas, {
    tap,
    zoom: (factor) => game.me && stage.zoom(factor),
    hover(x, y) {
      const entity = entityAt(x, y);
      [figures.hoveredId, stage.pointer] = [entity?.id, [x, y]];
      camera.canvas.style.cursor = entity
        ? (CURSORS[controller.defaultActionFor(entity)] ?? "pointer")
        : "";
    },
    grab: (x, y, event) => (drag = { from: [x, y], event, isSteering: false }),
    drag(x, y) {
      drag.isSteering ||= distanceBetween([x, y], drag.from) > SLIP_PIXELS;
      if (drag.isSteering && game.me) steer([x, y]);
    },
    drop() {
      if (drag.isSteering) game.pilot.steer(0, 0);
      else tap(...drag.from, drag.event);
      stage.stick = null;
    },
  });
  camera.canvas.addEventListener("pointerleave", () => (figures.hoveredId = null));
  watchGestures(stage.minimapCanvas, { tap: (x, y) => walkTo(stage.minimap.toMap(x, y)) });
}
