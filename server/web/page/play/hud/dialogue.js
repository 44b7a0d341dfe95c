// The window for a dialogue with a mob. Shops are dialogues too.

import { byId, el } from "../../common/dom.js";
import { nameOf } from "../logic/formatting.js";
import { button, heading, icon, refresh } from "./widgets.js";

export class Dialogue {
  #game;
  #shown = null; // keys choose from the page on screen, even if a newer one has arrived

  constructor(game) {
    this.#game = game;
  }

  pick(choice) {
    const page = this.#shown;
    if (choice < page?.choices.length) this.#game.order("choose", { turn: page.turn, choice });
    else if (page && choice === 0) this.#game.order("end_talk");
  }

  update() {
    const page = (this.#shown = this.#game.dialogue);
    refresh(byId("dialogue"), page, () => {
      const speaker = this.#game.replica.find(page.speaker);
      const title = heading(speaker ? nameOf(speaker) : "Someone", () =>
        this.#game.order("end_talk"),
      );
      if (speaker) title.prepend(icon(speaker.kind, 36));
      const choices = (page.choices.length ? page.choices : ["Goodbye."]).map((text, index) =>
        button([el("kbd", index < 10 && String((index + 1) % 10)), text], () => this.pick(index)),
      );
      return [title, el("p.speech", page.text), el("div.choices", choices)];
    });
  }
}
