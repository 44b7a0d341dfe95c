/** @import { Listener, Listeners } from "../types/api.js" */

/**
 * A typed event emitter. `Events` gives the members of each event, by name.
 *
 * @template Events
 */
export class Emitter {
  /** @type {Map<PropertyKey, Function[]>} */
  #listeners = new Map();

  /**
   * Adds a listener.
   *
   * @template {keyof Events} Name
   * @overload
   * @param {Name} name
   * @param {Listener<Events[Name]>} listener
   * @returns {void}
   */
  /**
   * Adds listeners, given as `{eventName: listener}`.
   *
   * @overload
   * @param {Listeners<Events>} listeners
   * @returns {void}
   */
  /**
   * @param {any} first
   * @param {any} [second]
   * @returns {void}
   */
  on(first, second) {
    const added = typeof first === "string" ? [[first, second]] : Object.entries(first);
    for (const [name, listener] of added) {
      if (typeof listener !== "function") throw new TypeError(`"${name}" needs a listener`);
      this.#listeners.set(name, [...this.#of(name), listener]);
    }
  }

  /**
   * Removes a listener.
   *
   * @template {keyof Events} Name
   * @param {Name} name
   * @param {Listener<Events[Name]>} listener
   */
  off(name, listener) {
    const others = this.#of(name).filter((each) => each !== listener);
    this.#listeners.set(name, others);
  }

  /**
   * Calls the listeners. As in the DOM, an error in one is reported as uncaught, and stops neither
   * the other listeners nor the frame that is being applied.
   *
   * @param {string} name
   * @param {any[]} members
   */
  emit(name, ...members) {
    for (const listener of this.#of(name)) {
      try {
        listener(...members);
      } catch (error) {
        queueMicrotask(() => {
          throw error;
        });
      }
    }
  }

  /** @param {PropertyKey} name */
  #of(name) {
    return this.#listeners.get(name) ?? [];
  }
}
