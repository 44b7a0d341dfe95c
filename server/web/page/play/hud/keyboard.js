// Keyboard bindings for movement and shortcuts.

import { isTyping } from "../../common/dom.js";
import { MODULE_WINDOWS } from "./modules/windows.js";

// Bound by physical position, so that WASD forms the same cross on any keyboard layout.
const DIRECTIONS = new Map([
  ...["KeyW", "ArrowUp"].map((code) => [code, [0, -1]]),
  ...["KeyA", "ArrowLeft"].map((code) => [code, [-1, 0]]),
  ...["KeyS", "ArrowDown"].map((code) => [code, [0, 1]]),
  ...["KeyD", "ArrowRight"].map((code) => [code, [1, 0]]),
]);
export const ZOOM_STEP = 1.25;

export function bindKeyboard(game, controller, stage, hud) {
  const held = new Set();
  const steer = () => {
    const sum = (axis) =>
      Math.sign([...held].reduce((all, code) => all + DIRECTIONS.get(code)[axis], 0));
    game.pilot.steer(sum(0), sum(1));
  };
  const releaseAll = () => {
    held.clear();
    steer();
  };
  const shortcuts = new Map(
    Object.entries({
      enter: () => hud.chat.open(),
      "/": () => hud.chat.open("/"),
      escape: () => hud.back(),
      f: () => controller.engageNearest(),
      t: () => controller.targetNextEnemy(),
      b: () => hud.drawer.toggle("Bag"),
      c: () => hud.drawer.toggle("Character"),
      x: () => hud.drawer.toggle("Actions"),
      h: () => hud.help.toggle(),
      "+": () => stage.zoom(ZOOM_STEP),
      "=": () => stage.zoom(ZOOM_STEP),
      "-": () => stage.zoom(1 / ZOOM_STEP),
    }),
  );
  for (const [title, { key }] of Object.entries(MODULE_WINDOWS)) {
    shortcuts.set(key.toLowerCase(), () => hud.drawer.toggle(title));
  }

  const actionFor = ({ code, key, shiftKey, target }) => {
    if (DIRECTIONS.has(code)) return () => held.add(code) && steer();
    if (key === "Enter" && target.matches("button, a")) return null;
    const digit = code.match(/^(?:Digit|Numpad)(\d)$/)?.[1];
    if (digit && !(shiftKey && shortcuts.has(key))) return () => hud.pick((Number(digit) + 9) % 10);
    const isLatin = /^[ -~]+$/.test(key);
    return shortcuts.get((isLatin ? key : code.replace("Key", "")).toLowerCase());
  };

  addEventListener("keydown", (event) => {
    // macOS sends no keyup for a key that is released while Command is held.
    if (event.metaKey) releaseAll();
    if (!game.me || event.ctrlKey || event.metaKey || event.altKey) return;
    if (isTyping(event)) return event.key === "Escape" && event.target.blur();
    const act = actionFor(event);
    if (act) event.preventDefault();
    if (act && !event.repeat) act();
  });
  addEventListener("keyup", (event) => held.delete(event.code) && steer());
  addEventListener("blur", releaseAll);
  document.addEventListener("visibilitychange", releaseAll);
  game.connection.on({ ended: releaseAll });
}
