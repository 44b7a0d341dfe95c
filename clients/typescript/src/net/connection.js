// The connection to the server: the handshake, commands and their answers, redirects to other
// processes, and reconnection.

/** @import { OpenSocket, Outcome, Socket, Verdict } from "../../types/api.js" */
/** @import { Credentials, Message, Redirect, Welcome } from "../../types/protocol.js" */

import { Emitter } from "../emitter.js";
import { socketAddress } from "./address.js";
import { faultOf } from "./limits.js";

const RETRYABLE_REASONS =
  "too_fast too_many busy unavailable draining stopping full no_hello bad_ticket".split(" ");
const NEVER_RESENT = ["steer", "ping", "walls", "resync"]; // pointless to send again
const FIRST_WAIT_MS = 250;
const LONGEST_WAIT_MS = 4000;
const LONGEST_TIMER_MS = 2 ** 31 - 1; // a longer timer would fire at once
const SILENCE_MS = 8000;
const LOGIN_MS = 20000;
const HOP_MS = 5000; // login timeout in a cluster, where one process may be frozen
const MAX_HOPS = 5;
const MAX_UNANSWERED = 200;
const SEQUENCES_RESERVED = 1000;
const SOCKET_OPEN = 1;
const CLOSE_LEAVING = 1000;
const CLOSE_RESUMABLE = 4000; // any code but 1000 and 1001 keeps the session resumable
const UNREACHABLE = "The server cannot be reached, or is full.";

/**
 * @typedef {object} Proof The hello's fields that say who the player is. A guest has none.
 * @property {string} [mode]
 * @property {string} [password]
 * @property {string} [jwt]
 * @property {string} [device]
 * @property {string} [recovery_code]
 *
 * @typedef {{character?: string, class?: string}} Choice Sent only until the first welcome.
 *
 * @typedef {object} Login
 * @property {string} name
 * @property {Proof} proof
 * @property {Choice} [choice]
 * @property {string} [resume]
 * @property {boolean} [account]
 * @property {boolean} [shared]
 *
 * @typedef {{name: string, resume?: string, account?: boolean, sequence: number}} SavedSession
 *
 * @typedef {object} SessionStore A place that survives a page reload.
 * @property {() => SavedSession | null} read
 * @property {(session: SavedSession | null) => void} write
 *
 * @typedef {object} ConnectionOptions
 * @property {number} [reconnectMs] how long to keep trying; for ever by default
 * @property {boolean} [queuesOffline] whether commands wait for a reconnection, or fail at once
 * @property {SessionStore} [storage]
 * @property {OpenSocket} [openSocket]
 *
 * @typedef {object} Unanswered
 * @property {string} command
 * @property {string} text
 * @property {(outcome: Outcome) => void} resolve
 * @property {(verdict: Verdict) => void} [onAnswer]
 */

/**
 * It emits `message` for the server's messages, `dropped` when it will try to reconnect, and
 * `ended` when it will not. The reason is null if the server gave none.
 *
 * @extends {Emitter<{message: [Message], dropped: [], ended: [string | null, string]}>}
 */
export class Connection extends Emitter {
  isOpen = false;
  /** Whether a redirect to another process is under way during play. */
  isMoving = false;
  expectsFrames = true;
  #url;
  #options;
  /** @type {Login | null} */
  #login = null;
  /** @type {Socket | null} */
  #socket = null;
  #sequence = 0;
  #reserved = 0;
  /** @type {Map<number, Unanswered>} */
  #unanswered = new Map();
  #hasPlayed = false;
  #failures = 0;
  #hops = 0;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #deadline;

  /**
   * @param {string | URL} url
   * @param {ConnectionOptions} [options]
   */
  constructor(url, options = {}) {
    super();
    this.#url = socketAddress(url);
    this.#options = { reconnectMs: Infinity, ...options };
  }

  /**
   * Logs in.
   *
   * @param {string} name
   * @param {Proof & Choice} fields
   */
  join(name, { character, class: playerClass, ...proof }) {
    this.#begin({ name, proof, choice: { character, class: playerClass } });
  }

  /** The studio's JWT, if the player logged in with one. */
  get jwt() {
    return this.#login?.proof.jwt;
  }

  /** Resumes the session saved before a page reload, and returns whether there was one. */
  rejoin() {
    const saved = this.#options.storage?.read();
    if (!saved) return false;
    this.#sequence = saved.sequence;
    this.#begin({ name: saved.name, proof: {}, resume: saved.resume, account: saved.account });
    this.#hasPlayed = true;
    return true;
  }

  /**
   * Sends a command, and never rejects. `onAnswer` gets the answer earlier, before the rest of its
   * frame is processed.
   *
   * @param {string} command
   * @param {object} [args]
   * @param {(verdict: Verdict) => void} [onAnswer]
   * @returns {Promise<Outcome>}
   */
  send(command, args = {}, onAnswer = undefined) {
    const message = [command, this.#sequence + 1, args];
    const refusal = this.#refusalOf(command, message);
    if (refusal) return Promise.resolve(refusal);
    const [sequence, text] = [++this.#sequence, JSON.stringify(message)];
    if (sequence > this.#reserved) this.#saveSession();
    if (this.isOpen && this.#socket?.readyState === SOCKET_OPEN) this.#socket.send(text);
    return new Promise((resolve) => {
      this.#unanswered.set(sequence, { command, text, resolve, onAnswer });
    });
  }

  /**
   * Like `send`, for a command that sets the password. Reconnects then use `password`, or else the
   * command's `jwt`.
   *
   * @param {string} command
   * @param {{jwt?: string, [more: string]: unknown}} args
   * @param {string} [password]
   */
  async sendPassword(command, args, password) {
    const [login, before = {}] = [this.#login, this.#login?.proof];
    if (login) login.proof = { mode: "log_in", password, jwt: args.jwt };
    const outcome = await this.send(command, args);
    if (login && !outcome.ok) login.proof = before;
    return outcome;
  }

  /**
   * @param {number} sequence
   * @param {Outcome} outcome
   */
  settle(sequence, outcome) {
    const waiting = this.#unanswered.get(sequence);
    this.#unanswered.delete(sequence);
    if (outcome.tick) waiting?.onAnswer?.(/** @type {Verdict} */ (outcome));
    waiting?.resolve(outcome);
  }

  /**
   * Logs out. With the name of another of the account's characters, logs in as that one.
   *
   * @param {string} [character]
   */
  leave(character) {
    if (!this.#login) return;
    const { password, jwt, device } = this.#login.proof;
    if (!character) return this.#end("left", "");
    if (!password && !jwt) return this.#end("switched", character); // a reload has dropped them
    this.#closeSocket(CLOSE_LEAVING);
    this.#failPending(() => true);
    this.emit("dropped");
    this.join(character, { mode: "log_in", password, jwt, device, character });
  }

  /** Closes resumably as the page unloads. The browser's own close would end the session. */
  suspend() {
    if (this.#login) this.#onDisconnect(null);
  }

  /**
   * @param {string} command
   * @param {unknown[]} message
   */
  #refusalOf(command, message) {
    const willReturn = this.isMoving || (this.#options.queuesOffline && this.#login);
    if (!this.isOpen && !(willReturn && !NEVER_RESENT.includes(command))) {
      return failure(this.isMoving ? "lost" : "offline", "You are not connected.");
    }
    if (this.#unanswered.size >= MAX_UNANSWERED) {
      return failure("too_fast", "Too many commands are waiting for the server.");
    }
    const fault = faultOf(message);
    return fault ? failure("bad_arguments", fault) : null;
  }

  /** @param {Login} login */
  #begin(login) {
    [this.#login, this.#hasPlayed, this.#failures] = [login, false, 0];
    this.#connect();
  }

  /**
   * Connects to the first address, or follows `redirect`. Only the first address is sent a password.
   *
   * @param {Redirect} [redirect]
   */
  #connect(redirect) {
    const login = this.#login;
    if (!login) return;
    const isMoving = Boolean(redirect) && (this.isOpen || this.isMoving);
    this.#closeSocket(CLOSE_RESUMABLE);
    [this.isMoving, this.#hops] = [isMoving, redirect ? this.#hops + 1 : 0];
    login.name = redirect?.name ?? login.name;
    const { name, resume, choice, shared } = login;
    const proof = redirect ? { ticket: redirect.ticket } : login.proof;
    const resumable = this.#options.reconnectMs > 0;
    const hello = { protocol: 1, name, ...proof, ...choice, resume, resumable, cooldowns: true };
    this.#timer = setTimeout(() => this.#onDisconnect(null), shared ? HOP_MS : LOGIN_MS);
    try {
      this.#open(redirect ? socketAddress(redirect.url, this.#url) : this.#url, hello);
    } catch (error) {
      this.#onDisconnect(null, String(error)); // as when an https page is sent to a ws: address
    }
  }

  /**
   * @param {string} url
   * @param {object} hello
   */
  #open(url, hello) {
    const { openSocket = (...parts) => new WebSocket(...parts) } = this.#options;
    /** @type {Socket} */
    const socket = (this.#socket = openSocket(url, "teem.json"));
    let why = UNREACHABLE;
    socket.onopen = () => socket.send(JSON.stringify(["hello", hello]));
    socket.onmessage = ({ data }) => this.#receive(parse(data));
    socket.onerror = ({ message }) => (why = message || why); // browsers give no message
    socket.onclose = () => this.#onDisconnect(null, why);
  }

  /** @param {Message | null} message */
  #receive(message) {
    if (!message) return this.#end(null, "The server does not speak Teem's protocol.");
    if (message[0] === "closed") return this.#closed(message[1], message[2], message[3]);
    if (message[0] === "welcome") this.#welcomed(message[1]);
    if (message[0] === "credentials") this.#storeCredentials(message[1]);
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.expectsFrames && this.#onDisconnect(null), SILENCE_MS);
    this.emit("message", message);
    this.isMoving = false;
  }

  /**
   * @param {string | null} reason
   * @param {string} text
   * @param {Redirect} redirect
   */
  #closed(reason, text, redirect) {
    if (reason === "signed_up") this.#signedUp();
    else if (reason !== "moved") this.#onDisconnect(reason, text);
    else if (this.#hops < MAX_HOPS) this.#connect(redirect);
    else this.#onDisconnect(null, `The client was redirected ${MAX_HOPS} times.`);
  }

  /**
   * Stores new credentials. Reconnects use "log_in", whichever mode obtained them.
   *
   * @param {Credentials} credentials
   */
  #storeCredentials({ device, resume }) {
    const login = /** @type {Login} */ (this.#login);
    const { password, device: before } = login.proof;
    if (password) login.proof = { mode: "log_in", password, device: device ?? before };
    if (resume) login.resume = resume;
    if (resume) this.#saveSession();
  }

  #signedUp() {
    for (const [sequence, { command }] of this.#unanswered) {
      if (command === "sign_up") this.settle(sequence, { ok: true });
    }
    /** @type {Login} */ (this.#login).account = true;
    this.#connect();
  }

  /** @param {Welcome} welcome */
  #welcomed({ name, resume, resumed, account, shared }) {
    const login = /** @type {Login} */ (this.#login);
    Object.assign(login, { name, resume, account, shared, choice: {} });
    // So that a reconnection never creates a deleted account again.
    if (login.proof.password || login.proof.jwt) login.proof.mode = "log_in";
    [this.isOpen, this.#hasPlayed, this.#failures, this.#hops] = [true, true, 0, 0];
    clearTimeout(this.#deadline);
    this.#saveSession();
    this.#failPending((command) => !resumed || NEVER_RESENT.includes(command));
    for (const { text } of this.#unanswered.values()) this.#socket?.send(text);
  }

  /** @param {string | null} reason */
  #onDisconnect(reason, text = UNREACHABLE) {
    if (reason === "expired" && !this.#login?.account) return this.#end("guest_gone", text);
    const { reconnectMs } = this.#options;
    const isRetryable = reason === null || RETRYABLE_REASONS.includes(reason);
    if (!this.#hasPlayed || !isRetryable || !reconnectMs) return this.#end(reason, text);
    this.#closeSocket(CLOSE_RESUMABLE);
    this.#failPending((command) => NEVER_RESENT.includes(command));
    if (!this.#failures && reconnectMs <= LONGEST_TIMER_MS) {
      this.#deadline = setTimeout(() => this.#end(reason, text), reconnectMs);
    }
    // Back off with jitter, so that players do not all reconnect to a restarted server at once.
    const wait = Math.min(FIRST_WAIT_MS * 2 ** this.#failures++, LONGEST_WAIT_MS);
    const spread = 0.5 + Math.random() / 2;
    this.#timer = setTimeout(() => this.#connect(), wait * spread);
    this.emit("dropped");
  }

  /**
   * @param {string | null} reason
   * @param {string} text
   */
  #end(reason, text) {
    this.#closeSocket(CLOSE_LEAVING);
    clearTimeout(this.#deadline);
    this.#login = null;
    this.#options.storage?.write(null);
    this.#failPending(() => true);
    this.emit("ended", reason, text);
  }

  /** @param {number} code */
  #closeSocket(code) {
    clearTimeout(this.#timer);
    const deaf = { onopen: null, onmessage: null, onerror: null, onclose: null };
    if (this.#socket) Object.assign(this.#socket, deaf);
    this.#socket?.close(code);
    [this.#socket, this.isOpen, this.isMoving] = [null, false, false];
  }

  /** @param {(command: string) => boolean} isLost */
  #failPending(isLost) {
    for (const [sequence, { command }] of this.#unanswered) {
      if (isLost(command)) this.settle(sequence, failure("lost", "The connection was lost."));
    }
  }

  #saveSession() {
    const { name, resume, account } = /** @type {Login} */ (this.#login);
    this.#reserved = this.#sequence + SEQUENCES_RESERVED;
    this.#options.storage?.write({ name, resume, account, sequence: this.#reserved });
  }
}

/**
 * @param {string} reason
 * @param {string} text
 * @returns {Outcome}
 */
function failure(reason, text) {
  return { ok: false, reason, text };
}

/**
 * @param {string} text
 * @returns {Message | null}
 */
function parse(text) {
  try {
    const message = JSON.parse(text);
    return Array.isArray(message) ? /** @type {Message} */ (message) : null;
  } catch {
    return null;
  }
}
