// Vector art for items and abilities, each within 10 units of the origin. vector_shapes.js
// describes the format.

import { INK, oval, shape, STEEL, stroke, WOOD } from "./vector_shapes.js";

const SPOKES = "M0-8.4V8.4M-7.3-4.2L7.3 4.2M-7.3 4.2L7.3-4.2";

export const ICONS = {
  sword: [stroke(WOOD, 2, "M-7 7L-3 3"), shape("colour", "M-4.4 1.6L5-7.8L8.6-8.6L7.8-5L-1.6 4.4Z"), stroke("colour-", 0.6, "M-2 2L6-6"), stroke("trim", 1.9, "M-6.2 0L0 6.2"), oval("trim", -7.4, 7.4, 1.5)],
  knife: [stroke("trim", 3, "M-6.4 6.4L-2.4 2.4"), shape("colour", "M-3.4 1L7.4-7.6Q6.4 0.4-0.2 4.2Z"), stroke("colour+", 0.7, "M0.6 2Q4.6-0.6 6-4.6")],
  spear: [stroke("trim", 1.6, "M-8 8L3-3"), shape("colour", "M1.4-1.4L2-6L8.8-8.8L6-2Z"), stroke("#d9483b", 1.2, "M-0.6-1.4L1.4 0.6")],
  bow: [stroke("trim", 0.5, "M-6-8L8 6"), stroke("colour", 1.9, "M-6-8Q9-9 8 6"), stroke("trim", 1, "M-6 6L6-6M-8 5.4H-5.4V8"), shape(STEEL, "M8.8-8.8L7.6-4.4L4.4-7.6Z")],
  arrow: [stroke("colour", 1.2, "M-7 7L6-6"), stroke("trim", 1.1, "M-8.6 5.6H-5.6V8.6M-6.6 3.6H-3.6V6.6"), shape(STEEL, "M9-9L7.4-3.6L3.6-7.4Z")],
  shield: [shape("trim", "M0-9L7.6-6.6Q8.4 5 0 9Q-8.4 5-7.6-6.6Z"), shape("colour", "M0-7L5.8-5.2Q6.2 3.6 0 7Q-6.2 3.6-5.8-5.2Z"), oval("trim", 0, -0.6, 2)],
  cloak: [shape("colour", "M-4-6H4Q7 0 8.4 7.4Q0 9.6-8.4 7.4Q-7 0-4-6Z"), shape("colour-", "M0-4L3 8.3H-3Z"), stroke("trim", 3.2, "M-4-6.4Q0-3 4-6.4"), oval("#f2c14e", 0, -4, 1.3)],
  boot: [shape("colour", "M-6-7H1.6V0Q8.6 2 8.4 7H-6.4Z"), stroke("trim", 2.6, "M-6-6.6H1.8"), stroke("colour-", 1.8, "M-6 7H8")],
  ring: [stroke("colour", 2.2, "M0-3A5.4 5.4 0 1 0 0.01-3"), shape("trim", "M-3.8-6L-2-8.6H2L3.8-6L0-1.8Z")],
  gem: [shape("colour", "M-8.6-2.4L-4.6-7H4.6L8.6-2.4L0 8.4Z"), shape("colour-", "M3-2.4H8.6L0 8.4Z"), shape("trim", "M-3-2.4L0-7L3-2.4Z"), shape("colour+", "M-8.6-2.4H-3L0 8.4Z")],
  coin: [oval("trim", 0.6, 0.6, 7.2), oval("colour", -0.3, -0.3, 7), stroke("trim", 0.8, "M-0.3-5.2A4.9 4.9 0 1 0-0.29-5.2"), shape("trim", "M-0.3-3.2L1.8-0.3L-0.3 2.6L-2.4-0.3Z")],
  key: [stroke("trim", 1.9, "M6.6 6.6L4.2 8.6M3.6 3.6L1.4 5.8"), stroke("colour", 2, "M-1.6-1.6L7 7M-4.2-7.8A3.6 3.6 0 1 0-4.19-7.8")],
  potion: [shape(WOOD, "M-1.8-9H1.8V-6H-1.8Z"), shape("trim", "M-2.6-6.6H2.6V-3.2A6.3 6.3 0 1 1-2.6-3.2Z"), shape("colour", "M-5 0.6H5A5.3 5.3 0 1 1-5 0.6Z"), oval("colour+", -2, 3.4, 1.1)],
  apple: [stroke(WOOD, 1.2, "M0-4L-0.8-8"), oval("trim", 3, -7, 3, 1.4, -0.4), shape("colour", "M0-4C9-8 10 7 2 8L0 7.4L-2 8C-10 7-9-8 0-4Z"), oval("colour+", -3.8, -0.6, 1.1, 2, 0.3)],
  melon: [shape("trim", "M-9-3.6H9A9 10 0 0 1-9-3.6Z"), shape("#f3f7d4", "M-7.6-3.6H7.6A7.6 8.4 0 0 1-7.6-3.6Z"), shape("colour", "M-6.8-3.6H6.8A6.8 7.4 0 0 1-6.8-3.6Z"), ...[[-3.4, -1], [0, 1], [3.4, -1]].map(([x, y]) => oval(INK, x, y, 0.55, 0.95))],
  meat: [stroke("trim", 2.2, "M-6 6L0 0"), oval("trim", -7.2, 5.2, 1.7), oval("trim", -5.2, 7.2, 1.7), oval("colour", 2.2, -2.2, 7, 5.2, -0.8), oval("colour+", 2, -4.6, 3, 1.1, -0.7)],
  bowl: [stroke("#f5ecd9", 0.9, "M-3-5Q-4.6-6.6-3-8.4M2.6-5Q1-6.6 2.6-8.4"), shape("trim", "M-8.8-0.6H8.8Q8 8 0 8Q-8 8-8.8-0.6Z"), oval("trim+", 0, -0.6, 8.8, 3), oval("colour", 0, -0.5, 7.4, 2.1), oval("#6fb548", -2.6, -0.6, 1.2, 0.7), oval("colour-", 2.4, -0.4, 1.6, 0.9)],
  jar: [shape("colour", "M-4.4-5H4.4Q8.6 0 5.4 8H-5.4Q-8.6 0-4.4-5Z"), stroke("trim", 3, "M-4-6.4H4"), oval("trim", 0, 2, 3, 2.4), stroke("colour+", 1, "M-4.6-1.6Q-5.4 1-4.8 3.6")],
  pelt: [shape("colour", "M0-9L3-6L8-7L5-2.4V2.4L8.4 7L2 5.6L0 9L-2 5.6L-8.4 7L-5 2.4V-2.4L-8-7L-3-6Z"), oval("trim", 0, 0, 2.2, 4.6)],
  bone: [stroke("colour", 3, "M-5 5L5-5"), ...[[-7, 4], [-4, 7], [7, -4], [4, -7]].map(([x, y]) => oval("colour", x, y, 2.1)), stroke("trim", 0.7, "M-2.4 3.4L3.4-2.4")],
  scroll: [shape("colour", "M-6-7H6V7H-6Z"), stroke("colour-", 2.8, "M-6.6-7H6.6M-6.6 7H6.6"), stroke(WOOD, 0.7, "M-3.6-3H3.6M-3.6-0.4H3.6M-3.6 2.2H0"), oval("trim", 3, 3, 1.7)],
  chest: [shape("colour-", "M-8.4-1H8.4V7.4H-8.4Z"), shape("colour", "M-8.4-1Q-8.4-7-4-7H4Q8.4-7 8.4-1Z"), stroke("trim", 1.2, "M-5-6.2V6.8M5-6.2V6.8M-7.8-1H7.8"), oval("trim", 0, 0, 2), oval(INK, 0, 0.1, 0.7)],
  bag: [shape("colour", "M-2.4-4L-4.6-8.4Q0-7 4.6-8.4L2.4-4C10 1 9 8.4 0 8.4C-9 8.4-10 1-2.4-4Z"), stroke("trim", 1.4, "M-2.8-4H2.8L4.6-1.6"), stroke("colour+", 1, "M-3.6 0Q-5.4 2.4-4.6 4.6")],
  flame: [shape("colour", "M0-9.4Q6.6-4 7 2A7 7 0 0 1-7 2Q-7-2-4.4-4.8L-3-2Q0-5 0-9.4Z"), shape("trim", "M0.4-1.6Q3.8 1.6 3.6 4A3.6 3.6 0 0 1-3.6 4Q-3 1.6 0.4-1.6Z")],
  frost: [stroke("colour", 1.7, SPOKES), stroke("colour", 1.2, "M-2.4-7L0-4.8L2.4-7M-2.4 7L0 4.8L2.4 7"), oval("trim", 0, 0, 2.2)],
  lightning: [shape("colour", "M-0.6-9H5.6L1.6-2.4H6.4L-4 9.4L-1.4 1H-6Z"), stroke("trim", 0.8, "M0.6-7.2L-3-0.6")],
  claw: [-5, 0, 5].flatMap((x) => [shape("colour", `M${x + 3.4} -8.4Q${x + 3.4} 2 ${x - 3.4} 8.4Q${x - 0.6} -1 ${x + 3.4} -8.4Z`), oval("trim", x - 2.6, 7, 0.7)]),
  heart: [shape("colour", "M0-4C4-11 15-3 0 8.4C-15-3-4-11 0-4Z"), stroke("trim", 1.7, "M0-1.6V3.6M-2.6 1H2.6")],
  shout: [shape("colour", "M-8.6-2.4H-5L1.4-7V7L-5 2.4H-8.6Z"), stroke("trim", 1.3, "M4.2-3Q6 0 4.2 3M6.8-6Q10.4 0 6.8 6")],
  star: [shape("colour", "M0-9.4L2.6-2.6L9.4 0L2.6 2.6L0 9.4L-2.6 2.6L-9.4 0L-2.6-2.6Z"), oval("trim", 0, 0, 1.9)],
};
