// Draws a brain's states as nested boxes. Each transition is a line of text in its source state's
// box, with an arrow along a vertical lane on the right, so no arrow ever crosses a box.

import { svg } from "../common/dom.js";

const [WIDTH, HEAD, LINE, GAP, INSET, CHAR] = [370, 26, 15, 8, 10, 6.35];
const MAX_LANES_WIDTH = 84;

export class StateDiagram {
  #states = new Map(); // by name: `{node, toggle, path, right, y}`
  #transitions = [];

  /**
   * `open(state)` handles a click on a box. The optional `setBreak(name, isOn)` handles a click on
   * a breakpoint dot.
   */
  constructor(brain, { open, setBreak }) {
    Object.assign(this, { brain, open, setBreak });
    const lanesWidth = Math.min(14 + 11 * brain.transitions.length, MAX_LANES_WIDTH);
    const right = WIDTH - (brain.transitions.length ? lanesWidth : 2);
    const { node, bottom } = this.#box(brain.root, [], 1, right, 1);
    const arrows = this.#arrows(right, lanesWidth);
    this.node = svg(
      "svg.diagram",
      { viewBox: `0 0 ${WIDTH} ${bottom + 2}`, role: "group", "aria-label": "States" },
      node,
      arrows,
    );
  }

  /** Highlights the mob's last transition, the breakpoints and the state whose text is open. */
  light({ before, after: live, place: cause } = {}, breaks, opened) {
    const [left, path] = [before, live].map((name) => this.#states.get(name)?.path ?? []);
    for (const [name, { node, toggle }] of this.#states) {
      node.classList.toggle("lit", path.slice(1).includes(name));
      node.classList.toggle("live", name === live);
      node.classList.toggle("open", name === opened);
      toggle?.setAttribute("aria-checked", breaks.includes(name));
    }
    for (const { node, place, from, to } of this.#transitions) {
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
    for (const edge of this.brain.transitions.filter((each) => each.from === state.name)) {
      const full = `${edge.text}\n${edge.place}`;
      parts.push(line(`→ ${edge.to}: ${edge.cause}`, (y += LINE) - 8, full));
      this.#transitions.push({ ...edge, x: right, y: y - 11 });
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
    const attributes = {
      cx,
      cy,
      r: 6,
      role: "checkbox",
      tabindex: 0,
      "aria-label": label,
      onclick: flip,
      onkeydown,
    };
    const node = svg("circle.break", attributes, svg("title", label));
    return node;
  }

  /** Builds the arrows. Transitions into one state share a lane; short lanes lie innermost. */
  #arrows(right, lanesWidth) {
    const spans = [...this.#states].flatMap(([name, end]) => {
      const edges = this.#transitions.filter((edge) => edge.to === name);
      const ys = [end.y, ...edges.map((edge) => edge.y)];
      return edges.length ? { edges, end, low: Math.min(...ys), high: Math.max(...ys) } : [];
    });
    const lanes = [];
    for (const span of spans.sort((a, b) => a.high - a.low - (b.high - b.low))) {
      const free = lanes.findIndex((lane) =>
        lane.every((each) => each.high < span.low || span.high < each.low),
      );
      (lanes[(span.lane = free < 0 ? lanes.length : free)] ??= []).push(span);
    }
    const pitch = Math.min((lanesWidth - 14) / Math.max(lanes.length - 1, 1), 14);
    return spans.flatMap(({ edges, end, lane }) =>
      edges.map((edge) => {
        const [x, bend] = [right + 12 + lane * pitch, 5 * Math.sign(end.y - edge.y)];
        const out = `M${edge.x} ${edge.y}H${x - 5}q5 0 5 ${bend}`;
        const run = `${out}V${end.y - bend}q0 ${bend} -5 ${bend}H${end.right + 1}`;
        const d = `${run}m6 -4l-6 4l6 4`;
        return (edge.node = svg("path.way", { d }, svg("title", edge.text)));
      }),
    );
  }
}

function truncate(text, most) {
  return text.length > most ? `${text.slice(0, most - 1)}…` : text;
}
