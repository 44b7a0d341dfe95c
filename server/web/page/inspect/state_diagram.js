// A brain's states as boxes within boxes. Each way out is a line in its state's box, from which an
// arrow runs down or up a lane at the right. So no arrow crosses a box, however many there are.

import { svg } from "../common/dom.js";

const [WIDTH, HEAD, LINE, GAP, INSET, CHAR] = [370, 26, 15, 8, 10, 6.35];
const MAX_LANES_WIDTH = 84;

export class StateDiagram {
  #states = new Map(); // by name: `{node, toggle, path, right, y}`
  #ways = [];

  /** `open(state)` is for a click on a box; `setBreak(name, isOn)`, if given, for one on a dot. */
  constructor(brain, { open, setBreak }) {
    Object.assign(this, { brain, open, setBreak });
    const lanesWidth = Math.min(14 + 11 * brain.ways.length, MAX_LANES_WIDTH);
    const right = WIDTH - (brain.ways.length ? lanesWidth : 2);
    const { node, bottom } = this.#box(brain.root, [], 1, right, 1);
    const arrows = this.#arrows(right, lanesWidth);
    this.node = svg(
      "svg.diagram",
      { viewBox: `0 0 ${WIDTH} ${bottom + 2}`, role: "group", "aria-label": "States" },
      node,
      arrows,
    );
  }

  /** By the mob's last transition, the states that break, and the one whose text is shown. */
  light({ before, after: live, place: cause } = {}, breaks, opened) {
    const [left, path] = [before, live].map((name) => this.#states.get(name)?.path ?? []);
    for (const [name, { node, toggle }] of this.#states) {
      node.classList.toggle("lit", path.slice(1).includes(name));
      node.classList.toggle("live", name === live);
      node.classList.toggle("open", name === opened);
      toggle?.setAttribute("aria-checked", breaks.includes(name));
    }
    for (const { node, place, from, to } of this.#ways) {
      node?.classList.toggle("taken", place === cause && path.includes(to) && left.includes(from));
    }
  }

  #box(state, parents, left, right, top) {
    const path = [...parents, state.name];
    const room = Math.floor((right - left - 20) / CHAR);
    const line = (text, y, full = text) =>
      svg("text", { x: left + 10, y }, truncate(text, room), svg("title", full));
    const parts = [];
    let y = top + HEAD;
    if (state.when) parts.push(line(`when ${state.when}`, (y += LINE) - 8));
    for (const way of this.brain.ways.filter((each) => each.from === state.name)) {
      parts.push(line(`→ ${way.to}: ${way.cause}`, (y += LINE) - 8, `${way.text}\n${way.place}`));
      this.#ways.push({ ...way, x: right, y: y - 11 });
    }
    for (const child of state.states) {
      const inner = this.#box(child, path, left + INSET, right - INSET, y + 2);
      parts.push(inner.node);
      y = inner.bottom + GAP;
    }
    const isMarked = state.isStart && parents.length > 0;
    const name = truncate(parents.length ? state.name : this.brain.name, room - 12);
    const toggle =
      parents.length > 0 && this.setBreak ? this.#toggle(state.name, right - 14, top + 13) : null;
    const node = svg(
      "g.state",
      { "data-state": state.name, onclick: (event) => (event.stopPropagation(), this.open(state)) },
      svg("rect", { x: left, y: top, width: right - left, height: y - top, rx: 7 }),
      isMarked &&
        svg(
          "path.start",
          { d: `M${left + 10} ${top + 9}l7 4l-7 4z` },
          svg("title", "It starts here"),
        ),
      svg(
        "text.name",
        { x: left + (isMarked ? 22 : 10), y: top + 18 },
        name,
        svg("title", state.place),
      ),
      toggle,
      parts,
    );
    this.#states.set(state.name, { node, toggle, path, right, y: top + 12 });
    return { node, bottom: y };
  }

  #toggle(name, cx, cy) {
    const label = `Break on entering ${name}`;
    const flip = (event) => {
      event.stopPropagation();
      this.setBreak(name, node.getAttribute("aria-checked") !== "true");
    };
    const onkeydown = (event) => [" ", "Enter"].includes(event.key) && flip(event);
    const facts = {
      cx,
      cy,
      r: 6,
      role: "checkbox",
      tabindex: 0,
      "aria-label": label,
      onclick: flip,
      onkeydown,
    };
    const node = svg("circle.break", facts, svg("title", label));
    return node;
  }

  /** All the ways into one state share a lane, and the shortest lanes lie innermost. */
  #arrows(right, lanesWidth) {
    const spans = [...this.#states].flatMap(([name, end]) => {
      const ways = this.#ways.filter((way) => way.to === name);
      const ys = [end.y, ...ways.map((way) => way.y)];
      return ways.length ? { ways, end, low: Math.min(...ys), high: Math.max(...ys) } : [];
    });
    const lanes = [];
    for (const span of spans.sort((a, b) => a.high - a.low - (b.high - b.low))) {
      const free = lanes.findIndex((lane) =>
        lane.every((each) => each.high < span.low || span.high < each.low),
      );
      (lanes[(span.lane = free < 0 ? lanes.length : free)] ??= []).push(span);
    }
    const pitch = Math.min((lanesWidth - 14) / Math.max(lanes.length - 1, 1), 14);
    return spans.flatMap(({ ways, end, lane }) =>
      ways.map((way) => {
        const [x, bend] = [right + 12 + lane * pitch, 5 * Math.sign(end.y - way.y)];
        const out = `M${way.x} ${way.y}H${x - 5}q5 0 5 ${bend}`;
        const run = `${out}V${end.y - bend}q0 ${bend} -5 ${bend}H${end.right + 1}`;
        return (way.node = svg("path.way", { d: `${run}m6 -4l-6 4l6 4` }, svg("title", way.text)));
      }),
    );
  }
}

function truncate(text, most) {
  return text.length > most ? `${text.slice(0, most - 1)}…` : text;
}
