// A minimal event emitter.

export class Emitter {
  #listeners = new Map();

  /** Adds listeners, given as `{eventName: listener}`. */
  on(listeners) {
    for (const [name, listener] of Object.entries(listeners)) {
      this.#listeners.set(name, [...(this.#listeners.get(name) ?? []), listener]);
    }
  }

  emit(name, ...parts) {
    for (const listener of this.#listeners.get(name) ?? []) listener(...parts);
  }
}
