// Draws the entities in view, interpolated between frames, with their damage numbers and speech.

import { drawnRadius } from "../scene/bodies.js";
import { drawCaption, drawGrid } from "./overlay_shapes.js";

const FLOAT_MS = 900;
const SPEECH_MS = 3500;
const MAX_SPEECH_CHARS = 60;
const MAX_CAPTIONS = 80;
const RAMP = [
  [20, 110, 140, 0],
  [30, 150, 160, 130],
  [130, 215, 150, 190],
  [250, 220, 90, 235],
  [255, 252, 225, 250],
];

export class EntityLayer {
  bodies = new Map(); // by id
  #labels = [];
  #density = null;
  #arrived = 0;
  #frameMs = 100; // milliseconds between frames
  #tick = 0;

  take(frame, content, now) {
    const { bodies: columns, tick } = frame;
    const isJump =
      tick < this.#tick || tick - this.#tick > content.tickRate * Math.max(frame.speed, 1);
    const [before, names] = [isJump ? new Map() : this.bodies, new Map(frame.names)];
    const hasCaptions = columns.id.length <= MAX_CAPTIONS;
    this.bodies = new Map();
    columns.id.forEach((id, index) => {
      const to = [columns.x[index] / 100, columns.y[index] / 100];
      const body = before.get(id) ?? {
        id,
        x: to[0],
        y: to[1],
        to,
        heading: id % 7,
        struck: -Infinity,
        striking: -Infinity,
      };
      const [dx, dy] = [to[0] - body.to[0], to[1] - body.to[1]];
      if (dx || dy) body.heading = Math.atan2(dy, dx);
      const kind = content.kinds[columns.kind[index]];
      const state = hasCaptions && kind.role === "mob" && content.states[columns.state[index]];
      Object.assign(body, { kind, from: [body.x, body.y], to, moving: Boolean(dx || dy) });
      Object.assign(body, { health: columns.health[index], maxHealth: columns.maxHealth[index] });
      Object.assign(body, { name: names.get(id) ?? null, state: state === "main" ? null : state });
      this.bodies.set(id, body);
    });
    this.#labels = isJump ? [] : this.#labels.filter((each) => now < each.until);
    for (const each of frame.news) this.#addEvent(now, ...each);
    this.#frameMs += (Math.min(now - this.#arrived, 250) - this.#frameMs) / 4;
    [this.#arrived, this.#tick, this.#density] = [now, tick, frame.density];
  }

  /** Returns all bodies, interpolated to the time `now`. */
  at(now) {
    const share = Math.min(Math.max(now - this.#arrived, 0) / this.#frameMs, 1);
    const fading = (since) => Math.min(Math.max(1 - (now - since) / 250, 0), 1);
    for (const body of this.bodies.values()) {
      [body.x, body.y] = body.from.map((from, axis) => from + share * (body.to[axis] - from));
      [body.flash, body.lunge] = [fading(body.struck), fading(body.striking)];
      body.sinceStrike = (now - body.striking) / 1000;
    }
    return [...this.bodies.values()];
  }

  drawDensity(camera) {
    const density = this.#density;
    if (!density) return;
    drawGrid(camera, density, (count) => shadeAt(count / density.most));
  }

  drawWords(camera, now) {
    const context = camera.onScreen();
    const near = (body, lift) =>
      camera.toScreen(body.x, body.y + lift * drawnRadius(body.kind, camera));
    const taken = [];
    for (const body of camera.scale > 7 ? this.bodies.values() : []) {
      const [x, y] = near(body, 1);
      if (
        !body.state ||
        taken.some(([left, top]) => Math.abs(left - x) < 44 && Math.abs(top - y) < 12)
      )
        continue;
      taken.push([x, y]);
      drawCaption(context, body.state, x, y + 15, "#ffffff");
    }
    for (const { body, text, colour, until, rises } of camera.scale > 4 ? this.#labels : []) {
      const [x, y] = near(body, -1.65);
      const lift = rises ? 46 - (22 * (until - now)) / FLOAT_MS : 28;
      if (now < until) drawCaption(context, text, x, y - lift, colour);
    }
  }

  #addEvent(now, what, subject, other, text, amount) {
    const body = this.bodies.get(subject);
    if (!body) return;
    if (what === "said") {
      const short = text.length > MAX_SPEECH_CHARS ? `${text.slice(0, MAX_SPEECH_CHARS)}…` : text;
      this.#labels = this.#labels.filter((each) => each.rises || each.body !== body);
      return this.#labels.push({
        body,
        text: `“${short}”`,
        colour: "#fff6d6",
        until: now + SPEECH_MS,
      });
    }
    const [sign, colour] = what === "hit" ? ["−", "#ff9187"] : ["+", "#9df09d"];
    this.#labels.push({
      body,
      text: sign + +amount.toFixed(1),
      colour,
      until: now + FLOAT_MS,
      rises: true,
    });
    if (what === "hit") body.struck = now;
    if (what === "hit" && this.bodies.has(other)) this.bodies.get(other).striking = now;
  }
}

function shadeAt(share) {
  const place = share * (RAMP.length - 1);
  const low = Math.min(Math.floor(place), RAMP.length - 2);
  return RAMP[low].map((part, index) => part + (place - low) * (RAMP[low + 1][index] - part));
}
