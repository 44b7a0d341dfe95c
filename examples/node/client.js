// A Teem client that follows docs/reference/protocol.md.
// It emits each server event under its name, and "frame" after each frame.
import { EventEmitter, once } from "node:events";
import { decode, encode } from "@msgpack/msgpack";
import WebSocket from "ws";

const P = 67108859;
const mod = (n) => ((n % P) + P) % P; // % alone keeps the sign
const fold = (parts) => parts.reduce((h, part) => mod(h * 8191 + part), 0);
const total = (rows) => rows.map(fold).reduce((sum, h) => mod(sum + h * h), 0);
const leg = (tick, [x, y, dx, dy, age]) => ({ x, y, dx, dy, start: 100 * tick - age });

function parts(value) {
  if (value === null) return [];
  if (Array.isArray(value)) return value.flatMap(parts);
  if (typeof value === "string") return [fold(Buffer.from(value))];
  return [mod(Math.floor(value * 1000))];
}

export class Refused extends Error {
  constructor(command, reason, text) {
    super(`${command} was refused (${reason}): ${text}`);
    this.reason = reason;
  }
}

export class Client extends EventEmitter {
  entities = new Map();
  variables = new Map();
  verified = 0;
  #sequence = 0;
  #waiting = new Map();
  #ending = null;

  /** If the connection is lost this emits "error", which also rejects every `once` that waits. */
  constructor(url, name) {
    super();
    this.socket = new WebSocket(url)
      .on("open", () => this.socket.send(encode(["hello", { protocol: 1, name }])))
      .on("message", (data) => this.#receive(decode(data)))
      .on("error", (error) => (this.#ending ??= error))
      .on("close", (code) => {
        this.#ending ??= new Error(`The connection closed with code ${code}.`);
        for (const { reject } of this.#waiting.values()) reject(this.#ending);
        if (!this.leaving) this.emit("error", this.#ending);
      });
  }

  get me() {
    return this.entities.get(this.welcome.id);
  }

  /** Resolves with the answer, once its frame has been applied, or rejects with a Refused. */
  send(command, args = {}) {
    return new Promise((resolve, reject) => {
      if (this.#ending) return reject(this.#ending);
      this.#waiting.set(++this.#sequence, { command, resolve, reject });
      this.socket.send(encode([command, this.#sequence, args]));
    });
  }

  async until(test) {
    while (!this.tick || !test()) await once(this, "frame");
  }

  leave() {
    this.leaving = true;
    this.socket.close(1000);
  }

  position({ x, y, dx, dy, start, speed }, tick = this.tick) {
    const length = Math.hypot(dx, dy) / 100;
    const walked = ((Math.max(0, tick - start / 100) / this.welcome.tick_rate) * speed) / 1000;
    const share = walked >= length ? 1 : walked / length;
    return [(x + share * dx) / 100, (y + share * dy) / 100];
  }

  checksums() {
    const bodies = [...this.entities.values()].map((e) =>
      [e.id, e.health, e.maxHealth, e.speed, e.x, e.y, e.x + e.dx, e.y + e.dy, e.start]);
    const values = [...this.variables].flatMap(([id, held]) =>
      [...held].map(([index, value]) => [id, index, ...parts(value)]));
    return [total(bodies), total(values)];
  }

  #receive([name, ...body]) {
    if (name === "welcome" || name === "reloaded") this.welcome = body[0];
    else if (name === "map") this.map = body[0];
    else if (name === "view" || name === "delta") this.#frame(name === "view", ...body);
    else if (name === "pong" || name === "walls") this.#answer(name, ...body);
    else if (name === "closed") this.#ending = new Error(`Closed (${body[0]}): ${body[1]}`);
  }

  #frame(isFullView, tick, enters, moves, changes, events, leaves, variables = []) {
    this.tick = tick;
    if (isFullView) for (const held of [this.entities, this.variables]) held.clear();
    for (const [id, index, name, health, maxHealth, speed, ...walk] of enters) {
      const kind = this.welcome.kinds[index];
      this.entities.set(id, { id, kind, name, health, maxHealth, speed, ...leg(tick, walk) });
    }
    for (const [id, ...walk] of moves) Object.assign(this.entities.get(id), leg(tick, walk));
    for (const [id, health, maxHealth, speed] of changes)
      Object.assign(this.entities.get(id), { health, maxHealth, speed });
    for (const [id, ...pairs] of variables) {
      if (!this.variables.has(id)) this.variables.set(id, new Map());
      for (let i = 0; i < pairs.length; i += 2) this.variables.get(id).set(pairs[i], pairs[i + 1]);
    }
    // Events go before the leaves, so that a listener can still look up a mob that has died.
    for (const [name, ...body] of events) {
      if (name === "accepted" || name === "refused") this.#answer(name, ...body);
      this.emit(name, ...body);
    }
    for (const id of leaves) for (const held of [this.entities, this.variables]) held.delete(id);
    const checksum = events.find(([name]) => name === "checksum");
    if (checksum) this.#verify(checksum.slice(1, 3));
    this.emit("frame");
  }

  #answer(name, sequence, ...body) {
    const { command, resolve, reject } = this.#waiting.get(sequence);
    this.#waiting.delete(sequence);
    if (name === "refused") reject(new Refused(command, ...body));
    else resolve(body);
  }

  #verify(theirs) {
    const ours = this.checksums();
    if (theirs.every((sum, i) => sum === ours[i])) return void this.verified++;
    this.emit("desync");
    this.send("resync").catch(() => {}); // if it is refused, the next checksum asks again
  }
}
