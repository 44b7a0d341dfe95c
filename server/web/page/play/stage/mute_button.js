// The button that mutes the world's sounds. It is there only in a world that has some.

import { el, svg } from "../../common/dom.js";

const SPEAKER = "M3 9.5H7L12 5V19L7 14.5H3Z";
const [WAVES, CROSS] = ["M15.5 9Q18 12 15.5 15M18.5 6Q23.5 12 18.5 18", "M16 9L22 15M22 9L16 15"];

export class MuteButton {
  #sounds;
  #neighbour;
  #sign = svg("path", { fill: "none" });
  #node;

  constructor(sounds, neighbour) {
    [this.#sounds, this.#neighbour] = [sounds, neighbour];
    const pen = { fill: "currentColor", stroke: "currentColor", "stroke-width": 2, "stroke-linecap": "round" };
    const icon = svg("svg", { viewBox: "0 -2 24 24", width: 16, height: 16, ...pen }, svg("path", { d: SPEAKER }), this.#sign);
    this.#node = el("button", { type: "button", "aria-label": "Mute", onclick: () => this.#show(!sounds.isMuted) }, icon);
  }

  update() {
    if (this.#sounds.exist === this.#node.isConnected) return;
    if (!this.#sounds.exist) return this.#node.remove();
    this.#neighbour.before(this.#node);
    this.#show(this.#sounds.isMuted);
  }

  #show(isMuted) {
    this.#sounds.isMuted = isMuted;
    this.#node.setAttribute("aria-pressed", isMuted);
    this.#sign.setAttribute("d", isMuted ? CROSS : WAVES);
  }
}
