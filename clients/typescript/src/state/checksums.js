// Checksums of the replicated state, as specified in docs/reference/protocol.md.

const P = 67108859;
const MULTIPLIER = 8191;
const encoder = new TextEncoder();

/** @param {Iterable<import("./entity.js").Entity<any>>} entities */
export function checksumOfEntities(entities) {
  let total = 0;
  for (const { id, health, maxHealth, leg } of entities) {
    const { speed, x, y, dx, dy, start } = leg;
    total = withTerm(total, [id, health, maxHealth, speed, x, y, x + dx, y + dy, start]);
  }
  return total;
}

/**
 * @param {{id: number, vars: Iterable<[string, unknown]>}[]} holders
 * @param {string[]} names the welcome's `variables`
 */
export function checksumOfVariables(holders, names) {
  let total = 0;
  for (const { id, vars } of holders) {
    for (const [name, value] of vars) {
      total = withTerm(total, [id, names.indexOf(name), ...partsOf(value)]);
    }
  }
  return total;
}

/** @param {unknown} value */
function partsOf(value) {
  if (typeof value === "string") return [mixed([...encoder.encode(value)])];
  return [value ?? []].flat().map((each) => Math.floor(Number(each) * 1000));
}

/**
 * @param {number} total
 * @param {number[]} parts
 */
function withTerm(total, parts) {
  const hash = mixed(parts);
  return (total + hash * hash) % P;
}

/** @param {number[]} parts */
function mixed(parts) {
  return parts.reduce((hash, part) => (hash * MULTIPLIER + (part % P) + P) % P, 0);
}
