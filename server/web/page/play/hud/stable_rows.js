// Keeps the rows of a list where they are, so that a press never lands on a row that has just
// moved. A row that goes leaves a gap, and a new row goes at the end.

const MAX_GAPS = 100; // past which the gaps close
let generation = 0;

/** Closes the gaps in every list. Call it when the player opens a window or a section. */
export function closeGaps() {
  generation++;
}

export class StableRows {
  #keyOf;
  #rows = new Map();
  #scope;
  #generation = generation;

  constructor(keyOf = (value) => value) {
    this.#keyOf = keyOf;
  }

  /**
   * Returns `{value, isGone}` for each row. The gaps close if `scope` is not what it last was, or
   * if there are no values.
   */
  arrange(values, scope = null) {
    const isFresh = scope !== this.#scope || generation !== this.#generation || !values.length;
    if (isFresh || this.#rows.size > values.length + MAX_GAPS) this.#rows.clear();
    [this.#scope, this.#generation] = [scope, generation];
    for (const [key, { value }] of this.#rows) this.#rows.set(key, { value, isGone: true });
    for (const value of values) this.#rows.set(this.#keyOf(value), { value, isGone: false });
    return [...this.#rows.values()];
  }
}

/** Builds arranged rows. One that has gone keeps its size, but is faded and cannot be used. */
export function buildRows(rows, build) {
  return rows.map(({ value, isGone }, index) => {
    const built = build(value, index);
    for (const node of isGone ? [built].flat().filter(Boolean) : []) {
      node.inert = true;
      node.classList.add("gone");
      node.setAttribute("aria-hidden", "true");
    }
    return built;
  });
}
