// The target's frame, with all that can be done to it.

import { linkTo, token } from "../../common/address.js";
import { byId, el } from "../../common/dom.js";
import { quoted } from "../logic/slash_commands.js";
import { nameOf } from "../logic/formatting.js";
import { showChips } from "./unit_frames.js";
import { button, heading, icon, Meter, refresh } from "./widgets.js";

export class TargetFrame {
  #game;
  #hero;
  #hud;
  #health;
  #chips = el("div.chips");

  constructor(game, hero, hud) {
    [this.#game, this.#hero, this.#hud] = [game, hero, hud];
  }

  update() {
    const { target } = this.#hero;
    const relation = target && this.#hero.relationTo(target);
    const facts = target && [
      target.id,
      target.kind,
      relation,
      target.isPile ? target.health : !target.health,
    ];
    refresh(byId("target"), facts, () => this.#build(target, relation));
    if (!target) return;
    this.#health.set(target.health, target.maxHealth);
    showChips(this.#chips, this.#game, target, [...target.vars]);
  }

  #build(target, relation) {
    this.#health = new Meter("Target's health", relation);
    const title = nameOf(target) + (target.isPile ? ` × ${target.health}` : "");
    const bars = el(
      "div.bars",
      heading(title, () => (this.#hero.targetId = null)),
      !target.isPile && this.#health.node,
    );
    const why = { href: linkTo("inspect", { mob: target.id }), target: "teem-inspector" };
    const canAskWhy = token() && !target.isPlayer && !target.isPile;
    return [
      el("div.who", icon(target.kind, 48), bars),
      this.#chips,
      el("div.row", this.#actions(target, relation), canAskWhy && el("a.button", why, "Why?")),
    ];
  }

  #actions(target, relation) {
    const [hero, { chat, drawer }] = [this.#hero, this.#hud];
    const order = (label, command) => button(label, () => hero.engage(target, command));
    if (target.isPile && !hero.mayTake(target)) return "Kept for another player";
    if (target.isPile) return order(target.owner ? "Pick up your loot" : "Pick up", "pick_up");
    if (relation === "self") return null;
    return [
      hero.canFight(target) && order("Attack", "attack"),
      !target.isPlayer && (target.kind.talks || relation !== "foe") && order("Talk", "interact"),
      order("Follow", "follow"),
      target.isPlayer && [
        relation !== "party" && order("Invite", "invite"),
        order("Trade", "trade"),
        button("Whisper", () => chat.open(`/w ${quoted(target.name)} `)),
      ],
      button("Give", () => drawer.show("Bag")),
    ];
  }
}
