// The help window. It opens automatically on the first visit, until the player does something.

import { byId, el } from "../../common/dom.js";
import { heading, refresh } from "./widgets.js";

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

  constructor(game) {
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
      trade: (trade) => trade && this.#show(false),
    });
  }

  toggle() {
    this.#show(!this.isOpen);
  }

  #show(isOpen, isAutomatic = false) {
    [this.isOpen, this.#isAutomatic] = [isOpen, isAutomatic];
    const lines = matchMedia("(pointer: coarse)").matches ? BY_TOUCH : WITH_KEYS;
    refresh(byId("help"), isOpen ? lines : null, () => [
      heading("How to play", () => this.#show(false)),
      el(
        "dl",
        lines.map(([keys, meaning]) => [el("dt", el("kbd", keys)), el("dd", meaning)]),
      ),
    ]);
  }
}
