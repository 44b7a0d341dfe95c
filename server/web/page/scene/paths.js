// Areas as the protocol has them: a list of polygons, each a list of rings of [x, y].

/** Fill it by the rule "evenodd". */
export function pathOf(polygons) {
  const path = new Path2D();
  for (const ring of polygons.flat()) {
    if (!ring.length) continue;
    const piece = new Path2D(); // Chromium's `closePath` takes as long as the whole path is
    for (const [x, y] of ring) piece.lineTo(x, y);
    piece.closePath();
    path.addPath(piece);
  }
  return path;
}
