// The keyboard.

import { isTyping } from "../../common/dom.js";

// By their place, so that they form the same cross on any layout.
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
  const letGo = () => {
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

  const meaningOf = ({ code, key, shiftKey, target }) => {
    if (DIRECTIONS.has(code)) return () => held.add(code) && steer();
    if (key === "Enter" && target.matches("button, a")) return null;
    const digit = code.match(/^(?:Digit|Numpad)(\d)$/)?.[1];
    if (digit && !(shiftKey && shortcuts.has(key))) return () => hud.pick((Number(digit) + 9) % 10);
    const isLatin = /^[ -~]+$/.test(key);
    return shortcuts.get((isLatin ? key : code.replace("Key", "")).toLowerCase());
  };

  addEventListener("keydown", (event) => {
    // macOS tells of no key that is let go while Command is down.
    if (event.metaKey) letGo();
    if (!game.me || event.ctrlKey || event.metaKey || event.altKey) return;
    if (isTyping(event)) return event.key === "Escape" && event.target.blur();
    const act = meaningOf(event);
    if (act) event.preventDefault();
    if (act && !event.repeat) act();
  });
  addEventListener("keyup", (event) => held.delete(event.code) && steer());
  addEventListener("blur", letGo);
  document.addEventListener("visibilitychange", letGo);
  game.connection.on({ ended: letGo });
}
