// The Mail window's Write section. A draft survives until it is sent.

import { el } from "../../../../common/dom.js";
import { knownPlayers, Suggestions } from "../../suggestions.js";
import { refresh } from "../../widgets.js";
import { form, labelled, textField } from "../parts/controls.js";
import { givableItems, ItemPicker, whyNothingToGive } from "../parts/item_picker.js";

export class LetterForm {
  #game;
  #hud;
  #onSent;
  #picker;
  #to = textField("To", { placeholder: "Character's name", spellcheck: "false" });
  #suggestions = new Suggestions(this.#to);
  #words = el("textarea", { "aria-label": "Letter", placeholder: "Your letter", rows: 3 });
  #attachment = el("div");
  #isAddressed = false;

  constructor(game, hud, onSent) {
    [this.#game, this.#hud, this.#onSent] = [game, hud, onSent];
    this.#picker = new ItemPicker(game);
    this.node = form(
      "form.stack",
      () => this.#send(),
      labelled("To", this.#to, this.#suggestions.node),
      [this.#words, this.#attachment, el("button.primary", "Send")],
    );
  }

  address(name) {
    [this.#to.value, this.#isAddressed] = [name, true];
  }

  update() {
    const [game, picker] = [this.#game, this.#picker];
    if (this.#isAddressed) this.#words.focus();
    this.#isAddressed = false;
    this.#suggestions.update([...this.#hud.drawer.friendNames, ...knownPlayers(game)]);
    picker.update(givableItems(game), whyNothingToGive(game));
    this.#words.required = !picker.chosen;
    this.#words.maxLength = game.modules.argument(this.#command, "words")?.max ?? 500;
    refresh(this.#attachment, game.modules.offers("mail_item") ? [picker.chosen] : null, () => [
      el("h3", "Attach an item"),
      picker.node,
      picker.chosen && el("div.card.line", picker.caption(), picker.count),
    ]);
  }

  get #command() {
    return this.#picker.chosen ? "mail_item" : "mail_send";
  }

  async #send() {
    const [game, picker, to] = [this.#game, this.#picker, this.#to.value.trim()];
    if (!game.modules.offers(this.#command)) return game.emit("refusal", "Attach an item first.");
    const words = this.#words.value.replace(/\s+/g, " ").trim(); // a text has no line breaks
    const args = { to, words, ...(picker.chosen && picker.args) };
    if (!(await game.modules.run(this.#command, args))) return;
    this.#to.value = this.#words.value = "";
    picker.clear();
    game.emit("news", { title: "Mail", text: `Your letter to ${to} is on its way.` });
    this.#onSent();
  }
}
