// Builds canvas paths from the protocol's areas: lists of polygons, each a list of rings of [x, y].

/** Returns a Path2D for the polygons. Fill it with the "evenodd" rule. */
export function pathOf(polygons) {
  const path = new Path2D();
  for (const ring of polygons.flat()) {
    if (!ring.length) continue;
    const piece = new Path2D(); // Chromium's `closePath` slows with the whole path's length
    for (const [x, y] of ring) piece.lineTo(x, y);
    piece.closePath();
    path.addPath(piece);
  }
  return path;
}
