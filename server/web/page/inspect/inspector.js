// The inspector's model: it polls the server and holds the latest state. It emits "opened",
// "content", "frame", "picked" and "trouble", and does not touch the DOM.

import { Emitter } from "../client/emitter.js";
import { InspectorConnection, ConnectionLost, RequestRefused } from "./connection.js";

const POLL_MS = 70;
const PAUSED_POLL_MS = 200;

export class Inspector extends Emitter {
  about = null; // describes the server or the recording
  zone = ""; // a zone's key, or empty for the first zone
  content = null; // the current zone's map, kinds and overlays
  frame = null;
  picked = null; // the selected entity's key
  overlays = new Set();
  drawings = {}; // what each overlay draws, by overlay name
  box = () => [0, 0, 0, 0];
  #hit = null;
  #wake = () => {};
  #isStale = false;

  constructor({ lost, refused }) {
    super();
    this.link = new InspectorConnection({ lost, refused, opened: (about) => this.#run(about) });
  }

  pick(key, { zone = this.zone, goThere = false } = {}) {
    if (zone !== this.zone) this.content = null;
    [this.zone, this.picked] = [zone, key];
    this.emit("picked", { goThere });
    this.lookSoon();
  }

  /**
   * Selects the entity that `who` names and returns whether one was found. For a kind, it selects
   * the next entity after the current selection.
   */
  async find(who) {
    const found = await this.request("find", { zone: this.zone, after: this.picked, who });
    if (found) this.pick(found.key, { zone: found.zone, goThere: true });
    return Boolean(found);
  }

  lookSoon() {
    this.#isStale = true;
    this.#wake();
  }

  /** Sends a request. If it is refused, emits "trouble" and returns undefined. */
  async request(name, fields) {
    try {
      return await this.link.ask(name, fields);
    } catch (error) {
      this.#report(error);
    } finally {
      if (name !== "costs") this.lookSoon();
    }
  }

  async #run(about) {
    [this.about, this.content] = [about, null];
    this.emit("opened");
    while (this.link.isOpen && this.about === about) {
      this.#isStale = false;
      let rest = this.frame?.paused && this.frame.winding == null ? PAUSED_POLL_MS : POLL_MS;
      await this.#poll().catch((error) => {
        this.#report(error);
        // The zone may have been removed.
        [this.zone, this.content, rest] = ["", null, 2000];
      });
      if (!this.#isStale) await new Promise((wake) => setTimeout((this.#wake = wake), rest));
    }
  }

  async #poll() {
    if (!this.content) {
      const asked = this.zone;
      const content = await this.link.ask("zone", { zone: asked });
      if (asked !== this.zone) return;
      [this.zone, this.content, this.frame, this.drawings] = [content.zone, content, null, {}];
      this.emit("content");
    }
    const { zone, picked, content } = this;
    const overlays = content.overlays.map((each) => each.name).filter((e) => this.overlays.has(e));
    const frame = await this.link.ask("look", {
      zone,
      picked,
      box: this.box(),
      overlays: overlays.join(" "),
    });
    if (frame.edition !== content.edition) this.content = null;
    if (this.content !== content) return this.lookSoon();
    this.drawings = Object.fromEntries(
      overlays.map((name) => [name, frame.drawings[name] ?? this.drawings[name]]),
    );
    if (picked !== this.picked) return;
    this.frame = frame;
    this.emit("frame");
    const hit = frame.hit && JSON.stringify(frame.hit);
    if (hit && hit !== this.#hit) this.pick(frame.hit.key, { zone: frame.hit.zone, goThere: true });
    this.#hit = hit;
  }

  #report(error) {
    if (error instanceof RequestRefused) this.emit("trouble", error.message);
    else if (!(error instanceof ConnectionLost)) reportError(error);
  }
}
