// The next steps of the player's quests, under the player's frame.

import { byId, el } from "../../../../common/dom.js";
import { questTitle } from "../../../logic/formatting.js";
import { button, refresh } from "../../widgets.js";
import { readyLine, stepLine } from "./quest_card.js";

const MAX_TRACKED = 4;

export class QuestTracker {
  #game;
  #hud;

  constructor(game, hud) {
    [this.#game, this.#hud] = [game, hud];
  }

  update() {
    const { quests } = this.#game;
    refresh(byId("tracker"), quests.length ? quests : null, () => {
      const readyFirst = [...quests].sort((one, other) => other.is_ready - one.is_ready);
      const parts = [
        readyFirst.slice(0, MAX_TRACKED).map((quest) => this.#entry(quest)),
        quests.length > MAX_TRACKED && el("small.dim", `and ${quests.length - MAX_TRACKED} more`),
      ];
      return button(parts, () => this.#hud.drawer.toggle("Quests"), { title: "Quests (L)" });
    });
  }

  #entry(quest) {
    // A collected item that has gone again leaves its step closed, but short.
    const open = quest.steps.filter((step) => step.is_open);
    const due = open.length ? open : quest.steps.filter(({ done, needed }) => done < needed);
    const lines = quest.is_ready
      ? readyLine(this.#game.welcome, quest)
      : due.map((step) => stepLine({ ...step, is_open: true }));
    return el("span.tracked", el("strong", questTitle(quest)), lines);
  }
}
