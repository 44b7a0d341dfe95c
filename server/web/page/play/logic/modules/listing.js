// A list that the server sends only when it is asked, such as a mailbox.
//
// A command's messages arrive before its `accepted`, so they are gathered until then. One request
// is under way at a time, and requests keep within the command's rate limit.

const PASSING = ["too_fast", "lost", "offline"]; // refusals after which it asks again
const RETRY_MS = 1000;
export const WHEREABOUTS_MS = 30000; // no message says that a player has changed zones

export class Listing {
  answer = null; // the fields of each message, by the message's name
  answered = null; // the `args` that `answer` is for, which each `look` makes anew
  failure = null; // the text of a refusal
  #game;
  #gathered = null;
  #isStale = true;
  #isWanted = false;
  #notBefore = 0;
  #askedAt = 0;
  #refilledAt = new Map(); // by command: when its whole burst is available again

  constructor(game, command, args = {}) {
    [this.#game, this.command, this.args] = [game, command, args];
    game.on({
      message: (tick, name, fields) => this.#gathered?.set(name, fields),
      welcome: () => this.invalidate(),
      edited: () => this.invalidate(),
      frame: () => this.#isWanted && this.update(),
    });
  }

  /** Changes what is listed. */
  look(command, args = {}) {
    if (command !== this.command) this.answer = null;
    [this.command, this.args] = [command, args];
    this.invalidate();
  }

  /** Asks again for the same list, as the player has asked to. */
  reload() {
    this.look(this.command, { ...this.args });
  }

  /** Has the next `update` ask again. */
  invalidate() {
    [this.#isStale, this.failure] = [true, null];
  }

  /** Asks again as soon as it can, even if no window calls `update`. */
  prefetch() {
    this.invalidate();
    this.#isWanted = true;
  }

  /** Runs a command that changes the list. A refusal too may mean that the list is out of date. */
  async change(command, args) {
    const isAccepted = await this.#game.modules.run(command, args);
    this.invalidate();
    return isAccepted;
  }

  /** Asks the server, if the list is out of date or is older than `maxAgeMs`. */
  update(maxAgeMs = Infinity) {
    const { isLive, modules } = this.#game;
    if (performance.now() - this.#askedAt > maxAgeMs) this.invalidate();
    if (!this.#isStale || this.#gathered || !isLive) return;
    if (!modules.offers(this.command)) this.#isWanted = false;
    else if (this.#takeTurn()) this.#ask();
  }

  #takeTurn() {
    const { rate, burst } = this.#game.welcome.commands[this.command];
    const [now, interval] = [performance.now(), 1000 / rate];
    const refilledAt = Math.max(this.#refilledAt.get(this.command) ?? 0, now);
    if (now < this.#notBefore || refilledAt - now > (burst - 1) * interval) return false;
    this.#refilledAt.set(this.command, refilledAt + interval);
    return true;
  }

  async #ask() {
    const { command, args } = this;
    const { connection, modules } = this.#game;
    [this.#gathered, this.#isStale, this.#isWanted] = [new Map(), false, false];
    this.#askedAt = performance.now();
    const { ok, reason, text } = await connection.send("command", modules.request(command, args));
    const gathered = Object.fromEntries(this.#gathered);
    this.#gathered = null;
    if (args !== this.args) return; // the player has moved on to another list
    if (ok) [this.answer, this.answered] = [gathered, args];
    else if (!PASSING.includes(reason)) this.failure = text;
    else [this.#isStale, this.#notBefore] = [true, performance.now() + RETRY_MS];
  }
}
