// Speech over the speakers' heads, in pixels.

import { faded, NIGHT } from "../../scene/colours.js";
import { FONT } from "./colours.js";
import { Fleeting } from "./fleeting.js";

const MOST = 12;
const BUBBLE_PIXELS = 190;
const BUBBLE_LINES = 4;
const LINE_PIXELS = 16;
const TAIL_PIXELS = 7;
const PAPER = { shout: "#ffe3b0", whisper: "#ecdcff" };

export class Bubbles {
  #fleeting = new Fleeting(MOST);
  #boxes = []; // of those drawn so far in this frame
  #camera;

  /** `headOf` gives the point of the screen that is just above a body. */
  constructor(game, figures, camera, headOf) {
    this.#camera = camera;
    const said = (id, text, manner) => {
      if (!figures.get(id)) return;
      const seconds = Math.min(3 + text.length / 14, 9);
      let lines;
      const draw = (context, share) => {
        const body = figures.get(id);
        if (!body) return;
        context.font = `13px ${FONT}`;
        context.globalAlpha = Math.min(1, (1 - share) * seconds * 3);
        lines ??= wrapped(context, text);
        const [x, y] = headOf(body);
        this.#drawOne(context, lines, x, y - (body.name ? 26 : 12), PAPER[manner] ?? "#fffdf5");
      };
      this.#fleeting.add(seconds, draw, { key: id });
    };
    game.on({ said });
  }

  draw(context) {
    this.#boxes = [];
    this.#fleeting.draw(context);
  }

  #drawOne(context, lines, x, tip, paper) {
    const { width: across, height: down } = this.#camera;
    if (x < 0 || x > across) return;
    const width = Math.max(...lines.map((line) => context.measureText(line).width)) + 18;
    const height = lines.length * LINE_PIXELS + 10;
    const left = Math.min(Math.max(x - width / 2, 2), across - width - 2);
    const box = this.#placed({ left, top: tip - TAIL_PIXELS - height, width, height });
    const hidesPlayer = overlap(box, { left: across / 2, top: down / 2 - 8, width: 0, height: 8 });
    if (hidesPlayer) context.globalAlpha *= 0.55;
    const [root, bottom] = [Math.min(Math.max(x, left + 14), left + width - 14), box.top + height];
    context.beginPath();
    context.roundRect(left, box.top, width, height, 9);
    context.moveTo(root + 6, bottom);
    context.lineTo(root, bottom + TAIL_PIXELS);
    context.lineTo(root - 6, bottom);
    Object.assign(context, { strokeStyle: faded(NIGHT, 0.33), lineWidth: 3, fillStyle: paper });
    context.stroke();
    context.fill();
    context.fillStyle = NIGHT;
    lines.forEach((line, index) => {
      context.fillText(line, left + width / 2, box.top + 14 + index * LINE_PIXELS);
    });
  }

  /** Above any earlier one that it would cover. */
  #placed(box) {
    for (const other of this.#boxes.sort((a, b) => b.top - a.top)) {
      if (overlap(box, other)) box.top = other.top - box.height - TAIL_PIXELS;
    }
    this.#boxes.push(box);
    return box;
  }
}

function overlap(a, b) {
  const isBeside = a.left > b.left + b.width || b.left > a.left + a.width;
  return !isBeside && a.top < b.top + b.height && b.top < a.top + a.height;
}

/** A word that is too long for a line is broken. */
function wrapped(context, text) {
  const lines = [""];
  for (const piece of text.match(/\S{1,16}\s*/gu) ?? []) {
    const longer = lines.at(-1) + piece;
    if (lines.at(-1) && context.measureText(longer).width > BUBBLE_PIXELS) lines.push(piece);
    else lines[lines.length - 1] = longer;
  }
  if (lines.length > BUBBLE_LINES)
    lines.splice(BUBBLE_LINES - 1, Infinity, `${lines[BUBBLE_LINES - 1]}…`);
  return lines.map((line) => line.trim());
}
