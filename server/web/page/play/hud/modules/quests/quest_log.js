// The Quests window.

import { el } from "../../../../common/dom.js";
import { buildRows, StableRows } from "../../stable_rows.js";
import { refresh } from "../../widgets.js";
import { confirmButton } from "../parts/controls.js";
import { note } from "../parts/lists.js";
import { questCard } from "./quest_card.js";

export class QuestLog {
  node = el("div");
  #game;
  #rows = new StableRows(({ name }) => name);

  constructor(game) {
    this.#game = game;
  }

  get badge() {
    return this.#game.quests.filter((quest) => quest.is_ready).length;
  }

  update() {
    const { quests, welcome, modules } = this.#game;
    const canAbandon = modules.offers("abandon_quest");
    const abandon = ({ name }) =>
      confirmButton("Abandon", "Give it up?", () => modules.run("abandon_quest", { quest: name }), {
        class: "quiet",
      });
    const rows = this.#rows.arrange(quests);
    refresh(this.node, [rows, canAbandon], () =>
      quests.length
        ? buildRows(rows, (quest) => questCard(welcome, quest, true, canAbandon && abandon(quest)))
        : note("You have no quests. Talk to anyone who has a gold ! overhead."),
    );
  }
}
