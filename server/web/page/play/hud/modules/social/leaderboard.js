// The Leaders window.

import { el } from "../../../../common/dom.js";
import { shown, titleCase } from "../../../logic/formatting.js";
import { Listing } from "../../../logic/modules/listing.js";
import { signUpOffer } from "../../sign_up_offer.js";
import { refresh } from "../../widgets.js";
import { lineForm, textField } from "../parts/controls.js";
import { listRow, note, pager, pending } from "../parts/lists.js";

export class Leaderboard {
  lists = ["leaderboard"];
  #game;
  #hud;
  #listing;
  #places = el("div");

  constructor(game, hud) {
    [this.#game, this.#hud] = [game, hud];
    this.#listing = new Listing(game, "leaderboard");
    const name = textField("Another board's name", { required: false, maxlength: 64 });
    const show = (board) => {
      this.look("leaderboard", { board });
      return true;
    };
    this.node = el("div.stack", this.#places, lineForm(name, "Show", show));
  }

  open() {
    this.#listing.invalidate();
  }

  look(command, args) {
    this.#listing.look(command, args);
  }

  update() {
    const [listing, { account }] = [this.#listing, this.#game.welcome];
    listing.update();
    const page = listing.answer && (listing.answer.leaderboard ?? {});
    const facts = [page, listing.failure, account];
    refresh(this.#places, facts, () => pending(listing) ?? this.#build(page));
  }

  #build({ board = "", skip = 0, names = [], scores = [], place, score }) {
    const { welcome } = this.#game;
    const rows = names.map((name, index) => {
      const number = skip + index + 1;
      const medal = el(`span.place.place-${number}`, String(number));
      const row = listRow(medal, name || "Nobody", null, el("b", shown(scores[index] ?? 0)));
      row.classList.toggle("own", name === welcome.name);
      return row;
    });
    const own = place ? `Your place: ${place}, with ${shown(score)}.` : "You have no score yet.";
    return [
      el("h4", titleCase(board)),
      welcome.account && el("p.dim", own),
      rows.length ? el("ol.list", rows) : note(skip ? "There is no more." : "Nobody has scored."),
      pager(this.#listing, skip, rows.length),
      !welcome.account && signUpOffer(this.#hud, "be ranked"),
    ];
  }
}
