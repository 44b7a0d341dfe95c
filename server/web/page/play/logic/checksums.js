// Checksums of the replicated state, as specified in docs/reference/protocol.md.

const P = 67108859;
const MULTIPLIER = 8191;
const encoder = new TextEncoder();

export function checksumOfEntities(entities) {
  let total = 0;
  for (const { id, health, maxHealth, leg } of entities) {
    const { speed, x, y, dx, dy, start } = leg;
    total = withTerm(total, [id, health, maxHealth, speed, x, y, x + dx, y + dy, start]);
  }
  return total;
}

/** Each holder is `{id, vars}`, and `names` is the welcome's `variables`. */
export function checksumOfVariables(holders, names) {
  let total = 0;
  for (const { id, vars } of holders) {
    for (const [name, value] of vars) {
      total = withTerm(total, [id, names.indexOf(name), ...partsOf(value)]);
    }
  }
  return total;
}

function partsOf(value) {
  if (typeof value === "string") return [mixed(encoder.encode(value))];
  return [value ?? []].flat().map((each) => Math.floor(each * 1000));
}

function withTerm(total, parts) {
  const hash = mixed(parts);
  return (total + hash * hash) % P;
}

function mixed(parts) {
  return parts.reduce((hash, part) => (hash * MULTIPLIER + (part % P) + P) % P, 0);
}
