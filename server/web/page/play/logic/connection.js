// The line to the server: the hello, commands and their answers, going on to another process, and
// coming back after a drop.
//
// It emits `message` for all that the server says, `dropped` when it is going to try again, and
// `ended(reason, text)` when it is not.

import { Emitter } from "../../common/emitter.js";

const RETRYABLE_REASONS =
  "too_fast busy unavailable draining stopping full no_hello bad_ticket".split(" ");
const NEVER_RESENT = ["steer", "ping", "walls", "resync"]; // pointless to send again
const FIRST_WAIT_MS = 250;
const LONGEST_WAIT_MS = 4000;
const SILENCE_MS = 8000;
const LOGIN_MS = 20000;
const HOP_MS = 5000; // to log in to a world of several processes, one of which may be frozen
const MAX_HOPS = 5;
const MAX_UNANSWERED = 200;
const SEQUENCES_RESERVED = 1000;
const CLOSE_LEAVING = 1000;
const CLOSE_RESUMABLE = 4000; // any code but 1000 and 1001 keeps the character's seat

export class Connection extends Emitter {
  isOpen = false;
  isMoving = false; // to another process, in play
  expectsFrames = true;
  #open;
  #memory;
  #hello = null;
  #socket = null;
  #sequence = 0;
  #reserved = 0;
  #unanswered = new Map();
  #hasPlayed = false;
  #failures = 0;
  #hops = 0;
  #timer;

  /** `open(url)` makes a websocket. `memory` has `read()` and `write(value)`, and outlasts a reload. */
  constructor(open, memory) {
    super();
    [this.#open, this.#memory] = [open, memory];
  }

  /** `proof` has such as the hello's `mode`, `password` and `jwt`; a guest's is empty. */
  join(name, proof) {
    this.#begin({ name, proof });
  }

  /** The studio's own token, if that is what it logged in with. */
  get jwt() {
    return this.#hello?.proof?.jwt;
  }

  /** As `send`, for a command after which it must log in with another password. */
  async sendPassword(name, args, password) {
    const [hello, before] = [this.#hello, this.#hello?.proof];
    if (hello) hello.proof = { mode: "log_in", password };
    const answer = await this.send(name, args);
    if (hello && !answer.ok) hello.proof = before;
    return answer;
  }

  /** Whether there is a character from before a reload to go back to. */
  rejoin() {
    const saved = this.#memory.read();
    if (!saved) return false;
    this.#sequence = saved.sequence;
    this.#begin({ name: saved.name, resume: saved.resume, account: saved.account });
    this.#hasPlayed = true;
    return true;
  }

  /**
   * Gives `{ok, tick, x, y}`, or for a refusal `{ok, reason, text}` and perhaps those too.
   * `onAnswer` gets the server's answer sooner, before the rest of its frame is looked at.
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
    if (this.#sequence > this.#reserved) this.#remember();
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

  leave() {
    this.#end("left", "");
  }

  /** As the page goes. Left to itself, the browser would say goodbye for good. */
  suspend() {
    if (this.#hello) this.#lose(null);
  }

  #begin(hello) {
    [this.#hello, this.#hasPlayed, this.#failures] = [hello, false, 0];
    this.#connect();
  }

  /** To the page's own server, or to where it has been sent on. Only the first gets a password. */
  #connect(onward = null) {
    const isMoving = Boolean(onward) && (this.isOpen || this.isMoving);
    this.#closeSocket(CLOSE_RESUMABLE);
    [this.isMoving, this.#hops] = [isMoving, onward ? this.#hops + 1 : 0];
    const socket = (this.#socket = this.#open(onward?.url ?? "ws"));
    this.#hello.name = onward?.name ?? this.#hello.name;
    const { name, resume, shared } = this.#hello;
    const proof = onward ? { ticket: onward.ticket } : this.#hello.proof;
    const hello = { protocol: 1, name, ...proof, resume, resumable: true, cooldowns: true };
    socket.onopen = () => socket.send(JSON.stringify(["hello", hello]));
    socket.onmessage = ({ data }) => this.#hear(JSON.parse(data));
    socket.onclose = () => this.#lose(null);
    this.#timer = setTimeout(() => this.#lose(null), shared ? HOP_MS : LOGIN_MS);
  }

  #hear(message) {
    if (message[0] === "closed") return this.#closed(...message.slice(1));
    if (message[0] === "welcome") this.#welcomed(message[1]);
    if (message[0] === "credentials") this.#keep(message[1]);
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.expectsFrames && this.#lose(null), SILENCE_MS);
    this.emit("message", message);
    this.isMoving = false;
  }

  #closed(reason, text, onward) {
    if (reason === "signed_up") this.#signedUp();
    else if (reason !== "moved") this.#lose(reason, text);
    else if (this.#hops < MAX_HOPS) this.#connect(onward);
    else this.#lose(null);
  }

  /** From now on it logs in, whatever it did to get these. */
  #keep({ device, resume }) {
    const { password } = this.#hello.proof ?? {};
    if (password) this.#hello.proof = { mode: "log_in", password, device };
    if (resume) this.#hello.resume = resume;
    if (resume) this.#remember();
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
    this.#remember();
    this.#failPending((command) => !resumed || NEVER_RESENT.includes(command));
    for (const { message } of this.#unanswered.values()) this.#socket.send(JSON.stringify(message));
  }

  #lose(reason, text = "The server cannot be reached, or is full.") {
    if (reason === "expired" && !this.#hello.account) return this.#end("guest_gone", text);
    const isRetryable = reason === null || RETRYABLE_REASONS.includes(reason);
    if (!this.#hasPlayed || !isRetryable) return this.#end(reason, text);
    this.#closeSocket(CLOSE_RESUMABLE);
    this.#failPending((command) => NEVER_RESENT.includes(command));
    // Spread out, so that a restarted server is not met by all of its players at once.
    const wait = Math.min(FIRST_WAIT_MS * 2 ** this.#failures++, LONGEST_WAIT_MS);
    const spread = 0.5 + Math.random() / 2;
    this.#timer = setTimeout(() => this.#connect(), wait * spread);
    this.emit("dropped");
  }

  #end(reason, text) {
    this.#closeSocket(CLOSE_LEAVING);
    this.#hello = null;
    this.#memory.write(null);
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

  #remember() {
    const { name, resume, account } = this.#hello;
    this.#reserved = this.#sequence + SEQUENCES_RESERVED;
    this.#memory.write({ name, resume, account, sequence: this.#reserved });
  }
}

function failure(reason, text) {
  return { ok: false, reason, text };
}
