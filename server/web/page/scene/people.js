// Vector art for humanoid figures. vector_shapes.js describes the format.

import { eye, INK, leg, oval, shape, STEEL, stroke, WOOD } from "./vector_shapes.js";

const SKIN = "#f2c79c";
const legs = (paint = "#4a3a34", width = 2.6) => [leg(paint, width, -1.8, 3, 1), leg(paint, width, 1.8, 3, -1)];
const TUNIC = [shape("colour", "M-3.6-4H3.6L4.8 4.2Q0 5.6-4.8 4.2Z"), stroke("#4a3222", 1.1, "M-3.9 1.6H3.9")];
const ROBE = [shape("colour", "M-3.4-4H3.4L5.6 7Q0 8.6-5.6 7Z"), stroke("trim", 0.8, "M-4.9 6.2Q0 7.6 4.9 6.2")];
const EYES = [eye(0.6, -7.4), eye(3.3, -7.4)];
const HEAD = [oval(SKIN, 0.4, -8, 4.9, 4.6), ...EYES];
const ARMS = [stroke("colour-", 2.2, "M-3.4-2.4L-4.6 0.6"), oval(SKIN, -4.7, 1.4, 1.3), oval(SKIN, 5.4, 0.4, 1.4)];
const hair = (paint) => shape(paint, "M-4.4-5.4C-7-12-2-14.4 1-13.8C4-13.8 6-12 5.4-9.2L3-10.6L1-9.4L-1.4-10L-2.4-6.6Z");
const SWORD = [shape(STEEL, "M5.4-1.6L8-9.6L9.6-11L10-8.8L7.2-1Z"), stroke("#e0ac3a", 1.1, "M4.4-2L8.2-0.6")];

export const PEOPLE = {
  hero: [shape("trim", "M-2-4.4Q-7-2-8 5.6L-1 4.6Z"), ...legs(), ...TUNIC, ...SWORD, ...ARMS, stroke("trim", 1.8, "M-3-3.4H3"), ...HEAD, hair("#7a4422")],
  person: [...legs(), ...TUNIC, ...ARMS, ...HEAD, hair("trim")],
  guard: [
    stroke(WOOD, 1.1, "M6.4 7.4V-12"), shape(STEEL, "M6.4-17.4L8-12.6L6.4-11L4.8-12.6Z"),
    ...legs(), ...TUNIC, ...ARMS, ...HEAD,
    shape("trim", "M-5.8-8.8L-4.4-10Q-4-14.2 0.4-14.8Q4.6-14.2 5-10L6-8.8Z"), stroke("trim-", 0.8, "M-5-9.1H5.4"),
    shape("trim", "M-8-2.6H-1.6V1.4Q-2 4.6-4.8 5.8Q-7.6 4.6-8 1.4Z"), stroke("colour", 1.1, "M-4.8-1.6V4.2M-6.8 0.4H-2.8"),
  ],
  knight: [
    shape("trim", "M0-13Q-2-18-8-14.4Q-5-14-4-10Z"), ...legs("colour-"), ...TUNIC, ...SWORD, oval("colour-", 5.4, 0.4, 1.5),
    oval("colour-", -3.8, -2.4, 2.4), shape("colour+", "M-4.4-4V-10Q-4-13.4 0.4-13.4Q5-13.4 5.2-10V-4Q0-2.4-4.4-4Z"),
    stroke(INK, 1.1, "M-0.6-8.6H4.6M2.4-8.6V-5.4"),
  ],
  bandit: [
    stroke("#c08a4a", 1.2, "M5-7Q10.4 0 5 7"), ...legs("#2f2a30"), ...TUNIC, ...ARMS,
    shape("colour", "M-5-4Q-6-9-7.4-13.6Q-3-13.6 0-14Q6-13 5.8-7Q5-3 0-3Z"), oval(SKIN, 1.6, -7.6, 3.6, 3), eye(0.6, -8), eye(3.3, -8),
    shape("trim", "M-2.6-6.4H5.4Q5-3.4 2-1.4Q-1.6-3.4-2.6-6.4Z"),
  ],
  elder: [
    stroke(WOOD, 1.2, "M6.4 7.6V-9Q6.4-12 8.8-11"), ...ROBE, ...ARMS, ...HEAD, oval("trim", -3.8, -7.4, 1.7, 2.6),
    shape("trim", "M-2.4-6.4Q2-5.2 5.2-6.4Q5.6-1.6 1.8 2.2Q-2.4-1.6-2.4-6.4Z"), stroke("trim", 0.9, "M-0.4-9.2H1.2M2.8-9.2H4.4"),
  ],
  merchant: [
    ...legs(), oval("colour", 0, 0.4, 5.4, 5), shape("#f5ecd9", "M-1.6-2.4H3.4L4.2 4.2Q1 5.8-2.4 4.6Z"), ...ARMS, oval("trim", 6.4, 3, 2.1), ...HEAD,
    stroke("#5a3a22", 1.1, "M-0.2-5L2-5.7L4.2-5"), oval("colour-", 0, -11.8, 6, 2.5, -0.12), stroke("trim", 1.3, "M-2-12.6Q-4-16-7-15.6"),
  ],
  wizard: [
    stroke(WOOD, 1.1, "M7 7.6V-8"), oval("trim", 7, -9, 1.9), ...ROBE, ...ARMS, ...HEAD,
    shape("colour", "M-7-9.4L-3.6-11.2Q-2.6-15-5-18.4Q2-17.6 3.8-11.4L6-9.8Q0-8.4-7-9.4Z"), stroke("trim", 0.9, "M-3.2-11.4H3.4"),
  ],
  skeleton: [
    ...legs("colour", 1.3), shape("trim", "M5.4-1L8-9L9.6-10.4L10-8.2L7.2-0.4Z"),
    stroke("colour", 1.2, "M0-4V3M-2.8-2H2.8M-2.4 0.3H2.4M-2 3H2M-2.8-2L-5 2M2.8-2L5.8 0.6"),
    oval("colour", 0.4, -9, 4.7, 4.1), shape("colour", "M-1.8-6H3.6V-3.6H-1.8Z"), eye(-0.4, -8.6, 1.2), eye(3, -8.6, 1.2), stroke(INK, 0.4, "M0-5V-3.8M1.8-5V-3.8"),
  ],
  ogre: [
    shape(WOOD, "M5.4 2L7-10Q10-13.4 12-9L7.4 2.4Z"), ...legs("colour-", 3.2), oval("colour", 0, -2, 6.6, 6.2), oval("colour+", 1.4, -0.6, 3.8, 3.2), shape("trim", "M-5.6 1.6H5.6L4 5.4L2 4L0 6L-2 4L-4.4 5.4Z"),
    stroke("colour-", 3, "M-5-4.6L-7 0.6"), oval("colour-", 6.6, 0.4, 1.9), oval("colour", 1.4, -9.4, 4, 3.6), oval("colour-", -2.6, -9.8, 1.1), eye(1.4, -10.2, 0.6), eye(3.8, -10.2, 0.6),
    stroke(INK, 0.5, "M0.4-7.4H4.6"), shape("#fff8e6", "M0.4-7.2L0.8-9L1.6-7.2ZM3.6-7.2L4.4-9L4.8-7.2Z"),
  ],
  ghost: [
    shape("colour", "M-7 6V-4C-7-14 7-14 7-4V6L4.6 3.8L2.3 6.4L0 3.8L-2.3 6.4L-4.6 3.8Z"),
    oval("#ffffff", -0.8, -5, 2, 2.4), oval("#ffffff", 3.8, -5, 2, 2.4), oval("trim", -0.2, -4.8, 1.1, 1.4), oval("trim", 4.4, -4.8, 1.1, 1.4), oval("trim", 1.8, -0.4, 1, 1.3),
  ],
};
