// The target's unit frame, with a button for each action that the player can take on it.

import { linkTo, token } from "../../common/address.js";
import { byId, el } from "../../common/dom.js";
import { quoted } from "../logic/slash_commands.js";
import { nameOf } from "../logic/formatting.js";
import { askToBeFriends } from "./modules/social/friends.js";
import { buildRows, StableRows } from "./stable_rows.js";
import { showChips } from "./unit_frames.js";
import { button, heading, icon, Meter, refresh } from "./widgets.js";

export class TargetFrame {
  #game;
  #controller;
  #hud;
  #health;
  #chips = el("div.chips");
  #buttons = new StableRows((node) => node.textContent);

  constructor(game, controller, hud) {
    [this.#game, this.#controller, this.#hud] = [game, controller, hud];
  }

  update() {
    const { target } = this.#controller;
    const relation = target && this.#controller.relationTo(target);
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
      heading(title, () => (this.#controller.targetId = null)),
      !target.isPile && this.#health.node,
    );
    const actions = [this.#actions(target, relation)].flat(2).filter(Boolean);
    const arranged = this.#buttons.arrange(actions, target.isPile ? {} : target.id);
    const row = buildRows(arranged, (node) => node);
    const why = { href: linkTo("inspect", { mob: target.id }), target: "teem-inspector" };
    const canAskWhy = token() && !target.isPlayer && !target.isPile;
    return [
      el("div.who", icon(target.kind, 48), bars),
      el("div.row", row, canAskWhy && el("a.button", why, "Why?")),
      this.#chips, // last, so that effects move no button as they come and go
    ];
  }

  #actions(target, relation) {
    const [controller, { chat, drawer }] = [this.#controller, this.#hud];
    const order = (label, command) => button(label, () => controller.engage(target, command));
    if (target.isPile && !controller.mayTake(target)) return el("span", "Kept for another player");
    if (target.isPile) return order(target.owner ? "Pick up your loot" : "Pick up", "pick_up");
    if (relation === "self") return null;
    return [
      controller.canFight(target) && order("Attack", "attack"),
      !target.isPlayer && (target.kind.talks || relation !== "enemy") && order("Talk", "interact"),
      order("Follow", "follow"),
      target.isPlayer && [
        relation !== "party" && order("Invite", "invite"),
        order("Trade", "trade"),
        button("Whisper", () => chat.open(`/w ${quoted(target.name)} `)),
        this.#game.modules.offers("friend_add") &&
          button("Befriend", () => askToBeFriends(this.#game, target.name)),
      ],
      button("Give", () => drawer.show("Bag")),
    ];
  }
}
