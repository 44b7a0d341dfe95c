// The Friends window.

import { el } from "../../../../common/dom.js";
import { Listing, WHEREABOUTS_MS } from "../../../logic/modules/listing.js";
import { quoted } from "../../../logic/slash_commands.js";
import { signUpOffer } from "../../sign_up_offer.js";
import { buildRows, StableRows } from "../../stable_rows.js";
import { knownPlayers, Suggestions } from "../../suggestions.js";
import { button, refresh } from "../../widgets.js";
import { actionButton, confirmButton, lineForm, textField } from "../parts/controls.js";
import { listRow, note, pending, personRow } from "../parts/lists.js";

export class Friends {
  node = el("div");
  lists = ["friends"];
  #game;
  #hud;
  #listing;
  #name = textField("Character's name", { spellcheck: "false" });
  #suggestions = new Suggestions(this.#name);
  #people = el("div");
  #requestRows = new StableRows();
  #friendRows = new StableRows(([who]) => who);

  constructor(game, hud) {
    [this.#game, this.#hud] = [game, hud];
    const listing = (this.#listing = new Listing(game, "friends"));
    game.on({
      welcome: ({ account }) => account && listing.prefetch(), // for requests made meanwhile
      message: (tick, name) => {
        if (name === "friend_request") listing.prefetch();
        if (name === "friend_added" || name === "friend_presence") listing.invalidate();
      },
      commanded: (name) => /^friend_/.test(name) && listing.prefetch(),
    });
  }

  get badge() {
    return this.#requests.length;
  }

  get names() {
    return Object.keys(this.#listing.answer?.friends?.friends ?? {});
  }

  open() {
    this.#listing.reload();
  }

  update() {
    const [listing, { welcome, modules }] = [this.#listing, this.#game];
    const canAdd = modules.offers("friend_add");
    refresh(this.node, [welcome.account, canAdd], () => {
      if (!welcome.account) return signUpOffer(this.#hud, "keep a list of friends");
      const add = (who) => askToBeFriends(this.#game, who, this.#requests);
      return [canAdd && lineForm(this.#name, "Add", add, this.#suggestions.node), this.#people];
    });
    if (!welcome.account) return;
    listing.update(WHEREABOUTS_MS);
    this.#suggestions.update(knownPlayers(this.#game));
    const all = Object.entries(listing.answer?.friends?.friends ?? {});
    all.sort(([a, here], [b, there]) => !here - !there || a.localeCompare(b));
    const friends = this.#friendRows.arrange(all, listing.answered);
    const requests = this.#requestRows.arrange(this.#requests, listing.answered);
    const facts = [friends, requests, !listing.answer, listing.failure];
    refresh(this.#people, facts, () => pending(listing) ?? this.#build(friends, requests, all));
  }

  get #requests() {
    const requests = this.#listing.answer?.friends?.requests ?? [];
    return requests.filter((name) => !this.#game.ignored.includes(name));
  }

  #build(friends, requests, all) {
    const online = all.filter(([, zone]) => zone).length;
    return [
      requests.length > 0 && [
        el("h3", "Requests"),
        el("ul.list", buildRows(requests, (who) => this.#requestRow(who))),
      ],
      friends.length
        ? [
            el("h3", `${online} of ${all.length} online`),
            el("ul.list", buildRows(friends, (each) => this.#friendRow(...each))),
          ]
        : note("No friends yet. Add one by name, and you will each see where the other is."),
    ];
  }

  #requestRow(who) {
    const { modules } = this.#game;
    const answer = (label, command, style) =>
      modules.offers(command) &&
      actionButton(label, () => modules.run(command, { who }), {
        class: style,
        "aria-label": `${label} ${who}`,
      });
    const answers = [answer("Accept", "friend_add", "primary"), answer("Decline", "friend_remove")];
    return listRow(null, who, null, answers);
  }

  #friendRow(who, zone) {
    const [game, { chat, drawer }] = [this.#game, this.#hud];
    const named = (label, act) => button(label, act, { "aria-label": `${label} ${who}` });
    const remove = () => game.modules.run("friend_remove", { who });
    return personRow(
      who,
      zone,
      null,
      zone && named("Whisper", () => chat.open(`/w ${quoted(who)} `)),
      zone && named("Invite", () => game.order("invite", { target: who })),
      !zone && game.modules.offers("mail_send") && named("Write to", () => drawer.writeTo(who)),
      game.modules.offers("friend_remove") &&
        confirmButton("×", "Remove?", remove, { class: "quiet", "aria-label": `Remove ${who}` }),
    );
  }
}

/** Sends a friend request, or accepts one that is among `requests`. */
export async function askToBeFriends(game, who, requests = []) {
  if (!(await game.modules.run("friend_add", { who }))) return false;
  const isAnswer = requests.some((name) => name.toLowerCase() === who.toLowerCase());
  const text = isAnswer ? `${who} is now your friend.` : `You have asked ${who} to be your friend.`;
  game.emit("news", { title: "Friends", text });
  return true;
}
