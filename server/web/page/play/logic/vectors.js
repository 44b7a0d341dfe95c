// 2D vector helpers. A point or a direction is [x, y].

export const minus = (a, b) => [a[0] - b[0], a[1] - b[1]];
export const dot = (a, b) => a[0] * b[0] + a[1] * b[1];
export const cross = (a, b) => a[0] * b[1] - a[1] * b[0];
export const distanceBetween = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);
export const along = (from, way, run) => [from[0] + way[0] * run, from[1] + way[1] * run];

/** Returns the normalised vector, or null for a zero vector. */
export function unit([x, y]) {
  const length = Math.hypot(x, y);
  return length ? [x / length, y / length] : null;
}
