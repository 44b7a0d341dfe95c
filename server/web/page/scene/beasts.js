// Vector art for animals and monsters. vector_shapes.js describes the format.

import { eye, INK, leg, oval, shape, stroke } from "./vector_shapes.js";

const IVORY = "#fff8e6";
const PINK = "#e6a3a3";

function legs(width, back, front, hip = 2, paint = "colour") {
  const far = [leg(`${paint}-`, width, back + 2, hip, -1), leg(`${paint}-`, width, front + 2, hip, 1)];
  return [...far, leg(paint, width, back, hip, 1), leg(paint, width, front, hip, -1)];
}

export const BEASTS = {
  hen: [
    leg("#f0a830", 1, -1, 3, 1), leg("#f0a830", 1, 1.6, 3, -1), shape("colour-", "M-3-1L-6-7L-7-4.6L-9-5L-6.6 2Z"),
    shape("trim", "M2-7Q1.4-10.4 3.4-9.4Q4.4-11.4 5.4-9.2Q7.4-9.6 6.2-6.6Z"), oval("colour", 0, 1, 6.2, 4.4), oval("colour", 4, -4.4, 3, 3.6),
    shape("#f0a830", "M6.6-6L9.4-4.6L6.6-3.6Z"), oval("trim", 6.4, -2.6, 0.9, 1.3), stroke("colour-", 0.8, "M-3.4 0.4Q-1 4 2 1"), eye(5, -5.2),
  ],
  rabbit: [
    oval("trim", -6.6, 3, 2.3), oval("colour-", 5, -7, 1.4, 4.2, 0.15), leg("colour", 2, 3.4, 4, 1), oval("colour", -1, 3, 5.6, 4.4), oval("colour-", -1.6, 6.8, 3.2, 1.1),
    oval("colour", 2.2, -7, 1.7, 4.4, -0.3), oval(PINK, 2.2, -7, 0.6, 2.8, -0.3), oval("colour", 4.8, -1, 3.8, 3.2), eye(5.6, -1.6), oval(PINK, 8.3, -0.5, 0.7),
  ],
  deer: [
    stroke("trim", 0.9, "M6-11L4-16.4M5-13.4L2-14.4M7.4-11L9-16.4M8.2-13.6L10.8-14.6"), ...legs(1.4, -5.6, 2.6, 0), oval("trim", -7.8, -3.6, 1.2, 2, -0.6),
    oval("colour", -1, -1, 7, 3.7), stroke("colour", 3.4, "M3.6-2L6-8"), oval("colour-", 3.4, -10.4, 2.1, 1, 0.5), shape("colour", "M4-9Q5-12.4 8.4-10.8L12-8Q11.6-6.2 7-6.4Z"),
    oval("trim", -4, -2.4, 0.7), oval("trim", -1.4, -3, 0.7), oval("trim", -2.2, -0.8, 0.7), oval("trim", 0.8, -1.6, 0.7), eye(7.8, -9.2, 0.65), oval(INK, 11.6, -7.8, 0.7),
  ],
  boar: [
    stroke("trim", 0.8, "M-8-1Q-11-2-10 1.6"), ...legs(2.2, -5.4, 2.4), shape("trim", "M-7-3L-6-6.4L-4-5.4L-2.6-8L-0.8-6.4L1-8.6L2.4-6.4L4.4-7.4L5-3Z"),
    oval("colour", -1, 0, 8, 5.4), shape("colour", "M3-5Q8-4 11.6 0V3.4Q6 5.4 2 4Z"), shape("trim", "M4-3.4L4.4-7L6.8-3.8Z"), oval(PINK, 11.6, 1.6, 1.1, 1.9),
    shape(IVORY, "M7.4 3.2Q10.4 3.4 10-1.4Q9 1.4 7.4 1.4Z"), oval(IVORY, 7, -1.3, 1), eye(7.2, -1.3, 0.6),
  ],
  wolf: [
    shape("colour-", "M-6-3Q-12-3-13.4 3.4Q-8 3.4-6 0Z"), ...legs(1.9, -5.4, 2.6, 1), oval("colour", -1.4, -0.6, 6.8, 3.5), shape("colour-", "M6-6.6L7.8-11L9-6Z"),
    shape("colour", "M-1-3.6L2.6-6.4L3.8-11.2L6.4-7.6Q8.6-7.4 9.6-5.4L13.4-4Q13-1.6 8.4-1.2L5 3.2L1 2Z"), shape("trim", "M12.6-2.8Q11-1.2 8.4-1.2L5 3.2L4.4 0.6L3.4 0.4L6-3.2Z"),
    oval("#ffd84a", 8, -5.2, 1, 0.8), eye(8.3, -5.2, 0.45), oval(INK, 13, -4, 0.8),
  ],
  dog: [
    stroke("colour", 1.7, "M-6-1Q-9.6-2-9-6.4"), ...legs(2, -4.6, 2), oval("colour", -1, 0.6, 6.2, 3.4), oval("trim", -2.4, -0.8, 2.4, 1.7), stroke("#d9483b", 1.3, "M2.6-2L6 0"),
    oval("colour", 5.4, -4.4, 3.8, 3.5), oval("colour+", 9, -3.2, 2.4, 1.7), oval("trim", 3, -4, 1.5, 3, 0.3), eye(6.8, -5.2), oval(INK, 11, -3.8, 0.8),
  ],
  bear: [
    oval("colour", -9.2, -1.6, 1.4), ...legs(3.5, -5.8, 2), shape("colour", "M-9 0C-10-7-4-7.4-1-7C2-9 6-6.6 6-2Q6 4.6 0 4.6Q-8.6 5.4-9 0Z"), stroke("colour+", 0.6, "M-6-4.6Q-4-5.8-2-5.4M0-6Q1-6.6 2-6.4"),
    oval("colour-", 8.2, -6.2, 1.4), oval("colour", 6.8, -2.6, 4.1, 3.8), oval("colour-", 4.4, -6, 1.7), oval("trim", 4.4, -6, 0.8), oval("trim", 10, -1.4, 2.4, 1.8), eye(7.8, -3.6, 0.55), oval(INK, 11.8, -2.1, 0.85),
  ],
  sheep: [
    ...legs(1.5, -4.4, 2, 2, "trim"), ...[[-5.6, -1], [-3, -3.6], [1, -3.8], [3.4, -1], [1.4, 1.8], [-3.2, 1.8], [-1, -1]].map(([x, y]) => oval("colour", x, y, 3.3)),
    oval("trim", 7.4, -2.4, 3.2, 2.5, 0.5), oval("trim", 4.2, -3, 1.8, 0.9, -0.5), oval("colour", 6, -5.2, 2.1, 1.6), oval(IVORY, 7.8, -2.9, 0.9), eye(8, -2.9, 0.45),
  ],
  rat: [
    stroke("trim", 1, "M-6 5Q-12 6-11 1Q-10.6-1.6-13-2"), leg("trim", 1.2, -3.4, 5, 1), leg("trim", 1.2, 2.6, 5, -1),
    shape("colour", "M-7 4C-7-3 1-2.4 4 0Q8 1 10.6 4.4Q4 7-3 6.6Q-7 6.4-7 4Z"), oval("colour-", 3.6, -0.8, 2.2), oval("trim", 3.6, -0.8, 1.2), eye(6.8, 2.6), oval("trim", 10.6, 4.2, 0.9),
  ],
  spider: [
    stroke("colour-", 1, "M0 1L-7-4L-11 6M0 2L-5-1L-7.6 7.4M2 1L8-4L12 6M2 2L6.6-1L8.6 7.4"), leg("colour-", 1, -2, 2, 1), leg("colour-", 1, 3.6, 2, -1),
    oval("colour", -2.6, -1.6, 5.2, 4.6), shape("trim", "M-4.6-4.4H-1L-4.6 0.6H-1Z"), oval("colour+", 3.6, 1.6, 3.2), oval("trim", 3.2, 1.2, 0.8), oval("trim", 5.4, 1.2, 0.8),
  ],
  bat: [
    shape("colour-", "M0-4L-6-10L-13-3Q-9.6-4.4-8.4-1Q-5.4-3-4 0.6L0-1L4 0.6Q5.4-3 8.4-1Q9.6-4.4 13-3L6-10Z"),
    shape("colour", "M-3-5L-2.8-10.4L-0.8-7.6H0.8L2.8-10.4L3-5Q3.4 1 0 2Q-3.4 1-3-5Z"), oval("trim", -1.1, -5, 0.75), oval("trim", 1.5, -5, 0.75),
  ],
  bird: [
    leg("trim", 0.9, -1, 4, 1), leg("trim", 0.9, 1.4, 4, -1), shape("colour", "M-11 3L-4-1Q0-3 1.4-6Q5-9 7.4-5Q7.4 4.6 0 5Q-3 5-5 3.4Z"),
    shape("colour+", "M-6.4 2Q-2-3 2.6-1Q2 3.6-6.4 2Z"), shape("trim", "M6.8-6L11-4L7-3.2Z"), oval(IVORY, 4.8, -4.8, 1.1), eye(5, -4.8, 0.55),
  ],
  frog: [
    leg("colour-", 1.8, 4, 4, 1), oval("colour", 0, 2.6, 7.4, 4.6, -0.35), oval("trim", 3.6, 3.4, 3.2, 1.8, -0.7), oval("colour-", -3.4, 4.6, 3.8, 2.8, -0.3), stroke("colour-", 1.5, "M-5 7.2H0.6"),
    oval("colour", 3.6, -2.8, 2.6), oval(IVORY, 4, -3, 1.6), eye(4.4, -3, 0.8), stroke(INK, 0.5, "M3.4 1Q5.6 1.4 7 0.2"),
  ],
  slime: [shape("colour", "M-8.6 5C-8.6-2-3-6.6 0-7C4-6 8.6-2 8.6 5Q8.6 8 0 8Q-8.6 8-8.6 5Z"), oval("trim", -3.6, -1.6, 1.1, 2.2, 0.7), eye(1, 1, 1), eye(5, 1, 1), stroke(INK, 0.6, "M2 4Q3 5 4 4")],
  dragon: [
    shape("colour", "M-5-1Q-10 2-13.6-4Q-13 6-4 4.6Z"), ...legs(2.6, -4.4, 1.6), oval("colour", -1, 1, 6.4, 4.2), stroke("colour", 3.6, "M3 0Q6-2 5.6-7"), stroke("trim", 1.3, "M0 4.2Q6.4 3 6.9-4"),
    shape("colour-", "M1-1L-1-14L-11-8.6Q-7.6-8-8-4.6Q-4.6-5-4-1Z"), shape("trim", "M4.4-9L2-14L7-10.4Z"), shape("colour", "M3.4-8Q5-12 9-10L13-8.4V-6L5-5Z"), oval("trim", 7.8, -8.6, 1), eye(8, -8.6, 0.5),
  ],
  critter: [
    leg("colour-", 2.6, -2.6, 4, 1), leg("colour-", 2.6, 2.6, 4, -1), shape("trim", "M-5-4L-5.6-10L-1.6-6.4ZM2-6.4L5.6-10L5.6-4Z"), oval("colour", 0, -0.6, 7.2, 6.6), oval("colour+", 1.4, 3, 4, 2.6),
    oval(IVORY, 0, -2, 1.9), oval(IVORY, 4.2, -2, 1.9), eye(0.5, -2, 0.9), eye(4.7, -2, 0.9),
  ],
};
