// What the inspector knows, and keeps asking for. It emits the events "opened", "content",
// "frame", "picked" and "trouble", and knows nothing of the page.

import { Emitter } from "../common/emitter.js";
import { InspectorConnection, ConnectionLost, RequestRefused } from "./connection.js";

const LOOK_MS = 70;
const PAUSED_LOOK_MS = 200;

export class Inspector extends Emitter {
  about = null; // of the server or the recording
  zone = 0;
  content = null; // of that zone: its map, kinds and overlays
  frame = null;
  picked = null; // an entity's key
  overlays = new Set();
  sketches = {}; // by overlay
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

  /** Of a kind, the next after the one picked. Gives whether there was any. */
  async find(who) {
    const found = await this.request("find", { zone: this.zone, after: this.picked, who });
    if (found) this.pick(found.key, { zone: found.zone, goThere: true });
    return Boolean(found);
  }

  lookSoon() {
    this.#isStale = true;
    this.#wake();
  }

  /** A refusal becomes a "trouble" event, and the result is then undefined. */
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
      let rest = this.frame?.paused && this.frame.winding == null ? PAUSED_LOOK_MS : LOOK_MS;
      await this.#look().catch((error) => {
        this.#report(error);
        [this.zone, this.content, rest] = [0, null, 2000]; // it may have come back with other zones
      });
      if (!this.#isStale) await new Promise((wake) => setTimeout((this.#wake = wake), rest));
    }
  }

  async #look() {
    const { zone } = this;
    if (!this.content) {
      const content = await this.link.ask("zone", { zone });
      if (zone !== this.zone) return;
      [this.content, this.frame, this.sketches] = [content, null, {}];
      this.emit("content");
    }
    const { picked, content } = this;
    const overlays = content.overlays.map((each) => each.name).filter((e) => this.overlays.has(e));
    const frame = await this.link.ask("look", {
      zone,
      picked,
      box: this.box(),
      overlays: overlays.join(" "),
    });
    if (frame.edition !== content.edition) this.content = null;
    if (this.content !== content) return this.lookSoon();
    this.sketches = Object.fromEntries(
      overlays.map((name) => [name, frame.sketches[name] ?? this.sketches[name]]),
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
