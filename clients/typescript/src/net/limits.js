// The limits on a client's message. The server closes the connection of a client that passes one.

const MAX_BYTES = 4096;
const MAX_MEMBERS = 16;
const MAX_CONTAINERS = 64;
const MAX_DEPTH = 8;
const MAX_NUMBER = 2 ** 63; // the server reads whole numbers into 64 bits
const LONE_SURROGATE = /\p{Surrogate}/u;
const encoder = new TextEncoder();

/**
 * Returns why a message cannot be sent, or null if it can.
 *
 * @param {unknown[]} message
 */
export function faultOf(message) {
  /** @type {[object, number][]} */
  const containers = [[message, 1]];
  for (const [container, depth] of containers) {
    if (containers.length > MAX_CONTAINERS || depth > MAX_DEPTH) {
      return `A command has at most ${MAX_CONTAINERS} arrays and objects, ${MAX_DEPTH} deep.`;
    }
    const entries = Object.entries(container).filter(([, value]) => value !== undefined);
    if (entries.length > MAX_MEMBERS) {
      return `An array or an object has at most ${MAX_MEMBERS} members.`;
    }
    for (const part of entries.flat()) {
      if (part && typeof part === "object") containers.push([part, depth + 1]);
      else if (faultOfValue(part)) return faultOfValue(part);
    }
  }
  const isTooLong = encoder.encode(JSON.stringify(message)).length > MAX_BYTES;
  return isTooLong ? `A command has at most ${MAX_BYTES} bytes.` : null;
}

/** @param {unknown} value */
function faultOfValue(value) {
  switch (typeof value) {
    case "number":
      return Math.abs(value) < MAX_NUMBER ? null : `${value} is not a number that can be sent.`;
    case "string":
      return LONE_SURROGATE.test(value) ? "The text has half of a surrogate pair." : null;
    case "boolean":
    case "object":
      return null;
    default:
      return `A ${typeof value} cannot be sent.`;
  }
}
