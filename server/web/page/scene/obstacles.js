// Painters for obstacles. Each fills its area exactly, and adds a dark outline and a shadow or a
// bank, which walkable surfaces never have.

import { chance, disc, line } from "./brush.js";
import { faded, lit, mix } from "./colours.js";
import { broadCrown, leaves, spikyCrown, wooded } from "./foliage.js";
import { mottle, pave } from "./surfaces.js";

const MAX_ROOF_DEPTH = 6;

function edged(brush, colour) {
  brush.outline(lit(colour, -0.62), Math.max(0.09, Math.min(1 / brush.scale, 0.25)));
}

/** A stone with six uneven corners. */
function stone(size, shift) {
  return (path, x, y, random) => {
    for (let corner = 0; corner < 6; corner++) {
      const angle = corner * 1.047 + 7 * random + 0.5 * chance(random, corner);
      const reach = size * (0.72 + 0.45 * random);
      path.lineTo(x - 0.6 * shift + reach * Math.cos(angle), y - shift + reach * Math.sin(angle));
    }
  };
}

function boulders(brush, spots, colour, size) {
  for (const spot of spots) {
    const tone = lit(colour, 0.2 * spot[2] - 0.1);
    brush.marks([spot], lit(colour, -0.5), stone(size + 0.06, 0));
    brush.marks([spot], lit(tone, -0.2), stone(size, 0));
    brush.marks([spot], lit(tone, 0.12), stone(0.74 * size, 0.17 * size));
  }
}

/** Paints a crag. `size` is the size of the boulders along its edge. */
function crag(brush, { colour, trim }, size) {
  brush.fill(lit(colour, brush.shows(1.5 * size) ? -0.25 : -0.1));
  edged(brush, colour);
  mottle(brush, 36, 0.2);
  if (!brush.shows(1.5 * size)) return;
  brush.inside(() => {
    const moss = (path, x, y, random) => [0, 1, 2].forEach((n) => disc(path, x + 0.4 * n * random, y + 0.25 * (n % 2), 0.2 + 0.3 * random));
    boulders(brush, brush.strew(1.9 * size, 1, 5), colour, 1.45 * size);
    brush.marks(brush.scatter(3, 0.35), faded(trim, 0.6), moss);
  });
  const stout = brush.rings.filter((ring) => ring.isHole || ring.radius > 1.5 * size);
  boulders(brush, brush.along(1.55 * size, 0.75 * size, stout).sort((a, b) => a[2] - b[2]), colour, size);
  const slim = brush.sides(1, brush.rings.filter((ring) => !stout.includes(ring)));
  if (slim.length) brush.inside(() => brush.slope(0, 0.3, colour, 0.35, slim));
}

/** Paints rows of tiles from the ridge outwards. The nearest eave goes last, forming the hips. */
function roof(brush, { colour, trim }) {
  const sides = brush.sides(MAX_ROOF_DEPTH);
  brush.fill(colour);
  if (!brush.shows(1.5)) return edged(brush, colour);
  brush.inside(() => {
    for (let depth = MAX_ROOF_DEPTH; depth > 0; depth -= 0.5) {
      brush.slope(depth - 0.5, depth, lit(colour, 0.02 * depth), 0.26, sides);
      if (!brush.shows(0.5)) continue;
      const joint = (path, x, y, random, { dx, dy, nx, ny }) => line(path, x + dx * (depth % 1) * 0.6, y + dy * (depth % 1) * 0.6, -0.4 * nx, -0.4 * ny);
      brush.marks(brush.along(0.6, depth - 0.04), "#14142822", joint, 0.04);
      brush.slope(depth - 0.5, depth - 0.44, lit(colour, -0.2), 0.26, sides);
    }
  });
  edged(brush, colour);
  const homes = brush.rings.filter((ring) => !ring.isHole && ring.radius > 1.5);
  const stacks = homes.map(({ box }) => [box[2] - 1.9, box[1] + 0.8]).filter(([x, y]) => brush.holds(x, y) && brush.holds(x + 1, y + 1));
  brush.chimneys.push(...stacks.map(([x, y]) => [x + 0.4, y + 0.4]));
  for (const [style, inset, drop] of [["#00000040", 0, 0.2], [lit(trim, -0.5), -0.05, 0], [lit(trim, 0.2), 0, 0], ["#2a2426", 0.2, 0]]) {
    brush.marks(stacks, style, (path, x, y) => path.rect(x + inset + drop, y + inset + drop, 0.8 - 2 * inset, 0.8 - 2 * inset));
  }
}

function sunken(brush, deep, rim, lip) {
  brush.fill(deep);
  brush.inside(() => {
    for (const width of [4, 3.2, 2.4, 1.7, 1]) brush.outline(faded(rim, 0.14), width);
    brush.marks(brush.along(0.7, 0), faded(lip, 0.45), (path, x, y, random) => disc(path, x, y, 0.2 + 0.25 * random));
    brush.outline(lip, 0.3);
  });
}

/** `height` sets the shadow's length and the drawing order. Shapes of height 0 have banks. */
export const OBSTACLES = {
  water: {
    height: 0,
    paint(brush, { colour }) {
      sunken(brush, lit(colour, -0.1), mix(colour, "#a8f0e6", 0.7), lit(colour, 0.7));
      mottle(brush, 50, 0.1);
      brush.outline(lit(colour, -0.4), 0.08);
      brush.glints.push(...brush.strew(1.6, 0.6).filter(([x, y]) => brush.holds(x - 0.7, y) && brush.holds(x + 0.7, y)));
    },
  },
  lava: {
    height: 0,
    paint(brush, { colour, trim }) {
      sunken(brush, mix(colour, "#ffd23e", 0.4), lit(colour, -0.3), trim);
      brush.inside(() => brush.marks(brush.scatter(1.4, 0.5), faded(trim, 0.5), (path, x, y, random) => disc(path, x, y, 0.15 + random / 3, 0.15)));
      brush.glints.push(...brush.strew(2, 0.5));
    },
  },
  pit: { height: 0, paint: (brush, { colour, trim }) => sunken(brush, colour, lit(trim, -0.4), lit(trim, -0.2)) },
  rock: { height: 0.4, paint: (brush, look) => crag(brush, look, 0.6) },
  crate: {
    height: 0.3,
    paint(brush, look) {
      pave(brush, look, 6, 0.4, 0.05, 0);
      brush.inside(() => brush.slope(0, 0.2, mix(look.colour, look.trim, 0.5), 0.25));
      edged(brush, look.colour);
    },
  },
  well: {
    height: 0.3,
    paint(brush, { colour, trim }) {
      brush.fill(trim);
      brush.inside(() => {
        brush.outline("#10183050", 1.1);
        brush.slope(0, 0.38, colour, 0.2);
        const joint = (path, x, y, random, { nx, ny }) => line(path, x, y, 0.36 * nx, 0.36 * ny);
        brush.marks(brush.along(0.6, 0), lit(colour, -0.35), joint, 0.04);
      });
      edged(brush, colour);
      const beam = (path, { x, y, radius }) => line(path, x - radius, y, 2 * radius, 0);
      const wells = brush.rings.filter((ring) => ring.isCircle).map((ring) => [ring]);
      brush.marks(wells, "#3d2a1a", beam, 0.26);
      brush.marks(wells, "#b5834c", beam, 0.15);
    },
  },
  hedge: {
    height: 0.45,
    paint(brush, look) {
      leaves(brush, { ...look, trim: lit(look.colour, 0.6) }, 0.5);
      brush.marks(brush.strew(0.8, 0.2, 7), look.trim, (path, x, y) => disc(path, x, y, 0.05));
    },
  },
  palisade: {
    height: 0.5,
    paint(brush, { colour, trim }) {
      const logs = brush.along(0.5, 0.25);
      brush.fill(brush.shows(0.5) ? trim : mix(colour, trim, 0.4));
      edged(brush, trim);
      brush.marks(logs, lit(trim, -0.3), (path, x, y) => disc(path, x, y, 0.3));
      brush.marks(logs, lit(colour, -0.12), (path, x, y) => disc(path, x, y, 0.24));
      brush.marks(logs, lit(colour, 0.3), (path, x, y, random) => disc(path, x - 0.04, y - 0.06, 0.1 + 0.05 * random));
    },
  },
  wall: {
    height: 0.55,
    paint(brush, look) {
      pave(brush, look, 0.9, 0.5, 0.06, 0.05);
      if (brush.shows(0.8)) brush.inside(() => brush.slope(0, 0.16, look.colour, 0.45));
      edged(brush, look.colour);
    },
  },
  cliff: { height: 0.8, paint: (brush, look) => crag(brush, look, 1.1) },
  house: { height: 0.85, paint: roof },
  tower: {
    height: 0.9,
    paint(brush, { colour, trim }) {
      pave(brush, { colour: mix(colour, trim, 0.5), trim }, 0.8, 0.8, 0.06, 0.05);
      brush.inside(() => {
        brush.outline("#10102038", 1.8);
        brush.slope(0, 0.6, lit(colour, 0.12), 0.25);
        const gap = (path, x, y, random, { nx, ny }) => line(path, x, y, 0.4 * nx, 0.4 * ny);
        brush.marks(brush.along(1, 0), trim, gap, 0.28);
      });
      edged(brush, colour);
    },
  },
  pine: { height: 0.7, paint: wooded(spikyCrown, 1) },
  tree: { height: 0.75, paint: wooded(broadCrown, 1.4) },
};
