// The errors that a game's promises reject with.

/** A command or a login was refused. */
export class Refused extends Error {
  name = "Refused";

  /**
   * @param {string} reason
   * @param {string} text
   * @param {Partial<import("../types/api.js").Answer>} [answer]
   */
  constructor(reason, text, { tick, x, y } = {}) {
    super(`${reason}: ${text}`);
    /** A code, such as "no_target". */
    this.reason = reason;
    /** Words to show to the player. */
    this.text = text;
    /** With `x` and `y`, it is as in an `Answer`, if the zone refused the command. */
    this.tick = tick;
    this.x = x;
    this.y = y;
  }
}

/** The session has ended, or a command's answer was lost with the connection. */
export class Disconnected extends Error {
  name = "Disconnected";

  /**
   * @param {string} reason
   * @param {string} text
   */
  constructor(reason, text) {
    super(text ? `${reason}: ${text}` : reason);
    /** The server's code, such as "kicked", or else "lost" or "left". */
    this.reason = reason;
    this.text = text;
  }
}
