// A container above the player's bag, with a form that moves items between them.

import { el } from "../../../../common/dom.js";
import { containerItems } from "../../items.js";
import { refresh } from "../../widgets.js";
import { form } from "../parts/controls.js";
import { ItemPicker } from "../parts/item_picker.js";

export class Storage {
  node = el("div.storage");
  #game;
  #terms;
  #stored;
  #carried;
  #mover = el("div.mover");

  /** `terms` has the container's `title`, the commands `deposit` and `withdraw`, and `run`. */
  constructor(game, terms) {
    [this.#game, this.#terms] = [game, terms];
    this.#stored = new ItemPicker(game, () => this.#picked(this.#stored, this.#carried));
    this.#carried = new ItemPicker(game, () => this.#picked(this.#carried, this.#stored));
    const part = (title, picker) =>
      el("div", { role: "group", "aria-label": title }, el("h3", title), picker.node);
    this.node.append(part(terms.title, this.#stored), part("Bag", this.#carried), this.#mover);
  }

  /** `whyLocked` says why the player may not withdraw, if that is so. */
  update(container, carried, whyNoneCarried, whyLocked = null) {
    this.#stored.update(containerItems(container), "Empty.");
    this.#carried.update(carried, whyNoneCarried);
    const [stored, held] = [this.#stored.chosen, this.#carried.chosen];
    const { deposit, withdraw } = this.#terms;
    const isOffered = this.#game.modules.offers(stored ? withdraw : deposit);
    refresh(this.#mover, [stored, held, whyLocked, isOffered], () => {
      if (!stored && !held) return el("p.dim", "Pick an item to move it.");
      if (!isOffered) return el("p.dim", "That cannot be moved from here.");
      if (held) return this.#form(this.#carried, "Deposit", deposit, {});
      if (whyLocked) return el("p.dim", whyLocked);
      const which = { what: stored.item, single: stored.id ?? 0 };
      return this.#form(this.#stored, "Withdraw", withdraw, which);
    });
  }

  #picked(picker, other) {
    other.clear();
    picker.count.value = picker.chosen?.count ?? 1;
  }

  #form(picker, label, command, which) {
    const move = async () => {
      if (await this.#terms.run(command, { ...picker.args, ...which })) picker.clear();
    };
    return form("form.line", move, picker.caption(), picker.count, el("button.primary", label));
  }
}
