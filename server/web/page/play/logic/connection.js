// The connection to the server: the handshake, commands and their answers, redirects to other
// processes, and reconnection.
//
// It emits `message` for the server's messages, `dropped` when it will try to reconnect, and
// `ended(reason, text)` when it will not.

import { Emitter } from "../../common/emitter.js";

const RETRYABLE_REASONS =
  "too_fast busy unavailable draining stopping full no_hello bad_ticket".split(" ");
const NEVER_RESENT = ["steer", "ping", "walls", "resync"]; // pointless to send again
const FIRST_WAIT_MS = 250;
const LONGEST_WAIT_MS = 4000;
const SILENCE_MS = 8000;
const LOGIN_MS = 20000;
const HOP_MS = 5000; // login timeout in a cluster, where one process may be frozen
const MAX_HOPS = 5;
const MAX_UNANSWERED = 200;
const SEQUENCES_RESERVED = 1000;
const CLOSE_LEAVING = 1000;
const CLOSE_RESUMABLE = 4000; // any code but 1000 and 1001 keeps the session resumable

export class Connection extends Emitter {
  isOpen = false;
  isMoving = false; // whether a redirect to another process is under way during play
  expectsFrames = true;
  #open;
  #storage;
  #hello = null;
  #socket = null;
  #sequence = 0;
  #reserved = 0;
  #unanswered = new Map();
  #hasPlayed = false;
  #failures = 0;
  #hops = 0;
  #timer;

  /**
   * `open(url)` creates a websocket. `storage` has `read()` and `write(value)`, and survives a page
   * reload.
   */
  constructor(open, storage) {
    super();
    [this.#open, this.#storage] = [open, storage];
  }

  /**
   * Logs in. `proof` holds hello fields such as `mode`, `password` and `jwt`, and is empty for a
   * guest.
   */
  join(name, proof) {
    this.#begin({ name, proof });
  }

  /** The studio's JWT, if the player logged in with one. */
  get jwt() {
    return this.#hello?.proof?.jwt;
  }

  /** Like `send`, for a command that sets the password. Reconnects then use `password`. */
  async sendPassword(name, args, password) {
    const [hello, before] = [this.#hello, this.#hello?.proof];
    if (hello) hello.proof = { mode: "log_in", password };
    const answer = await this.send(name, args);
    if (hello && !answer.ok) hello.proof = before;
    return answer;
  }

  /** Resumes the session saved before a page reload, and returns whether there was one. */
  rejoin() {
    const saved = this.#storage.read();
    if (!saved) return false;
    this.#sequence = saved.sequence;
    this.#begin({ name: saved.name, resume: saved.resume, account: saved.account });
    this.#hasPlayed = true;
    return true;
  }

  /**
   * Sends a command. Resolves with `{ok, tick, x, y}`; a refusal has `{ok, reason, text}` and may
   * have the other fields too. `onAnswer` gets the answer earlier, before the rest of its frame is
   * processed.
   */
  send(name, args = {}, onAnswer = () => {}) {
    const canWait = this.isMoving && !NEVER_RESENT.includes(name);
    if (!this.isOpen && !canWait) {
      return Promise.resolve(failure(this.isMoving ? "lost" : "offline", "You are not connected."));
    }
    if (this.#unanswered.size >= MAX_UNANSWERED) {
      return Promise.resolve(failure("too_fast", "Too many commands are waiting for the server."));
    }
    const message = [name, ++this.#sequence, args];
    if (this.#sequence > this.#reserved) this.#saveSession();
    const canSend = this.isOpen && this.#socket.readyState === WebSocket.OPEN;
    if (canSend) this.#socket.send(JSON.stringify(message));
    return new Promise((resolve) => {
      this.#unanswered.set(message[1], { message, resolve, onAnswer });
    });
  }

  settle(sequence, answer) {
    const waiting = this.#unanswered.get(sequence);
    this.#unanswered.delete(sequence);
    if (answer.tick) waiting?.onAnswer(answer);
    waiting?.resolve(answer);
  }

  /** Logs out. With the name of another of the account's characters, logs in as that one. */
  leave(character) {
    const { password, jwt, device } = this.#hello?.proof ?? {};
    if (!character) return this.#end("left", "");
    if (!password && !jwt) return this.#end("switched", character); // a reload has dropped them
    this.#closeSocket(CLOSE_LEAVING);
    this.#failPending(() => true);
    this.emit("dropped");
    this.#begin({ name: character, proof: { mode: "log_in", password, jwt, device, character } });
  }

  /** Closes resumably as the page unloads. The browser's own close would end the session. */
  suspend() {
    if (this.#hello) this.#onDisconnect(null);
  }

  #begin(hello) {
    [this.#hello, this.#hasPlayed, this.#failures] = [hello, false, 0];
    this.#connect();
  }

  /**
   * Connects to the page's own server, or follows `redirect`. Only the page's own server is sent a
   * password.
   */
  #connect(redirect = null) {
    const isMoving = Boolean(redirect) && (this.isOpen || this.isMoving);
    this.#closeSocket(CLOSE_RESUMABLE);
    [this.isMoving, this.#hops] = [isMoving, redirect ? this.#hops + 1 : 0];
    const socket = (this.#socket = this.#open(redirect?.url ?? "ws"));
    this.#hello.name = redirect?.name ?? this.#hello.name;
    const { name, resume, shared } = this.#hello;
    const proof = redirect ? { ticket: redirect.ticket } : this.#hello.proof;
    const hello = { protocol: 1, name, ...proof, resume, resumable: true, cooldowns: true };
    socket.onopen = () => socket.send(JSON.stringify(["hello", hello]));
    socket.onmessage = ({ data }) => this.#receive(JSON.parse(data));
    socket.onclose = () => this.#onDisconnect(null);
    this.#timer = setTimeout(() => this.#onDisconnect(null), shared ? HOP_MS : LOGIN_MS);
  }

  #receive(message) {
    if (message[0] === "closed") return this.#closed(...message.slice(1));
    if (message[0] === "welcome") this.#welcomed(message[1]);
    if (message[0] === "credentials") this.#storeCredentials(message[1]);
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.expectsFrames && this.#onDisconnect(null), SILENCE_MS);
    this.emit("message", message);
    this.isMoving = false;
  }

  #closed(reason, text, redirect) {
    if (reason === "signed_up") this.#signedUp();
    else if (reason !== "moved") this.#onDisconnect(reason, text);
    else if (this.#hops < MAX_HOPS) this.#connect(redirect);
    else this.#onDisconnect(null);
  }

  /** Stores new credentials. Reconnects use "log_in", whichever mode obtained them. */
  #storeCredentials({ device, resume }) {
    const { password } = this.#hello.proof ?? {};
    if (password) this.#hello.proof = { mode: "log_in", password, device };
    if (resume) this.#hello.resume = resume;
    if (resume) this.#saveSession();
  }

  #signedUp() {
    for (const [sequence, { message }] of this.#unanswered) {
      if (message[0] === "sign_up") this.settle(sequence, { ok: true });
    }
    this.#hello.account = true;
    this.#connect();
  }

  #welcomed({ name, resume, resumed, account, shared }) {
    Object.assign(this.#hello, { name, resume, account, shared });
    if (this.jwt) this.#hello.proof.mode = "log_in";
    [this.isOpen, this.#hasPlayed, this.#failures, this.#hops] = [true, true, 0, 0];
    this.#saveSession();
    this.#failPending((command) => !resumed || NEVER_RESENT.includes(command));
    for (const { message } of this.#unanswered.values()) this.#socket.send(JSON.stringify(message));
  }

  #onDisconnect(reason, text = "The server cannot be reached, or is full.") {
    if (reason === "expired" && !this.#hello.account) return this.#end("guest_gone", text);
    const isRetryable = reason === null || RETRYABLE_REASONS.includes(reason);
    if (!this.#hasPlayed || !isRetryable) return this.#end(reason, text);
    this.#closeSocket(CLOSE_RESUMABLE);
    this.#failPending((command) => NEVER_RESENT.includes(command));
    // Back off with jitter, so that players do not all reconnect to a restarted server at once.
    const wait = Math.min(FIRST_WAIT_MS * 2 ** this.#failures++, LONGEST_WAIT_MS);
    const spread = 0.5 + Math.random() / 2;
    this.#timer = setTimeout(() => this.#connect(), wait * spread);
    this.emit("dropped");
  }

  #end(reason, text) {
    this.#closeSocket(CLOSE_LEAVING);
    this.#hello = null;
    this.#storage.write(null);
    this.#failPending(() => true);
    this.emit("ended", reason, text);
  }

  #closeSocket(code) {
    clearTimeout(this.#timer);
    if (this.#socket) {
      Object.assign(this.#socket, { onopen: null, onmessage: null, onclose: null }).close(code);
    }
    [this.#socket, this.isOpen, this.isMoving] = [null, false, false];
  }

  #failPending(isLost) {
    for (const [sequence, { message }] of this.#unanswered) {
      if (isLost(message[0])) this.settle(sequence, failure("lost", "The connection was lost."));
    }
  }

  #saveSession() {
    const { name, resume, account } = this.#hello;
    this.#reserved = this.#sequence + SEQUENCES_RESERVED;
    this.#storage.write({ name, resume, account, sequence: this.#reserved });
  }
}

function failure(reason, text) {
  return { ok: false, reason, text };
}
