// Visual effects for combat: bolts, slashes and bursts, drawn in map units.

import { colourOf, drawnRadius } from "../../scene/bodies.js";
import { GOLD } from "../../scene/colours.js";
import { colourOfAbility, GOOD } from "./colours.js";
import { TimedEffects } from "./timed_effects.js";

const MAX_SHOWN = 120;
const MELEE_GAP = 2.6; // a hit across a wider gap is drawn as a bolt
const BOLT_SECONDS = 0.2;
// Each layer is [trail length as a share of the flight, width].
const BOLT_LAYERS = [
  [0.55, 0.2],
  [0.28, 0.45],
  [0.06, 0.8],
];
const TURN = 2 * Math.PI;

export class CombatEffects {
  #effects = new TimedEffects(MAX_SHOWN);
  #camera;

  constructor(game, views, camera) {
    this.#camera = camera;
    const about =
      (show) =>
      (id, ...more) =>
        views.get(id) && show(views.get(id), ...more);
    game.on({
      hit: about((victim, attacker, ability) => {
        const hasFlown = game.welcome.kinds.some((kind) => kind.abilities?.includes(ability));
        const striker = hasFlown || victim.entity.effects.has(ability) ? null : views.get(attacker);
        this.#hit(victim, striker, colourOfAbility(game.welcome, ability, null));
      }),
      healed: about((body) => this.#burst(body, GOOD)),
      died: about((body) => this.#burst(body, colourOf(body.kind), { size: 2.2, seconds: 0.7 })),
      cue: about((body) => this.ripple(body, GOLD, 2.2)),
    });
  }

  draw() {
    this.#effects.draw(this.#camera.onMap());
  }

  ripple(place, colour, size) {
    this.#effects.add(0.5, (context, share) => {
      Object.assign(context, { strokeStyle: colour, globalAlpha: 1 - share });
      context.lineWidth = 3 / this.#camera.scale;
      circle(context, place.x, place.y, size * Math.sqrt(share)).stroke();
    });
  }

  #hit(victim, striker, colour) {
    if (!striker || striker === victim) return this.#burst(victim, colour ?? "#ffffff");
    const distance = Math.hypot(victim.x - striker.x, victim.y - striker.y);
    if (distance - victim.kind.radius - striker.kind.radius < MELEE_GAP) {
      this.#slash(victim, striker, colour ?? "#ffffff");
    } else {
      this.#bolt(victim, { ...striker }, colour ?? "#ffe2a8");
      this.#burst(victim, colour ?? "#ffe2a8", { delay: BOLT_SECONDS, size: 1.6 });
    }
  }

  #slash(victim, striker, colour) {
    const angle = Math.atan2(victim.y - striker.y, victim.x - striker.x);
    const size = drawnRadius(victim.kind, this.#camera) + 0.6;
    this.#effects.add(0.28, (context, share) => {
      const end = -1.1 + 2.2 * Math.min(1, 0.3 + share * 2);
      context.translate(victim.x, victim.y);
      context.rotate(angle);
      Object.assign(context, { fillStyle: colour, globalAlpha: 1 - share ** 2 });
      context.beginPath();
      context.arc(-size * 0.7, 0, size, -1.1, end);
      context.ellipse(-size * 0.7, 0, size * 0.72, size, 0, end, -1.1, true);
      context.fill();
    });
  }

  #bolt(victim, from, colour) {
    const at = (share) => [
      from.x + (victim.x - from.x) * share,
      from.y + (victim.y - from.y) * share,
    ];
    this.#effects.add(BOLT_SECONDS, (context, share) => {
      Object.assign(context, { strokeStyle: colour, lineCap: "round", globalAlpha: 0.55 });
      for (const [tail, width] of BOLT_LAYERS) {
        context.lineWidth = width;
        context.beginPath();
        context.moveTo(...at(Math.max(0, share - tail)));
        context.lineTo(...at(share));
        context.stroke();
      }
      Object.assign(context, { fillStyle: "#ffffff", globalAlpha: 1 });
      circle(context, ...at(share), 0.18).fill();
    });
  }

  #burst(body, colour, { delay = 0, size = 1.1, seconds = 0.4 } = {}) {
    const twist = Math.random() * TURN;
    const draw = (context, share) => {
      Object.assign(context, { fillStyle: colour, globalAlpha: 1 - share ** 2 });
      for (let mote = 0; mote < 10; mote++) {
        const angle = twist + (mote * TURN) / 10;
        const out = size * Math.sqrt(share) * (mote % 2 ? 0.75 : 0.45) + body.kind.radius / 2;
        const [x, y] = [body.x + Math.cos(angle) * out, body.y + Math.sin(angle) * out];
        circle(context, x, y, 0.11 * size * (1 - share)).fill();
      }
    };
    this.#effects.add(seconds, draw, { delay });
  }
}

export function circle(context, x, y, radius) {
  context.beginPath();
  context.arc(x, y, radius, 0, TURN);
  return context;
}
