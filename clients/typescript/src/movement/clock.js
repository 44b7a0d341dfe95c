// Estimates the server's current tick, including its fractional part.

const TRIES = 3;
const EASING_MS = 400; // a correction is spread over about this long, so that nothing jumps
const MIN_MARGIN_MS = 25;
const MAX_MARGIN_MS = 200;

export class Clock {
  tickRate = 20;
  pace = 1;
  roundTripMs = 0;
  #marginMs = MIN_MARGIN_MS;
  #tick = 0;
  #at = 0;
  #slip = 0; // error still to be smoothed out, in ticks, as of `#at`
  #isSyncing = false;

  get now() {
    const elapsed = performance.now() - this.#at;
    return this.#tick + this.#ticksIn(elapsed) + this.#slip * Math.exp(-elapsed / EASING_MS);
  }

  /** The one-way latency of a command or a frame, with a margin for jitter, in ticks. */
  get lead() {
    return this.#ticksIn(this.roundTripMs / 2 + this.#marginMs);
  }

  /** The tick at which a command sent now can take effect. The player is drawn at this time. */
  get ahead() {
    return this.now + this.lead;
  }

  /** The tick at which a command sent now is likely to reach the server. */
  get arrival() {
    return this.now + this.#ticksIn(this.roundTripMs / 2);
  }

  /** The latest tick for which every leg is known. Other entities are drawn at this time. */
  get behind() {
    return this.pace ? this.now - this.lead - 1 : this.now;
  }

  /**
   * @param {number} pace
   * @param {number} tick
   */
  setPace(pace, tick) {
    this.pace = pace;
    this.jump(tick);
  }

  /** @param {number} tick */
  jump(tick) {
    [this.#tick, this.#at, this.#slip] = [tick, performance.now(), 0];
  }

  /** @param {number} tick */
  onFrame(tick) {
    if (!this.pace) this.jump(tick);
    else if (tick > this.now + 1) this.#correct(tick);
  }

  /**
   * Grows the jitter margin when a command arrives late, and otherwise shrinks it slowly.
   *
   * @param {boolean} wasLate
   */
  recordArrival(wasLate) {
    const margin = this.#marginMs + (wasLate ? 10 : -0.25);
    this.#marginMs = Math.min(Math.max(margin, MIN_MARGIN_MS), MAX_MARGIN_MS);
  }

  /**
   * Corrects the clock from the fastest of a few pings.
   *
   * @param {() => Promise<{ok: boolean, tick?: number}>} ping
   */
  async sync(ping) {
    if (this.#isSyncing) return;
    this.#isSyncing = true;
    let best = null;
    for (let tries = 0; tries < TRIES && this.pace; tries++) {
      const [sent, pace] = [performance.now(), this.pace];
      const { ok, tick = 0 } = await ping();
      const took = performance.now() - sent;
      if (!ok || pace !== this.pace) best = null;
      else if (!best || took < best.took) best = { tick, took, at: sent + took / 2 };
    }
    this.#isSyncing = false;
    if (!best) return;
    this.roundTripMs = best.took;
    this.#correct(best.tick + this.#ticksIn(performance.now() - best.at));
  }

  /** @param {number} tick */
  #correct(tick) {
    const slip = this.now - tick;
    this.jump(tick);
    if (Math.abs(slip) < this.#ticksIn(EASING_MS)) this.#slip = slip;
  }

  /** @param {number} ms */
  #ticksIn(ms) {
    return (ms / 1000) * this.tickRate * this.pace;
  }
}
