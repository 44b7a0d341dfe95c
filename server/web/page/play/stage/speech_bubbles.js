// Speech bubbles over the speakers' heads. Units are pixels.

import { faded, NIGHT } from "../../scene/colours.js";
import { isChannel } from "../logic/formatting.js";
import { FONT } from "./colours.js";
import { TimedEffects } from "./timed_effects.js";

const MAX_SHOWN = 12;
const BUBBLE_PIXELS = 190;
const BUBBLE_LINES = 4;
const LINE_PIXELS = 16;
const TAIL_PIXELS = 7;
const PAPER = { shout: "#ffe3b0", whisper: "#ecdcff" };

export class SpeechBubbles {
  #effects = new TimedEffects(MAX_SHOWN);
  #boxes = []; // bounds of the bubbles drawn so far in this frame
  #covered = [];
  #camera;

  /** `above(body, radii)` returns a screen point, by default just over the body's head. */
  constructor(game, views, camera, above) {
    this.#camera = camera;
    const said = (id, text, channel) => {
      if (!views.get(id) || isChannel(channel)) return;
      const seconds = Math.min(3 + text.length / 14, 9);
      let lines;
      const draw = (context, share) => {
        const body = views.get(id);
        if (!body) return;
        context.font = `13px ${FONT}`;
        context.globalAlpha = Math.min(1, (1 - share) * seconds * 3);
        lines ??= wrapped(context, text);
        const [[x, head], [, feet]] = [above(body), above(body, -1)];
        const tips = [head - (body.name ? 26 : 12), feet + 4];
        this.#drawOne(context, lines, x, tips, PAPER[channel] ?? "#fffdf5");
      };
      this.#effects.add(seconds, draw, { key: id });
    };
    game.on({ said });
  }

  /** Draws the bubbles. One that a `covered` box would hide is drawn below its speaker. */
  draw(context, covered) {
    [this.#boxes, this.#covered] = [[], covered];
    this.#effects.draw(context);
  }

  #drawOne(context, lines, x, [head, feet], paper) {
    const { width: across, height: down } = this.#camera;
    if (x < 0 || x > across) return;
    const width = Math.max(...lines.map((line) => context.measureText(line).width)) + 18;
    const height = lines.length * LINE_PIXELS + 10;
    const left = Math.min(Math.max(x - width / 2, 2), across - width - 2);
    const over = this.#placed({ left, top: head - TAIL_PIXELS - height, width, height }, -1);
    const under = this.#placed({ left, top: feet + TAIL_PIXELS, width, height }, 1);
    const isHidden = (box) => box.top < 0 || this.#covered.some((each) => overlap(box, each));
    const box = isHidden(over) && !isHidden(under) ? under : over;
    this.#boxes.push(box);
    const hidesPlayer = overlap(box, { left: across / 2, top: down / 2 - 8, width: 0, height: 8 });
    if (hidesPlayer) context.globalAlpha *= 0.55;
    const root = Math.min(Math.max(x, left + 14), left + width - 14);
    const [edge, out] = box === over ? [box.top + height, 1] : [box.top, -1];
    context.beginPath();
    context.roundRect(left, box.top, width, height, 9);
    context.moveTo(root + 6 * out, edge);
    context.lineTo(root, edge + TAIL_PIXELS * out);
    context.lineTo(root - 6 * out, edge);
    Object.assign(context, { strokeStyle: faded(NIGHT, 0.33), lineWidth: 3, fillStyle: paper });
    context.stroke();
    context.fill();
    context.fillStyle = NIGHT;
    lines.forEach((line, index) => {
      context.fillText(line, left + width / 2, box.top + 14 + index * LINE_PIXELS);
    });
  }

  /** Moves a box clear of earlier bubbles: upwards if `way` is -1, and downwards if it is 1. */
  #placed(box, way) {
    for (const other of this.#boxes.sort((a, b) => way * (a.top - b.top))) {
      if (!overlap(box, other)) continue;
      box.top = other.top + way * ((way < 0 ? box : other).height + TAIL_PIXELS);
    }
    return box;
  }
}

function overlap(a, b) {
  const isBeside = a.left > b.left + b.width || b.left > a.left + a.width;
  return !isBeside && a.top < b.top + b.height && b.top < a.top + a.height;
}

/** Wraps text into lines, breaking any word that is too long for one. */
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
