// Painters for walkable surfaces. Each paints its area with a `Brush` and a look.

import { chance, disc, line } from "./brush.js";
import { faded, lit, mix } from "./colours.js";

const CLOUD_PIXELS = 256;
let clouds;

/** Paints soft patches of light and shade, in a pattern that repeats every `units`. */
export function mottle(brush, units, opacity) {
  if (!brush.shows(units / 20)) return;
  clouds ??= paintClouds();
  const pattern = brush.context.createPattern(clouds, "repeat");
  pattern.setTransform(new DOMMatrix().rotate(24).scale(units / CLOUD_PIXELS));
  brush.context.globalAlpha = opacity;
  brush.fill(pattern);
  brush.context.globalAlpha = 1;
}

function paintClouds() {
  const canvas = Object.assign(document.createElement("canvas"), { width: CLOUD_PIXELS, height: CLOUD_PIXELS });
  const context = canvas.getContext("2d");
  for (let index = 0; index < 260; index++) {
    const [colour, radius] = [index % 2 ? "#fff3a0" : "#0c3030", 6 + 24 * chance(index, 0) ** 2];
    for (const copy of [0, 1, 2, 3]) {
      const x = (chance(index, 1) + (copy & 1)) * CLOUD_PIXELS - CLOUD_PIXELS + 32;
      const y = (chance(index, 2) + (copy >> 1)) * CLOUD_PIXELS - CLOUD_PIXELS + 32;
      context.fillStyle = context.createRadialGradient(x, y, radius / 4, x, y, radius);
      context.fillStyle.addColorStop(0, faded(colour, 0.4));
      context.fillStyle.addColorStop(1, faded(colour, 0));
      context.fillRect(x - radius, y - radius, 2 * radius, 2 * radius);
    }
  }
  return canvas;
}

/** Fills the area, with an edge that is ragged by `fray`. */
function spread(brush, colour, fray) {
  brush.outline(faded(colour, 0.3), 3 * fray);
  brush.marks(brush.along(0.55, 0.05), colour, (path, x, y, random) => disc(path, x, y, fray * (0.4 + random)));
  brush.fill(colour);
}

function tuft(path, x, y, random) {
  const height = 0.14 + 0.14 * random;
  for (const lean of [-1, 0, 1]) line(path, x + 0.07 * lean, y, 0.07 * lean, -height * (lean ? 0.75 : 1));
}

const pebble = (path, x, y, random) => disc(path, x, y, 0.05 + 0.09 * random, 0.04 + 0.05 * random);
const ripple = (path, x, y, random) => path.arc(x, y + 0.6, 0.6, -1.9 - 0.3 * random, -1.2);

function earth(brush, { colour, trim }, fray) {
  spread(brush, colour, fray);
  mottle(brush, 40, 0.16);
  brush.inside(() => {
    brush.marks(brush.scatter(0.9, 0.4), trim, pebble);
    brush.marks(brush.scatter(0.9, 0.3, 9), lit(colour, 0.25), pebble);
  });
}

function drifts(brush, { colour, trim }, fray, width) {
  spread(brush, colour, fray);
  mottle(brush, 60, 0.12);
  brush.inside(() => brush.marks(brush.scatter(1.4, 0.5), trim, ripple, width));
}

/** Paints stones or boards of the given size, with the trim colour in the gaps. */
export function pave(brush, { colour, trim }, width, height, gap, rounding) {
  const bricks = brush.shows(2 * height) ? brush.courses(width, height) : [];
  brush.fill(bricks.length ? trim : mix(colour, trim, 0.2));
  brush.inside(() => {
    [-0.06, 0, 0.04, 0.1].forEach((amount, index) => {
      const some = bricks.filter(([, , random]) => Math.floor(4 * random) === index);
      brush.marks(some, lit(colour, amount), (path, x, y) => {
        path.roundRect(x + gap / 2, y + gap / 2, width - gap, height - gap, rounding);
      });
    });
  });
}

/** Paints a shadow at each spot, and then each layer `[colour, trace, width]`. */
function litter(brush, spots, ...layers) {
  brush.marks(spots, "#10201828", (path, x, y) => disc(path, x + 0.04, y + 0.14, 0.2, 0.09));
  for (const [colour, trace, width] of layers) brush.marks(spots, colour, trace, width);
}

function petals(path, x, y, random) {
  for (let turn = random; turn < 5; turn++) {
    disc(path, x + 0.1 * Math.cos(turn * 1.257), y + 0.1 * Math.sin(turn * 1.257), 0.06 + 0.025 * random);
  }
}

function bone(path, x, y, random) {
  const [dx, dy] = [0.22 * Math.cos(random * 9), 0.22 * Math.sin(random * 9)];
  line(path, x - dx, y - dy, 2 * dx, 2 * dy);
  for (const end of [-1, 1]) line(path, x + end * dx - dy / 4, y + end * dy + dx / 4, dy / 2, -dx / 2);
}

export const SURFACES = {
  grass(brush, { colour, trim }) {
    spread(brush, colour, 0.3);
    mottle(brush, 90, 0.24);
    if (!brush.shows(0.5)) return;
    brush.inside(() => {
      brush.marks(brush.scatter(1.3, 0.5), faded(lit(colour, -0.3), 0.5), tuft, 0.05);
      brush.marks(brush.scatter(1.3, 0.4, 5), faded(lit(colour, 0.35), 0.55), tuft, 0.05);
      brush.marks(brush.scatter(2, 0.2, 10), trim, (path, x, y) => disc(path, x, y, 0.06));
    });
  },
  dirt: (brush, look) => earth(brush, look, 0.3),
  road: (brush, look) => earth(brush, look, 0.14),
  sand: (brush, look) => drifts(brush, look, 0.2, 0.06),
  snow: (brush, look) => drifts(brush, look, 0.4, 0.2),
  cobbles(brush, look) {
    brush.outline(look.trim, 0.16);
    pave(brush, { ...look, trim: mix(look.colour, look.trim, 0.7) }, 0.7, 0.5, 0.07, 0.18);
    mottle(brush, 30, 0.15);
  },
  flagstones(brush, look) {
    pave(brush, look, 2, 1.4, 0.07, 0.1);
    mottle(brush, 40, 0.18);
  },
  planks: (brush, look) => pave(brush, look, 4, 0.6, 0.05, 0),
  carpet(brush, { colour, trim }) {
    brush.fill(colour);
    brush.inside(() => {
      brush.marks(brush.courses(0.8, 0.4), faded(trim, 0.35), (path, x, y) => disc(path, x, y, 0.06));
      brush.outline(trim, 0.55);
      brush.outline(lit(colour, -0.2), 0.3);
    });
  },
  bridge(brush, look) {
    const sides = brush.sides(Infinity);
    const longest = sides.reduce((a, b) => (b.length > a.length ? b : a), sides[0] ?? { dx: 1, dy: 0 });
    pave(brush, look, ...(Math.abs(longest.dx) > 0.7 ? [0.6, 24] : [24, 0.6]), 0.06, 0);
    const isRail = (side) => Math.abs(side.dx * longest.dx + side.dy * longest.dy) > 0.8;
    const rail = (path, { x, y, dx, dy, length }) => line(path, x, y, dx * length, dy * length);
    const rails = sides.filter(isRail).map((side) => [side]);
    brush.inside(() => {
      brush.marks(rails, "#00000028", rail, 1);
      brush.marks(rails, look.trim, rail, 0.6);
    });
    const posts = brush.along(1.7, 0.2).filter(([, , , side]) => isRail(side));
    brush.marks(posts, lit(look.trim, 0.25), (path, x, y) => disc(path, x, y, 0.22));
  },
  shallows(brush, { colour, trim }) {
    spread(brush, colour, 0.2);
    brush.marks(brush.strew(0.9, 0.6), trim, (path, x, y, random) => disc(path, x, y, 0.1 + 0.2 * random, 0.1 + 0.1 * random));
    brush.glints.push(...brush.strew(1.6, 0.6, 4));
  },
  swamp(brush, { colour, trim }) {
    spread(brush, colour, 0.2);
    brush.inside(() => {
      brush.marks(brush.scatter(1.5, 0.7), trim, (path, x, y, random) => disc(path, x, y, 0.4 + random / 2, 0.25 + random / 4));
      brush.marks(brush.scatter(1, 0.5, 5), lit(colour, 0.3), tuft, 0.06);
    });
  },
  lava(brush, { colour, trim }) {
    spread(brush, trim, 0.2);
    brush.fill(colour);
    brush.inside(() => {
      brush.marks(brush.scatter(1.2, 0.7, 3), mix(colour, "#ffd23e", 0.55), (path, x, y, random) => disc(path, x, y, 0.3 + random / 2, 0.15 + random / 5));
      brush.marks(brush.scatter(1.4, 0.5), faded(trim, 0.5), (path, x, y, random) => disc(path, x, y, 0.15 + random / 3, 0.15));
      brush.outline(faded(trim, 0.45), 0.6);
    });
    brush.glints.push(...brush.strew(2, 0.5));
  },
  crops(brush, { colour, trim }) {
    const plants = brush.courses(0.5, 0.9).filter(([x, y]) => brush.holds(x, y) && brush.holds(x, y - 0.3));
    spread(brush, plants.length ? trim : mix(trim, colour, 0.5), 0.1);
    brush.marks(plants, lit(trim, -0.2), (path, x, y) => disc(path, x, y, 0.32, 0.12));
    brush.marks(plants, colour, (path, x, y, random) => tuft(path, x, y, 1.5 + random), 0.1);
  },
  flowers(brush, { colour, trim }) {
    const heart = (path, x, y) => disc(path, x, y, 0.055);
    litter(brush, brush.strew(0.85, 0.55), [colour, petals], ["#f5b82e", heart]);
    litter(brush, brush.strew(1.3, 0.25, 5), [trim, petals], ["#f5b82e", heart]);
  },
  reeds(brush, { colour, trim }) {
    const head = (path, x, y, random) => line(path, x, y - 0.5 - 0.14 * random, 0, -0.16);
    litter(brush, brush.strew(0.7, 0.6), [colour, (path, x, y, random) => tuft(path, x, y, 3 + random), 0.06], [trim, head, 0.12]);
  },
  ferns(brush, { colour, trim }) {
    const fronds = (size) => (path, x, y, random) => {
      for (let frond = -2; frond <= 2; frond++) {
        const [angle, length] = [0.62 * frond - Math.PI / 2, size * (0.8 + 0.5 * random)];
        const [atX, atY] = [x + length * Math.cos(angle), y + 0.1 + length * Math.sin(angle)];
        path.moveTo(atX, atY);
        path.ellipse(atX, atY, length, length / 3, angle, 0, 2 * Math.PI);
      }
    };
    litter(brush, brush.strew(1.9, 0.35), [colour, fronds(0.24)], [trim, fronds(0.12)]);
  },
  mushrooms(brush, { colour, trim }) {
    const cap = (path, x, y, random) => path.arc(x, y, 0.15 + 0.1 * random, Math.PI, 0);
    const spot = (path, x, y) => disc(path, x - 0.05, y - 0.08, 0.04);
    litter(brush, brush.strew(1, 0.45), [trim, (path, x, y) => line(path, x, y, 0, 0.1), 0.11], [colour, cap], [trim, spot]);
  },
  bones: (brush, { colour, trim }) => litter(brush, brush.strew(1.5, 0.45), [trim, bone, 0.15], [colour, bone, 0.09]),
  rubble(brush, { colour, trim }) {
    const stone = (drop) => (path, x, y, random) => path.roundRect(x - 0.15, y - 0.1 + drop, 0.16 + 0.22 * random, 0.18, 0.06);
    litter(brush, brush.strew(0.8, 0.5), [trim, stone(0.06)], [colour, stone(0)]);
  },
  /** Paints only the fire's bed. The flames are animated, so they are not part of a tile. */
  fire(brush) {
    brush.outline("#2a201c30", 0.7);
    brush.fill("#3a2c26");
    const stones = brush.along(0.5, 0);
    brush.marks(stones, "#55565c", (path, x, y) => disc(path, x, y + 0.04, 0.17));
    brush.marks(stones, "#a3a39c", (path, x, y, random) => disc(path, x, y, 0.11 + 0.04 * random));
  },
};
