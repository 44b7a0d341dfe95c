// The HUD over the game canvas. Each part reads the game's state and updates only what has changed.

import { blurWhenClicked, byId, setText } from "../../common/dom.js";
import { Activity } from "../logic/activity.js";
import { ActionBar } from "./action_bar.js";
import { Chat } from "./chat.js";
import { Dialogue } from "./dialogue.js";
import { Drawer } from "./drawer.js";
import { PlayerFrame, PartyFrame, ZoneLine } from "./unit_frames.js";
import { Help } from "./help.js";
import { ZOOM_STEP } from "./keyboard.js";
import { MobWindow } from "./modules/mob_window.js";
import { QuestTracker } from "./modules/quests/quest_tracker.js";
import { Notices } from "./notices.js";
import { TargetFrame } from "./target_frame.js";
import { Trade } from "./trade.js";

const UPDATE_MS = 50;
const FRAMES = ["own", "party", "tracker", "target", "minimap"];

export class Hud {
  #game;
  #controller;
  #stage;
  #parts;
  #updatedAt = 0;

  constructor(game, controller, stage) {
    [this.#game, this.#controller, this.#stage] = [game, controller, stage];
    this.chat = new Chat(game, controller, this);
    new Activity(game);
    this.help = new Help(game);
    this.bar = new ActionBar(game, controller);
    this.dialogue = new Dialogue(game);
    this.mobWindow = new MobWindow(game);
    this.drawer = new Drawer(game, controller, this);
    this.#parts = [
      ...[this.bar, this.dialogue, this.drawer, new Notices(game, this), new Trade(game)],
      ...[new PlayerFrame(game), new PartyFrame(game, controller), new ZoneLine(game)],
      ...[new TargetFrame(game, controller, this), this.mobWindow, new QuestTracker(game, this)],
    ];
    byId("zoom-in").addEventListener("click", () => stage.zoom(ZOOM_STEP));
    byId("zoom-out").addEventListener("click", () => stage.zoom(1 / ZOOM_STEP));
    blurWhenClicked(byId("hud"));
  }

  update() {
    if (performance.now() - this.#updatedAt < UPDATE_MS) return;
    this.#updatedAt = performance.now();
    const [status, text] = this.#status();
    const [hud, game] = [byId("hud"), this.#game];
    if (hud.hidden !== !game.replica) hud.hidden = !game.replica;
    if (document.body.dataset.status !== status) document.body.dataset.status = status;
    setText(byId("status"), text);
    if (game.me) for (const part of this.#parts) part.update();
    this.#stage.covered = FRAMES.map((id) => byId(id).getBoundingClientRect());
  }

  /** Handles a number key. `index` counts from 0. */
  pick(index) {
    if (this.#game.dialogue) this.dialogue.pick(index);
    else if (!this.mobWindow.pick(index)) this.bar.pick(index);
  }

  /** Handles Escape, which closes or cancels one thing at a time. */
  back() {
    if (this.#controller.aiming) this.#controller.aiming = null;
    else if (this.help.isOpen) this.help.toggle();
    else if (this.#game.dialogue) this.#game.order("end_talk");
    else if (this.mobWindow.isOpen) this.mobWindow.close();
    else if (this.drawer.shown) this.drawer.show(null);
    else if (this.#game.trade) this.#game.order("cancel_trade");
    else {
      this.#controller.targetId = null;
      this.#game.order("stop");
    }
  }

  #status() {
    const { replica, connection, clock, me } = this.#game;
    if (!replica) return ["joining", ""];
    const isCutOff = !connection.isOpen && !connection.isMoving;
    if (isCutOff) return ["dropped", "Connection lost. Reconnecting…"];
    if (!clock.pace && !me) return ["waiting", "The world is paused. Waiting for it to run…"];
    if (!clock.pace) return ["paused", "The world is paused."];
    if (!me) return ["entering", ""];
    return me.health ? ["playing", ""] : ["dead", "You have fallen. You will rise again."];
  }
}
