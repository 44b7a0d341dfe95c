// The Guild window: founding or joining a guild, and then its notice, members and vault.

import { el } from "../../../../common/dom.js";
import { Listing, WHEREABOUTS_MS } from "../../../logic/modules/listing.js";
import { signUpOffer } from "../../sign_up_offer.js";
import { buildRows, StableRows } from "../../stable_rows.js";
import { button, refresh } from "../../widgets.js";
import { Storage } from "../goods/storage.js";
import { actionButton, lineForm, sectionTabs, textField } from "../parts/controls.js";
import { givableItems, whyNothingToGive } from "../parts/item_picker.js";
import { listRow, note, pending } from "../parts/lists.js";
import { GuildRoster, ownRank, rankName } from "./guild_roster.js";

export class Guild {
  node = el("div");
  lists = ["guild"];
  #game;
  #hud;
  #listing;
  #roster;
  #vault;
  #section = "Members";
  #isEditing = false;
  #invitationRows = new StableRows();
  #title = textField("Guild's name");
  #notice = textField("Notice", { required: false });

  constructor(game, hud) {
    [this.#game, this.#hud] = [game, hud];
    const listing = (this.#listing = new Listing(game, "guild"));
    this.#roster = new GuildRoster(game, hud);
    this.#vault = new Storage(game, {
      title: "In the vault",
      deposit: "guild_deposit",
      withdraw: "guild_withdraw",
      run: (command, args) => listing.change(command, args),
    });
    game.on({
      welcome: ({ account }) => account && listing.prefetch(), // for invitations made meanwhile
      message: (tick, name) => {
        if (name === "guild_invitation") listing.prefetch();
        if (name === "guild_news" || name === "guild_vault") listing.invalidate();
      },
      commanded: (name) => /^guild_(?!say)/.test(name) && listing.prefetch(),
    });
  }

  get badge() {
    return this.#invitations.length;
  }

  open() {
    this.#listing.reload();
  }

  update() {
    const [game, listing] = [this.#game, this.#listing];
    const { account } = game.welcome;
    if (account) listing.update(WHEREABOUTS_MS);
    const [guild, vault] = [listing.answer?.guild, listing.answer?.guild_vault_contents?.vault];
    const rank = guild && ownRank(game, guild);
    const section = vault ? this.#section : "Members";
    const state = [account, !listing.answer, listing.failure, section, this.#isEditing];
    const invitations = this.#invitationRows.arrange(this.#invitations, listing.answered);
    refresh(this.node, [state, guild?.title, guild?.notice, rank, invitations], () => {
      if (!account) return signUpOffer(this.#hud, "found or join a guild");
      if (!guild || listing.failure) return pending(listing) ?? this.#buildOutside(invitations);
      return [
        this.#buildBanner(guild, rank),
        vault && sectionTabs(["Members", "Vault"], section, (each) => (this.#section = each)),
        section === "Vault" ? this.#vault.node : this.#roster.node,
      ];
    });
    if (!guild) return;
    if (section === "Members") return this.#roster.update(guild, listing.answered);
    const needed = guild.withdraw_rank;
    const whyLocked = rank < needed ? `Withdrawing needs the rank ${rankName(needed)}.` : null;
    this.#vault.update(vault, givableItems(game), whyNothingToGive(game), whyLocked);
  }

  get #invitations() {
    return this.#listing.answer?.no_guild?.invitations ?? [];
  }

  #buildOutside(invitations) {
    const { modules } = this.#game;
    const answer = (title, label, command, style) =>
      modules.offers(command) &&
      actionButton(label, () => modules.run(command, { title }), {
        class: style,
        "aria-label": `${label} ${title}`,
      });
    const rows = buildRows(invitations, (title) =>
      listRow(null, title, null, [
        answer(title, "Join", "guild_join", "primary"),
        answer(title, "Decline", "guild_decline"),
      ]),
    );
    this.#limit(this.#title, "guild_found", "title");
    return [
      rows.length
        ? [el("h3", "Invitations"), el("ul.list", rows)]
        : note("You are in no guild. A guild has its own chat and a shared vault."),
      modules.offers("guild_found") && [
        el("h3", "Found a guild"),
        lineForm(this.#title, "Found", (title) => modules.run("guild_found", { title })),
      ],
    ];
  }

  #buildBanner({ title, notice, invite_rank: needed }, rank) {
    const { modules } = this.#game;
    const canEdit = modules.offers("guild_notice") && !(rank < needed);
    const edit = () => ([this.#isEditing, this.#notice.value] = [true, notice ?? ""]);
    const chat = () => this.#hud.chat.open("/g ");
    return el(
      "div.card",
      el(
        "div.line",
        el("h4.words", title),
        modules.offers("guild_say") && button("Chat", chat, { "aria-label": "Guild chat" }),
      ),
      canEdit && this.#isEditing
        ? this.#buildNoticeForm()
        : el(
            "div.line",
            el(notice ? "p.words" : "p.words.dim", notice || "No notice."),
            canEdit && button("Edit", edit, { class: "quiet", "aria-label": "Edit notice" }),
          ),
    );
  }

  #buildNoticeForm() {
    const save = async (words) => {
      this.#isEditing = !(await this.#game.modules.run("guild_notice", { words }));
      return !this.#isEditing;
    };
    const cancel = button("Cancel", () => (this.#isEditing = false), { class: "quiet" });
    this.#limit(this.#notice, "guild_notice", "words");
    queueMicrotask(() => this.#notice.focus());
    return lineForm(this.#notice, "Save", save, cancel);
  }

  #limit(input, command, name) {
    const { min = 0, max = 500 } = this.#game.modules.argument(command, name) ?? {};
    input.setAttribute("minlength", min);
    input.setAttribute("maxlength", max);
  }
}
