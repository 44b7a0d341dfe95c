// The Guild window's Members section.
//
// A control is hidden only if the `guild` message says that the player's rank is too low for it.

import { el } from "../../../../common/dom.js";
import { quoted } from "../../../logic/slash_commands.js";
import { buildRows, StableRows } from "../../stable_rows.js";
import { knownPlayers, Suggestions } from "../../suggestions.js";
import { button, refresh } from "../../widgets.js";
import { actionButton, confirmButton, lineForm, textField } from "../parts/controls.js";
import { personRow } from "../parts/lists.js";

const RANKS = [null, "Recruit", "Member", "Officer", "Leader"];
const [RECRUIT, LEADER] = [1, 4];

export function rankName(rank) {
  return RANKS[rank] ?? `Rank ${rank}`;
}

export function ownRank({ welcome }, { ranks = {} }) {
  return Object.hasOwn(ranks, welcome.name) ? ranks[welcome.name] : 0;
}

function sortedMembers({ ranks = {}, zones = {} }) {
  const isOnline = (who) => Object.hasOwn(zones, who);
  return Object.entries(ranks).sort(
    ([a, one], [b, other]) => isOnline(b) - isOnline(a) || other - one || a.localeCompare(b),
  );
}

export class GuildRoster {
  #game;
  #hud;
  #managed = null; // the member whose controls are shown
  #name = textField("Character's name", { spellcheck: "false" });
  #suggestions = new Suggestions(this.#name);
  #invitation = el("div");
  #members = el("div");
  #order = new StableRows(([who]) => who);
  node = el("div", this.#invitation, this.#members);

  constructor(game, hud) {
    [this.#game, this.#hud] = [game, hud];
  }

  /** The members are sorted afresh whenever `scope` changes. */
  update(guild, scope) {
    const rank = ownRank(this.#game, guild);
    const canInvite = this.#game.modules.offers("guild_invite") && !(rank < guild.invite_rank);
    refresh(this.#invitation, canInvite || null, () =>
      lineForm(this.#name, "Invite", (who) => this.#invite(who), this.#suggestions.node),
    );
    this.#suggestions.update(knownPlayers(this.#game));
    const rows = this.#order.arrange(sortedMembers(guild), scope);
    refresh(this.#members, [guild, rows, this.#managed], () => this.#build(guild, rows, rank));
  }

  async #invite(who) {
    if (!(await this.#game.modules.run("guild_invite", { who }))) return false;
    this.#game.emit("news", { title: "Guild", text: `You have invited ${who}.` });
    return true;
  }

  #build(guild, arranged, rank) {
    const { modules, welcome } = this.#game;
    const [members, zones] = [guild.ranks, guild.zones].map((map) => Object.entries(map ?? {}));
    const zoneOf = new Map(zones);
    const rows = buildRows(arranged, ([who, its]) =>
      this.#rows(who, its, zoneOf.get(who), this.#powersOver(who, its, rank, guild)),
    );
    const label = members.length === 1 ? "Disband the guild" : "Leave the guild";
    const leave = () => modules.run("guild_leave");
    const lead = () => modules.run("guild_rank", { who: welcome.name, rank: LEADER });
    const canLead = guild.is_leaderless && modules.offers("guild_rank");
    return [
      el("h3", `${zones.length} of ${members.length} online`),
      el("ul.list", rows),
      el(
        "div.pager",
        canLead && actionButton("Take the lead", lead),
        modules.offers("guild_leave") &&
          confirmButton(label, "For good?", leave, { class: "quiet" }),
      ),
    ];
  }

  #rows(who, rank, zone, powers) {
    const isManaged = who === this.#managed && powers.length > 0;
    const whisper = () => this.#hud.chat.open(`/w ${quoted(who)} `);
    const manage = () => (this.#managed = isManaged ? null : who);
    const isOther = who !== this.#game.welcome.name;
    return [
      personRow(
        who,
        zone,
        rankName(rank),
        zone && isOther && button("Whisper", whisper, { "aria-label": `Whisper ${who}` }),
        powers.length > 0 &&
          button("…", manage, {
            "aria-label": `Manage ${who}`,
            "aria-expanded": String(isManaged),
          }),
      ),
      isManaged && el("li.powers", powers),
    ];
  }

  /** Returns the buttons for what a player of rank `own` can do to a member. */
  #powersOver(who, its, own, { kick_rank: needed }) {
    const { modules } = this.#game;
    if (its >= own) return [];
    const give = (rank) => () => modules.run("guild_rank", { who, rank });
    const kick = () => modules.run("guild_kick", { who });
    const ranking = [
      actionButton("Promote", give(its + 1), { disabled: its + 1 >= own }),
      actionButton("Demote", give(its - 1), { disabled: its <= RECRUIT }),
      own === LEADER && confirmButton("Make leader", "Step down?", give(LEADER)),
    ];
    return [
      ...(modules.offers("guild_rank") ? ranking : []),
      modules.offers("guild_kick") && !(own < needed) && confirmButton("Remove", "Remove?", kick),
    ].filter(Boolean);
  }
}
