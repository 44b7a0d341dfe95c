/**
 * Returns whether a point is in an area of effect, or within `margin` of it. Walls are ignored.
 *
 * @param {import("../../types/protocol.js").PlacedArea} area
 * @param {number} x
 * @param {number} y
 */
export function areaContains(area, x, y, margin = 0) {
  const { area: reach, cone = 360, line = 0, ring = 0 } = area;
  const apart = Math.hypot(x - area.x, y - area.y);
  const turn = Math.atan2(y - area.y, x - area.x) - (area.direction * Math.PI) / 180;
  const [ahead, aside] = [apart * Math.cos(turn), Math.abs(apart * Math.sin(turn))];
  if (apart + margin < ring) return false;
  if (line) return -margin <= ahead && ahead <= reach + margin && aside <= line / 2 + margin;
  const beyond = Math.atan2(aside, ahead) - (cone * Math.PI) / 360;
  const gap = apart * Math.sin(Math.min(Math.max(beyond, 0), Math.PI / 2));
  return apart <= reach + margin && gap <= margin + 1e-9;
}
