// Things that are drawn for a moment. There are never more than a few, even in a hidden tab.

export class TimedEffects {
  #items = [];
  #most;

  constructor(most) {
    this.#most = most;
  }

  /** `draw` is called with how much of its time has gone, from 0 to 1. It replaces its `key`. */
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
