// Applies the changes that the `collections` message carries. protocol/collections.py defines them.

/** Returns the new value. `before` stays as it is. */
export function applyChange(before, [kind, ...parts]) {
  if (kind === "splice") {
    const [start, count, members] = parts;
    return [...before.slice(0, start), ...members, ...before.slice(start + count)];
  }
  if (kind !== "patch") return parts[0];
  const [[changed, removed], members] = [parts, new Map(Object.entries(before))];
  for (const key of removed) members.delete(key);
  for (const [key, change] of Object.entries(changed)) {
    members.set(key, applyChange(members.get(key), change));
  }
  return Object.fromEntries(members);
}

/** Applies a whole message to the player's `own` collections and the `zone`'s. */
export function applyCollections(known, update) {
  const applied = (owner) => applyChange(known[owner], ["patch", update[owner] ?? {}, []]);
  return { own: applied("own"), zone: applied("zone") };
}

export function isContainer(value) {
  return Array.isArray(value?.singles) && typeof value.items === "object";
}
