// The quests that a mob offers or awaits, as a `quest_giver` message gives them.

import { el } from "../../../../common/dom.js";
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
  #buttons = [];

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

  /** Handles a number key, and returns whether a button has that number. */
  pick(index) {
    this.#buttons[index]?.click();
    return index < this.#buttons.length;
  }

  /** `hasKeys` is false while a dialogue uses the number keys. */
  update(hasKeys) {
    const { welcome } = this.#game;
    const [awaited, offers] = [this.#awaited, this.#offers];
    refresh(this.node, [awaited, offers, hasKeys], () => {
      this.#buttons = [];
      const card = (isTaken, label, command) => (quest) =>
        questCard(welcome, quest, isTaken, this.#button(label, command, quest, hasKeys));
      const unfinished = (quest) => questCard(welcome, quest, true, el("span.dim", "In progress"));
      return [
        awaited.filter((quest) => quest.is_ready).map(card(true, "Complete", "finish_quest")),
        offers.map(card(false, "Accept", "take_quest")),
        awaited.filter((quest) => !quest.is_ready).map(unfinished),
      ];
    });
  }

  get #awaited() {
    return this.#game.quests.filter(({ name }) => this.#awaits.includes(name));
  }

  #button(label, command, quest, hasKeys) {
    const { modules } = this.#game;
    if (!modules.offers(command)) return null;
    const act = async () => {
      if (!(await modules.run(command, { quest: quest.name }))) return;
      const isMetAlready = quest.steps.every(({ done, needed }) => done >= needed);
      if (command === "finish_quest" || isMetAlready) this.#askAgain();
    };
    const key = hasKeys && this.#buttons.length < KEYS && String(this.#buttons.length + 1);
    const node = actionButton([key && el("kbd", key), label], act, {
      class: "primary",
      "aria-label": label,
      "aria-keyshortcuts": key,
    });
    if (key) this.#buttons.push(node);
    return node;
  }
}
