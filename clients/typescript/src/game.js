/** @import { Item, Online, Target, TaskOptions } from "../types/api.js" */
/** @import { Point, Trade } from "../types/protocol.js" */
/** @import { AnyWorld, CommandArgs, WorldTypes } from "../types/world.js" */

import { Account } from "./account.js";
import { Client } from "./client.js";
import { Refused } from "./errors.js";
import { Entity } from "./state/entity.js";

/**
 * One player's session. Get one from `connect`.
 *
 * A command resolves as soon as the server has accepted it, and not when the walk or the fight is
 * over. A refused command rejects with `Refused`.
 *
 * @template {WorldTypes} [W=AnyWorld]
 * @extends {Client<W>}
 */
export class Game extends Client {
  /** @type {Account} */
  account = new Account(this);

  /**
   * Sends one of the world's own commands.
   *
   * @template {keyof W["commands"] & string} Name
   * @param {Name} name
   * @param {CommandArgs<W["commands"][Name]>} args
   */
  command(name, ...args) {
    /** @type {[string, unknown][]} */
    const entries = Object.entries(args[0] ?? {});
    const values = entries.map(([key, value]) => [key, value instanceof Entity ? value.id : value]);
    return this.send("command", { name, arguments: Object.fromEntries(values) });
  }

  /**
   * Walks to the point, or to the nearest reachable point.
   *
   * @param {number} x
   * @param {number} y
   * @param {TaskOptions} [options]
   */
  moveTo(x, y, options) {
    return this.send("move_to", { x, y, ...options });
  }

  /**
   * Walks in a direction for half a second. For keys or a stick, use `pilot.steer`.
   *
   * @param {number} dx
   * @param {number} dy
   */
  steer(dx, dy) {
    return this.send("steer", { dx, dy });
  }

  /**
   * Moves into range, and fights until the target dies or leaves the view.
   *
   * @param {Target} target
   * @param {TaskOptions & {using?: W["abilities"][]}} [options]
   */
  attack(target, options) {
    return this.send("attack", { target: idOf(target), ...options });
  }

  /**
   * Uses an ability once: on an entity, on a point, or else on the player. For lag compensation,
   * pass `seenAt: game.shownTick`.
   *
   * @param {W["abilities"]} ability
   * @param {Target | Point} [target]
   * @param {TaskOptions & {seenAt?: number}} [options]
   */
  cast(ability, target, { seenAt, ...options } = {}) {
    return this.send("cast", { ability, target: idOf(target), seen_at: seenAt, ...options });
  }

  /**
   * Stays near the target.
   *
   * @param {Target} target
   * @param {TaskOptions} [options]
   */
  follow(target, options) {
    return this.send("follow", { target: idOf(target), ...options });
  }

  /**
   * Walks to a pile of items, and takes it.
   *
   * @param {Target} pile
   * @param {TaskOptions} [options]
   */
  pickUp(pile, options) {
    return this.send("pick_up", { target: idOf(pile), ...options });
  }

  /**
   * Stands still, as a task.
   *
   * @param {number} seconds
   * @param {TaskOptions} [options]
   */
  wait(seconds, options) {
    return this.send("wait", { seconds, ...options });
  }

  /** Empties the task list. */
  stop() {
    return this.send("stop");
  }

  /**
   * Eats an item.
   *
   * @param {Item<W>} item
   * @param {TaskOptions} [options]
   */
  use(item, options) {
    return this.send("use", { item: idOf(item), ...options });
  }

  /**
   * Walks up to the target, and hands over the items.
   *
   * @param {Target} target
   * @param {Item<W>} item
   * @param {number} [count]
   * @param {TaskOptions} [options]
   */
  give(target, item, count = 1, options = {}) {
    return this.send("give", { target: idOf(target), item: idOf(item), count, ...options });
  }

  /**
   * Leaves the items in a pile.
   *
   * @param {Item<W>} item
   */
  drop(item, count = 1) {
    return this.send("drop", { item: idOf(item), count });
  }

  /** @param {Item<W>} item */
  equip(item) {
    return this.send("equip", { item: idOf(item) });
  }

  /** @param {Item<W>} item */
  unequip(item) {
    return this.send("unequip", { item: idOf(item) });
  }

  /** @param {string} text */
  say(text) {
    return this.send("say", { text });
  }

  /** @param {string} text */
  shout(text) {
    return this.send("shout", { text });
  }

  /**
   * Speaks to one mob in view, or to one player in any zone.
   *
   * @param {Target | string} target
   * @param {string} text
   */
  whisper(target, text) {
    return this.send("whisper", { target: idOf(target), text });
  }

  /** @param {string} text */
  partySay(text) {
    return this.send("party_say", { text });
  }

  /**
   * Lists the players online, in any zone, whose names start with the prefix.
   *
   * @returns {Promise<Online>}
   */
  async who(prefix = "") {
    /** @type {{total: number, players: [number, string, string][]}} */
    const { total, players } = /** @type {any} */ (await this.send("who", { prefix }));
    return { total, players: players.map(([id, name, zone]) => ({ id, name, zone })) };
  }

  /** @param {Target | string} player */
  ignore(player) {
    return this.send("ignore", { target: idOf(player) });
  }

  /** @param {Target | string} player */
  unignore(player) {
    return this.send("unignore", { target: idOf(player) });
  }

  /** @param {Target | string} player */
  invite(player) {
    return this.send("invite", { target: idOf(player) });
  }

  /**
   * Accepts an invitation to a party: by default, the latest.
   *
   * @param {Target | string} [inviter]
   */
  accept(inviter) {
    return this.send("accept", { target: idOf(inviter) });
  }

  /** @param {Target} inviter */
  declineInvite(inviter) {
    return this.send("decline_invite", { target: idOf(inviter) });
  }

  /** Leaves the party. To leave the game, call `close`. */
  leaveParty() {
    return this.send("leave");
  }

  /**
   * Walks up to the target, and opens its dialogue.
   *
   * @param {Target} target
   * @param {TaskOptions} [options]
   */
  interact(target, options) {
    return this.send("interact", { target: idOf(target), ...options });
  }

  /**
   * Picks one of `dialogue.choices`: by its index, or the first that contains the text.
   *
   * @param {number | string} choice
   */
  async choose(choice) {
    if (!this.dialogue) throw new Refused("no_conversation", "You are talking to nobody.");
    const { turn, choices } = this.dialogue;
    const index =
      typeof choice === "string"
        ? choices.findIndex((text) => text.toLowerCase().includes(choice.toLowerCase()))
        : choice;
    if (index < 0) throw new Refused("no_choice", "There is no such choice.");
    return this.send("choose", { turn, choice: index });
  }

  /** Brings the text and choices of `dialogue` up to date. */
  refreshTalk() {
    return this.send("refresh_talk");
  }

  endTalk() {
    return this.send("end_talk");
  }

  /**
   * Starts or joins a trade, and sets how many of an item are offered. 0 withdraws the item.
   *
   * @param {Target | string} partner
   * @param {Item<W>} [item]
   */
  offerTrade(partner, item, count = 1) {
    return this.send("trade", { target: idOf(partner), item: idOf(item), count });
  }

  /**
   * Agrees to the offers. It is refused with "changed" if they are no longer those of `seen`.
   *
   * @param {Trade<W> | null} [seen] the value of `trade` that was inspected or shown
   */
  async confirmTrade(seen = this.trade) {
    if (!seen) throw new Refused("no_trade", "You have no trade.");
    return this.send("confirm_trade", { revision: seen.revision });
  }

  /** @param {Target} partner */
  declineTrade(partner) {
    return this.send("decline_trade", { target: idOf(partner) });
  }

  cancelTrade() {
    return this.send("cancel_trade");
  }

  /** Asks for a full view. The client does this by itself when a checksum differs. */
  resync() {
    return this.send("resync");
  }
}

/** @param {unknown} value an entity, an item instance, or anything that is sent as it is */
function idOf(value) {
  return value && typeof value === "object" && "id" in value ? value.id : value;
}
