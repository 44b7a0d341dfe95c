// Applies the changes that the `collections` message carries. protocol/collections.py defines them.

/** @import { CollectionChange, Collections } from "../../types/protocol.js" */

/**
 * Applies a whole message to the player's `own` collections and the `zone`'s.
 *
 * @param {Collections} known
 * @param {Partial<Collections<CollectionChange>>} update
 * @returns {Collections}
 */
export function applyCollections(known, { own = {}, zone = {} }) {
  return {
    own: applyChange(known.own, ["patch", own, []]),
    zone: applyChange(known.zone, ["patch", zone, []]),
  };
}

/**
 * Returns the new value. `before` stays as it is.
 *
 * @param {any} before
 * @param {CollectionChange} change
 * @returns {any}
 */
function applyChange(before, change) {
  if (change[0] === "splice") {
    const [, start, count, members] = change;
    return [...before.slice(0, start), ...members, ...before.slice(start + count)];
  }
  if (change[0] !== "patch") return change[1];
  const [[, changed, removed], members] = [change, new Map(Object.entries(before))];
  for (const key of removed) members.delete(key);
  for (const [key, each] of Object.entries(changed)) {
    members.set(key, applyChange(members.get(key), each));
  }
  return Object.fromEntries(members);
}
