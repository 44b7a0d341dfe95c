// A list of short-lived visual effects. It is capped, so it cannot grow in a hidden tab.

export class TimedEffects {
  #items = [];
  #most;

  constructor(most) {
    this.#most = most;
  }

  /**
   * Adds an effect, replacing any with the same `key`. `draw` is called with the context and the
   * effect's progress, from 0 to 1.
   */
  add(seconds, draw, { delay = 0, key } = {}) {
    if (key !== undefined) this.#items = this.#items.filter((each) => each.key !== key);
    this.#items.push({ from: performance.now() / 1000 + delay, seconds, draw, key });
    if (this.#items.length > this.#most) this.#items.shift();
  }

  draw(context) {
    const now = performance.now() / 1000;
    this.#items = this.#items.filter(({ from, seconds }) => now < from + seconds);
    for (const { from, seconds, draw } of this.#items) {
      if (now < from) continue;
      context.save();
      draw(context, (now - from) / seconds);
      context.restore();
    }
  }
}
