// Text drawn over bodies: speech, floating combat numbers and cast bars. Units are pixels.

import { drawnHeight, drawnRadius } from "../../scene/bodies.js";
import { GOLD, NIGHT } from "../../scene/colours.js";
import { effectLabel, shown, titleCase } from "../logic/formatting.js";
import { SpeechBubbles } from "./speech_bubbles.js";
import { BAD, colourOfAbility, FONT, GOOD } from "./colours.js";
import { TimedEffects } from "./timed_effects.js";

const MAX_NUMBERS = 60;
const NUMBER_GAP_SECONDS = 0.32; // between two numbers on one body, so that both can be read
const CRIT_SCALE = 1.5;
const HEAD_RADII = 1.6;

export class FloatingText {
  #bubbles;
  #numbers = new TimedEffects(MAX_NUMBERS);
  #game;
  #views;
  #camera;

  constructor(game, views, camera) {
    [this.#game, this.#views, this.#camera] = [game, views, camera];
    this.#bubbles = new SpeechBubbles(game, views, camera, (...args) => this.#above(...args));
    game.on({
      hit: (victim, attacker, ability, damage, isCrit, absorbed) => {
        const { id } = game.welcome;
        const colour = victim === id ? BAD : attacker === id ? "#ffe680" : "#ffffff";
        const size = (victim === id || attacker === id ? 20 : 13) * (isCrit ? CRIT_SCALE : 1);
        if (absorbed && !damage) this.#float(victim, "Absorbed", "#bcd8ff");
        else this.#float(victim, amount(damage, isCrit), colour, size);
      },
      healed: (target, healer, ability, more, isCrit) =>
        this.#float(target, `+${amount(more, isCrit)}`, GOOD, 17 * (isCrit ? CRIT_SCALE : 1)),
      missed: (victim, attacker, ability, why) => this.#float(victim, titleCase(why), "#cccccc"),
      affected: (bearer, effect, seconds, stacks) =>
        seconds && this.#float(bearer, effectLabel(effect, stacks), "#d9c2ff"),
      interrupted: (caster) => this.#float(caster, "Interrupted", BAD),
      cue: (source, name) => this.#float(source, titleCase(name), GOLD),
      gained: (item, count) => this.#float(game.welcome.id, `+${count} ${titleCase(item)}`, GOLD),
    });
  }

  draw(bodies, covered) {
    const context = this.#camera.onScreen();
    context.save();
    Object.assign(context, { textAlign: "center", textBaseline: "middle", lineJoin: "round" });
    for (const body of bodies) this.#drawCast(context, body);
    this.#numbers.draw(context);
    this.#bubbles.draw(context, covered);
    context.restore();
  }

  /** Returns the screen point that is `radii` drawn radii above a body. */
  #above(body, radii = Math.max(HEAD_RADII, drawnHeight(body.kind))) {
    const [x, y] = this.#camera.toScreen(body.x, body.y);
    return [x, y - radii * drawnRadius(body.kind, this.#camera) * this.#camera.scale];
  }

  #float(id, text, colour, size = 14) {
    const [body, now] = [this.#views.get(id), performance.now() / 1000];
    if (!body) return;
    const delay = Math.min(Math.max(0, (body.floatedAt ?? 0) + NUMBER_GAP_SECONDS - now), 1);
    body.floatedAt = now + delay;
    const drift = (Math.random() - 0.5) * 44;
    const draw = (context, share) => {
      const [x, y] = this.#above(body);
      context.globalAlpha = Math.min(1, 3 * (1 - share));
      context.font = `700 ${size}px ${FONT}`;
      outlined(context, text, x + drift * share, y - 16 - 60 * share, colour);
    };
    this.#numbers.add(1.2, draw, { delay });
  }

  #drawCast(context, body) {
    const { cast } = body.entity;
    const share = cast && (this.#game.clock.now - cast.from) / (cast.until - cast.from);
    if (!cast || !(share < 1)) return;
    const [x, y] = this.#above(body, -1);
    context.fillStyle = NIGHT;
    context.fillRect(x - 31, y + 8, 62, 8);
    context.fillStyle = colourOfAbility(this.#game.welcome, cast.ability, GOLD);
    context.fillRect(x - 30, y + 9, 60 * Math.max(cast.isChannel ? 1 - share : share, 0), 6);
    context.font = `600 11px ${FONT}`;
    outlined(context, titleCase(cast.ability), x, y + 25, "#ffffff");
  }
}

function amount(number, isCrit) {
  return shown(number >= 1 ? Math.round(number) : number) + (isCrit ? "!" : "");
}

function outlined(context, text, x, y, colour) {
  Object.assign(context, { strokeStyle: NIGHT, lineWidth: 3.5, fillStyle: colour });
  context.strokeText(text, x, y);
  context.fillText(text, x, y);
}
