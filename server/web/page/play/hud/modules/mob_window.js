// The window for the quests and shops of the mob that the player is talking to.
//
// The server keeps no such conversation, so the window closes itself when the player walks away.

import { byId, el, focusWindow } from "../../../common/dom.js";
import { nameOf } from "../../logic/formatting.js";
import { distanceBetween } from "../../logic/vectors.js";
import { heading, icon, refresh } from "../widgets.js";
import { Shop } from "./goods/shop.js";
import { QuestOffers } from "./quests/quest_offers.js";

const REACH = 2; // in talk ranges, as the server allows for a deal
const SILENCE_MS = 2000; // after which a mob that has not answered has nothing to say
const WARES_MS = 2000; // between requests for the stock and prices, which others can change

export class MobWindow {
  #game;
  #speakerId = null;
  #visits = 0; // each has parts of its own, even with the same mob
  #quests = null;
  #shops = new Map();
  #waresAt = 0;
  #asked = 0; // requests for wares that have yet to be answered
  #greeted = null; // {id, reachedAt} of a mob that has yet to answer

  constructor(game) {
    this.#game = game;
    const answered = () => (this.#greeted = null);
    game.on({
      message: (tick, name, fields) => this.#onMessage(name, fields),
      sent: (command, { target }) => {
        this.#greeted = command === "interact" ? { id: target, reachedAt: null } : null;
      },
      said: (speaker) => speaker === this.#greeted?.id && answered(),
      dialogue: (page) => {
        if (page) answered();
        if (page && page.speaker !== this.#speakerId) this.close();
      },
      news: answered,
      refusal: answered,
      crossed: () => this.close(),
    });
    // The window grows upwards. Once a hand is in a shop, it scrolls instead.
    const node = byId("mob-window");
    node.addEventListener("pointerdown", () => {
      if (this.#shops.size) node.style.height = `${node.getBoundingClientRect().height}px`;
    });
  }

  get isOpen() {
    return this.#speakerId !== null && (this.#shops.size > 0 || !this.#quests.isEmpty);
  }

  close() {
    this.#speakerId = null;
  }

  /** Handles a number key, and returns whether the window had a use for it. */
  pick(index) {
    return this.isOpen && this.#quests.pick(index);
  }

  update() {
    const [{ replica, dialogue }, node] = [this.#game, byId("mob-window")];
    const speaker = replica.entities.get(this.#speakerId);
    if (!this.#isNear(speaker)) this.close();
    this.#noticeSilence();
    const [wasHidden, shops] = [node.hidden, [...this.#shops.values()]];
    refresh(node, this.isOpen ? [this.#visits, [...this.#shops.keys()]] : null, () => {
      node.style.height = "";
      const title = heading(nameOf(speaker), () => this.close());
      title.prepend(icon(speaker.kind, 36));
      return [title, el("div.scroller", this.#quests.node, shops.map((shop) => shop.node))];
    });
    if (!this.isOpen) return;
    if (wasHidden) focusWindow(node);
    this.#quests.update(!dialogue);
    for (const shop of shops) shop.update();
    if (shops.length) this.#askForWares();
  }

  #askForWares() {
    const { modules, connection, isLive } = this.#game;
    if (performance.now() - this.#waresAt < WARES_MS) return;
    this.#waresAt = performance.now();
    if (!isLive || !modules.offers("shop_wares")) return;
    this.#asked++;
    const request = modules.request("shop_wares", { keeper: this.#speakerId });
    connection.send("command", request).then(() => this.#asked--);
  }

  #onMessage(name, fields) {
    const { modules } = this.#game;
    if (name === "quest_giver" && modules.has("quests")) {
      this.#visit(fields.speaker);
      this.#quests.set(fields);
    } else if (name === "shop_wares" && modules.has("shops")) {
      // The answer to the window's own request must not open it again.
      const isLate = this.#asked && fields.speaker !== this.#speakerId;
      if (isLate && fields.speaker !== this.#greeted?.id) return;
      this.#waresAt = performance.now();
      this.#visit(fields.speaker);
      if (!this.#shops.has(fields.shop)) this.#shops.set(fields.shop, new Shop(this.#game, fields));
      this.#shops.get(fields.shop).wares = fields;
    } else if (name === "quest_changed" && fields.change === "taken") {
      this.#quests?.onTaken(fields.quest);
    }
  }

  #visit(id) {
    this.#greeted = null;
    if (id === this.#speakerId) return;
    [this.#speakerId, this.#shops] = [id, new Map()];
    this.#quests = new QuestOffers(this.#game, () => this.#askAgain(id));
    this.#visits++;
    this.#game.emit("visiting", id);
  }

  /** Talking again would restart a dialogue, so the player is left to do that. */
  #askAgain(target) {
    if (this.#game.dialogue || target !== this.#speakerId) return;
    this.#game.order("interact", { target });
    this.#greeted = null;
  }

  /** Tells the player if a quest giver has nothing to say, as the server then sends nothing. */
  #noticeSilence() {
    const [greeted, game] = [this.#greeted, this.#game];
    const mob = game.replica.entities.get(greeted?.id);
    if (!mob?.kind.talks || game.dialogue || !game.modules.has("quests")) return;
    if (!this.#isNear(mob)) return;
    greeted.reachedAt ??= performance.now();
    if (performance.now() - greeted.reachedAt < SILENCE_MS) return;
    game.emit("news", { title: nameOf(mob), text: "Nothing for you just now.", style: "mob" });
  }

  #isNear(mob) {
    const { me, replica, welcome } = this.#game;
    if (!mob?.health || !me.health) return false;
    const distance = distanceBetween(mob.positionAt(replica.tick), me.positionAt(replica.tick));
    return distance - mob.kind.radius - me.kind.radius <= REACH * welcome.talk_range;
  }
}
