// The help window. It opens automatically on the first visit, until the player does something.

import { byId, el } from "../../common/dom.js";
import { heading, refresh } from "./widgets.js";
import { MODULE_WINDOWS } from "./modules/windows.js";

const SEEN = "teem-help-seen";
const LINGER_MS = 4000;
const WITH_KEYS = [
  ["Click", "Walk, talk, fight or pick up"],
  ["W A S D", "Steer; the arrows do too"],
  ["1 2 3", "Abilities, food and replies"],
  ["T, F", "Next foe; talk or pick up"],
  ["B, C, X", "Bag, character, actions"],
  ["Enter", "Chat"],
];
const BY_TOUCH = [
  ["Tap", "Walk, talk, fight or pick up"],
  ["Drag", "Steer, as with a stick"],
  ["Pinch", "Zoom"],
];

export class Help {
  isOpen = false;
  #isAutomatic = false;
  #game;

  constructor(game) {
    this.#game = game;
    game.on({
      welcome: () => {
        if (localStorage.getItem(SEEN)) return;
        localStorage.setItem(SEEN, "yes");
        this.#show(true, true);
      },
      sent: () => {
        if (this.#isAutomatic) setTimeout(() => this.#isAutomatic && this.#show(false), LINGER_MS);
      },
      dialogue: (page) => page && this.#show(false),
      visiting: () => this.#show(false),
      trade: (trade) => trade && this.#show(false),
    });
  }

  toggle() {
    this.#show(!this.isOpen);
  }

  #show(isOpen, isAutomatic = false) {
    [this.isOpen, this.#isAutomatic] = [isOpen, isAutomatic];
    const lines = isOpen ? this.#lines() : null;
    refresh(byId("help"), lines, () => [
      heading("How to play", () => this.#show(false)),
      el(
        "dl",
        lines.map(([keys, meaning]) => [el("dt", el("kbd", keys)), el("dd", meaning)]),
      ),
    ]);
  }

  #lines() {
    if (matchMedia("(pointer: coarse)").matches) return BY_TOUCH;
    if (this.#isAutomatic) return WITH_KEYS; // short, so that it hides little of the world
    const windows = Object.entries(MODULE_WINDOWS).filter(([, { module }]) =>
      this.#game.modules.has(module),
    );
    const rows = [windows.slice(0, 4), windows.slice(4)].filter((row) => row.length);
    const line = (row) => [
      row.map(([, { key }]) => key).join(", "),
      row.map(([title], index) => (index ? title.toLowerCase() : title)).join(", "),
    ];
    return [...WITH_KEYS, ...rows.map(line)];
  }
}
