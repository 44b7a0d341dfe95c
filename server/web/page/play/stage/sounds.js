// Plays the world's sounds for abilities and cues, quieter with distance and panned to their side.

import { fetchBlob, fetchJson, reportFailure } from "../../scene/assets.js";

const MUTED_KEY = "teem-muted";
const MAX_VOICES = 12;
const MIN_GAP_SECONDS = 0.08; // an area ability hits many at once, and should sound once
const MAX_LATE_MS = 300; // a sound that takes longer to load is not played that time
const MIN_GAIN = 0.15;

export class Sounds {
  #isMuted = localStorage.getItem(MUTED_KEY) === "true";
  #game;
  #views;
  #url;
  #index = null; // `{sounds, abilities}`
  #audio = null;
  #output = null;
  #buffers = new Map(); // promises, by URL
  #playedAt = new Map();
  #voices = 0;

  constructor(game, views) {
    [this.#game, this.#views] = [game, views];
    const ofAbility = (target, user, ability) => {
      const isTick = views.get(target)?.entity.effects.has(ability); // of an effect with that name
      if (!isTick) this.#play(own(this.#index?.abilities, ability), target);
    };
    game.on({ hit: ofAbility, healed: ofAbility, missed: ofAbility, cue: (source, name) => this.#play(name, source) });
    // A browser starts audio only after a gesture.
    for (const type of ["pointerup", "keydown"]) addEventListener(type, () => this.#audio?.resume());
  }

  get exist() {
    return Boolean(this.#url);
  }

  get isMuted() {
    return this.#isMuted;
  }

  set isMuted(isMuted) {
    this.#isMuted = isMuted;
    localStorage.setItem(MUTED_KEY, isMuted);
    if (this.#output) this.#output.gain.value = isMuted ? 0 : 1;
    this.#preload();
  }

  /** Loads the sounds of the current welcome, if they are new. */
  update() {
    const url = this.#game.welcome.sounds;
    if (url === this.#url) return;
    [this.#url, this.#index] = [url, null];
    if (url) this.#load(url).catch(reportFailure);
  }

  async #load(url) {
    const index = await fetchJson(url);
    if (url !== this.#url) return;
    this.#index = index;
    this.#preload();
  }

  /** Loads one sound at a time, so that the map and the sprites do not wait behind them. */
  async #preload() {
    for (const { url } of Object.values(this.#index?.sounds ?? {})) {
      if (!this.#isMuted) await this.#bufferOf(url);
    }
  }

  #bufferOf(url) {
    if (!this.#audio) {
      this.#audio = new AudioContext();
      this.#output = new GainNode(this.#audio);
      this.#output.connect(this.#audio.destination);
    }
    const decode = async (blob) => this.#audio.decodeAudioData(await blob.arrayBuffer());
    if (!this.#buffers.has(url)) this.#buffers.set(url, fetchBlob(url).then(decode).catch(reportFailure));
    return this.#buffers.get(url);
  }

  async #play(name, sourceId) {
    const [sound, now] = [own(this.#index?.sounds, name), performance.now()];
    if (!sound || this.#isMuted || document.hidden) return;
    if (now - this.#playedAt.get(name) < 1000 * MIN_GAP_SECONDS) return;
    this.#playedAt.set(name, now);
    const { gain, pan } = this.#placeOf(sourceId);
    const buffer = await this.#bufferOf(sound.url);
    const isLate = performance.now() - now > MAX_LATE_MS;
    if (!buffer || isLate || this.#voices >= MAX_VOICES || this.#audio.state !== "running") return;
    const voice = new AudioBufferSourceNode(this.#audio, { buffer });
    voice
      .connect(new GainNode(this.#audio, { gain: gain * sound.volume }))
      .connect(new StereoPannerNode(this.#audio, { pan }))
      .connect(this.#output);
    this.#voices += 1;
    voice.onended = () => (this.#voices -= 1);
    voice.start();
  }

  /** A source that is not in view, such as the zone itself, is heard in full. */
  #placeOf(id) {
    const { id: ownId, view } = this.#game.welcome;
    const [source, me] = [this.#views.get(id), this.#views.get(ownId)];
    if (!source || !me) return { gain: 1, pan: 0 };
    const share = Math.min(Math.hypot(source.x - me.x, source.y - me.y) / view, 1);
    return { gain: Math.max((1 - share) ** 2, MIN_GAIN), pan: Math.tanh((2 * (source.x - me.x)) / view) };
  }
}

function own(table, key) {
  return table && Object.hasOwn(table, key) ? table[key] : undefined;
}
