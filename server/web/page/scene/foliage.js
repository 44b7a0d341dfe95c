// Painters for trees and hedges, used by obstacles.js.

import { chance, disc } from "./brush.js";
import { lit, mix } from "./colours.js";

export const MAX_CROWN = 8; // the radius of the largest single tree

export function leaves(brush, { colour, trim }, size, rings = brush.rings) {
  const clump = (scale, shift) => (path, x, y, random) => disc(path, x - shift * size, y - shift * size, size * scale * (0.8 + 0.4 * random));
  const rim = brush.along(size, 0.4 * size, rings);
  brush.outline(lit(colour, -0.6), 0.2);
  brush.marks(rim, lit(colour, -0.6), clump(0.72, 0));
  brush.fill(lit(colour, brush.shows(1.1 * size) ? -0.3 : -0.1));
  const clumps = (spots) => {
    for (const spot of spots) {
      brush.marks([spot], lit(colour, -0.25), clump(0.62, 0));
      brush.marks([spot], lit(colour, 0.1 * spot[2] - 0.05), clump(0.52, 0.08));
      brush.marks([spot], mix(colour, trim, 0.3), clump(0.26, 0.2));
    }
  };
  brush.inside(() => clumps(brush.strew(1.1 * size)));
  clumps(rim);
}

/** Returns a painter that draws each isolated circle as one tree, and the rest as forest. */
export function wooded(crown, size) {
  return (brush, look) => {
    const isLone = (ring) => ring.isCircle && !ring.isHole && ring.radius < MAX_CROWN && brush.shows(ring.radius);
    const rest = brush.rings.filter((ring) => !isLone(ring));
    if (rest.length || !brush.rings.length) leaves(brush, look, size, rest);
    for (const ring of brush.rings.filter(isLone)) crown(brush, look, ring);
  };
}

export function broadCrown(brush, { colour, trim }, { x, y, radius }) {
  const tone = lit(colour, 0.14 * chance(x, y) - 0.05);
  const layers = [[lit(tone, -0.6), 1.06, 0, 0.04], [lit(tone, -0.22), 1.06, 0, 0], [tone, 0.84, 0.1, 0], [mix(tone, trim, 0.4), 0.56, 0.22, 0], [mix(tone, trim, 0.75), 0.26, 0.36, 0]];
  for (const [style, share, shift, swell] of layers) {
    brush.marks([[x - 0.7 * shift * radius, y - shift * radius]], style, (path, atX, atY) => {
      const [reach, count] = [share * radius, Math.round(5 + 6 * share)];
      disc(path, atX, atY, 0.8 * reach);
      for (let index = 0; index < count; index++) {
        const angle = (2 * Math.PI * index) / count + 9 * chance(x, y, count);
        const size = reach * (0.27 + 0.08 * chance(x, y, index)) + swell * 2;
        disc(path, atX + 0.7 * reach * Math.cos(angle), atY + 0.7 * reach * Math.sin(angle), size);
      }
    });
  }
}

export function spikyCrown(brush, { colour, trim }, { x, y, radius }) {
  [1.16, 0.88, 0.6, 0.32].forEach((share, tier) => {
    const count = 28 - 4 * tier;
    const star = (path) => {
      for (let index = 0; index <= count; index++) {
        const [angle, reach] = [(2 * Math.PI * index) / count + x + tier, radius * share * (index % 2 ? 0.8 : 1)];
        path.lineTo(x + reach * Math.cos(angle) - 0.03 * tier * radius, y + reach * Math.sin(angle) - 0.05 * tier * radius);
      }
    };
    brush.marks([[]], lit(colour, tier ? -0.3 : -0.6), star, 0.14);
    brush.marks([[]], mix(lit(colour, -0.12), trim, 0.28 * tier), star);
  });
}
