// Polygon areas of the map, with bounding boxes so that the rings near any box are quick to find.
// A box is [left, top, right, bottom].

export class Area {
  /** With `isInverted`, the area is everything outside the polygons. */
  constructor(polygons, isInverted = false) {
    this.isInverted = isInverted;
    this.rings = polygons.flatMap((rings) => rings.map((points, index) => ringOf(points, index > 0 !== isInverted)));
    this.box = isInverted ? [-Infinity, -Infinity, Infinity, Infinity] : boxOf(this.rings.flatMap(cornersOf));
  }

  ringsNear(box) {
    return overlap(this.box, box) ? this.rings.filter((ring) => overlap(ring.box, box)) : [];
  }
}

/** Builds a ring, wound so that the area is on its right when y grows downwards. */
function ringOf(points, isHole) {
  const [area, box] = [signedArea(points), boxOf(points)];
  const [width, height] = [box[2] - box[0], box[3] - box[1]];
  const fullness = Math.abs(area) / (width * height);
  return {
    points: area > 0 === isHole ? [...points].reverse() : points,
    isHole,
    box,
    x: box[0] + width / 2,
    y: box[1] + height / 2,
    radius: Math.min(width, height) / 2,
    isCircle: points.length === 16 && Math.abs(width / height - 1) < 0.01 && Math.abs(fullness - 0.7956) < 0.001,
  };
}

/** Returns a polygon's area, which is positive if its points run clockwise. */
export function signedArea(points) {
  let sum = 0;
  for (let index = 2; index < points.length; index++) {
    const [first, before, point] = [points[0], points[index - 1], points[index]];
    sum += (before[0] - first[0]) * (point[1] - first[1]) - (point[0] - first[0]) * (before[1] - first[1]);
  }
  return sum / 2;
}

/** Simplifies an outline by dropping points within `distance` of the last point kept. */
export function thinned(points, distance) {
  if (points.length <= 4) return points;
  let last = points[0];
  return points.filter((point, index) => {
    if (index && Math.abs(point[0] - last[0]) + Math.abs(point[1] - last[1]) < distance) return false;
    last = point;
    return true;
  });
}

function cornersOf({ box }) {
  return [box.slice(0, 2), box.slice(2)];
}

function boxOf(points) {
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const [x, y] of points) {
    left = Math.min(left, x);
    top = Math.min(top, y);
    right = Math.max(right, x);
    bottom = Math.max(bottom, y);
  }
  return [left, top, right, bottom];
}

export function overlap(a, b) {
  return a[0] <= b[2] && b[0] <= a[2] && a[1] <= b[3] && b[1] <= a[3];
}

export function grown([left, top, right, bottom], by) {
  return [left - by, top - by, right + by, bottom + by];
}

export function outlineOf([left, top, right, bottom]) {
  return [[left, top], [right, top], [right, bottom], [left, bottom]];
}

/** Clips a ring to a box (Sutherland-Hodgman). Cut parts leave sides along the box's edges. */
export function clipped(ring, box) {
  let { points } = ring;
  box.forEach((limit, side) => {
    const [axis, sign] = [side % 2, side < 2 ? 1 : -1];
    if (sign * (ring.box[side] - limit) >= 0) return;
    const kept = [];
    let before = points.at(-1);
    for (const point of points) {
      const from = sign * (before[axis] - limit);
      const to = sign * (point[axis] - limit);
      if (from < 0 !== to < 0) {
        const share = from / (from - to);
        kept.push([before[0] + (point[0] - before[0]) * share, before[1] + (point[1] - before[1]) * share]);
      }
      if (to >= 0) kept.push(point);
      before = point;
    }
    points = kept;
  });
  return points;
}

/**
 * Returns the sides of a ring that come near the box. (`dx`, `dy`) points along a side and (`nx`,
 * `ny`) into the area. A parallel line 1 unit further in starts `head` later and ends `tail`
 * sooner.
 */
export function sidesOf({ points }, box) {
  const sides = [];
  const at = (index) => points[(index + points.length) % points.length];
  const angleOf = (index) => Math.atan2(at(index + 1)[1] - at(index)[1], at(index + 1)[0] - at(index)[0]);
  const mitre = (turn) => Math.min(Math.max(Math.tan(turn / 2), -2), 20);
  points.forEach(([x, y], index) => {
    const [toX, toY] = at(index + 1);
    if (Math.max(x, toX) < box[0] || Math.min(x, toX) > box[2]) return;
    if (Math.max(y, toY) < box[1] || Math.min(y, toY) > box[3]) return;
    const [angle, length] = [angleOf(index), Math.hypot(toX - x, toY - y)];
    const [dx, dy] = [Math.cos(angle), Math.sin(angle)];
    const [head, tail] = [mitre(angle - angleOf(index - 1)), mitre(angleOf(index + 1) - angle)];
    if (length) sides.push({ x, y, dx, dy, nx: -dy, ny: dx, length, head, tail });
  });
  return sides;
}
