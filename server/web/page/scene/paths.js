// Areas as the protocol has them: a list of polygons, each a list of rings of [x, y].

/** Fill it by the rule "evenodd". */
export function pathOf(polygons) {
  const path = new Path2D();
  for (const ring of polygons.flat()) {
    ring.forEach(([x, y], index) => (index ? path.lineTo(x, y) : path.moveTo(x, y)));
    path.closePath();
  }
  return path;
}
