// The quests that a mob offers or awaits, as a `quest_giver` message gives them.

import { el } from "../../../../common/dom.js";
import { buildRows, StableRows } from "../../stable_rows.js";
import { refresh } from "../../widgets.js";
import { actionButton } from "../parts/controls.js";
import { questCard } from "./quest_card.js";

const KEYS = 9;

export class QuestOffers {
  node = el("div");
  #game;
  #askAgain;
  #offers = [];
  #awaits = [];
  #buttons = []; // by row
  #rows = new StableRows(({ quest }) => quest.name);

  /** `askAgain` talks to the mob again, which may have more to offer. */
  constructor(game, askAgain) {
    [this.#game, this.#askAgain] = [game, askAgain];
  }

  get isEmpty() {
    return !this.#offers.length && !this.#awaited.length;
  }

  set({ offers, awaits }) {
    [this.#offers, this.#awaits] = [offers, awaits];
  }

  /** Drops the offer of a quest that the player has taken. */
  onTaken(name) {
    this.#offers = this.#offers.filter((quest) => quest.name !== name);
  }

  /** Handles a number key, and returns whether a row has that number. */
  pick(index) {
    if (!this.#buttons[index]?.closest(".gone")) this.#buttons[index]?.click();
    return index < this.#buttons.length;
  }

  /** `hasKeys` is false while a dialogue uses the number keys. */
  update(hasKeys) {
    const { welcome } = this.#game;
    const row = (label, command) => (quest) => ({ quest, label, command });
    const rows = this.#rows.arrange([
      ...this.#awaited.filter((each) => each.is_ready).map(row("Complete", "finish_quest")),
      ...this.#offers.map(row("Accept", "take_quest")),
      ...this.#awaited.filter((each) => !each.is_ready).map(row("In progress", null)),
    ]);
    refresh(this.node, [rows, hasKeys], () => {
      this.#buttons = [];
      return buildRows(rows, ({ quest, label, command }, index) => {
        const key = hasKeys && index < KEYS && String(index + 1);
        const control = command ? this.#button(label, command, quest, key) : el("span.dim", label);
        if (key && command && control) this.#buttons[index] = control;
        return questCard(welcome, quest, command !== "take_quest", control);
      });
    });
  }

  get #awaited() {
    return this.#game.quests.filter(({ name }) => this.#awaits.includes(name));
  }

  #button(label, command, quest, key) {
    const { modules } = this.#game;
    if (!modules.offers(command)) return null;
    const act = async () => {
      if (!(await modules.run(command, { quest: quest.name }))) return;
      const isMetAlready = quest.steps.every(({ done, needed }) => done >= needed);
      if (command === "finish_quest" || isMetAlready) this.#askAgain();
    };
    return actionButton([key && el("kbd", key), label], act, {
      class: "primary",
      "aria-label": label,
      "aria-keyshortcuts": key,
    });
  }
}
