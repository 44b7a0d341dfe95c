// The side panel: the selected entity's brain state, or a zone overview if nothing is selected.

import { byId, el, setChildren, setText } from "../common/dom.js";
import { iconOf } from "../scene/bodies.js";
import { StateDiagram } from "./state_diagram.js";
import { bar, chips, decision, rule, threats, titled, transition, written } from "./explanation.js";

export function showSidePanel(inspector, stage) {
  let panel = null;
  inspector.on({ content: () => (panel = null), frame: update });

  function update() {
    const { picked, frame } = inspector;
    // The entity may have died, in which case the panel keeps its last kind.
    const kind = frame.brain_state?.kind ?? (panel?.key === picked ? panel.kind : null);
    if (!panel || panel.key !== picked || panel.kind !== kind) {
      panel = picked === null ? new ZonePanel(inspector) : new BrainPanel(inspector, stage, kind);
      Object.assign(panel, { key: picked, kind });
      setChildren(byId("side"), panel.nodes);
    }
    panel.show(frame);
  }
}

/** Returns a kind's display name. Each actor in a scenario has a kind of its own. */
export function nameOf(kind) {
  return kind.actor ?? kind.name;
}

/** A panel of sections. Each is rebuilt only when its data changes, so it stays clickable. */
class Panel {
  #shown = new Map();

  constructor(inspector, sections) {
    this.inspector = inspector;
    this.sections = Object.fromEntries(
      sections.split(" ").map((name) => [name, el(`section.${name}`)]),
    );
    this.nodes = Object.values(this.sections);
  }

  put(name, data, build) {
    const text = JSON.stringify(data);
    if (text === this.#shown.get(name)) return;
    this.#shown.set(name, text);
    setChildren(this.sections[name], Object.keys(data ?? {}).length > 0 && build(data));
  }

  setBreakpoints(breaks) {
    const row = (each) => {
      const who = each.only ? `${each.mob}#${each.only}` : `any ${each.mob}`;
      const words = `${who} enters ${each.state}`;
      const onclick = () => this.inspector.request("set_break", { ...each, on: false });
      return el("button", { onclick, title: "Remove it" }, `${words} ×`);
    };
    this.put("breaks", breaks, () => titled("Breaks", el("div.chips", breaks.map(row))));
  }
}

class ZonePanel extends Panel {
  #counts = this.inspector.content.kinds.map(
    ({ role }) => ["mob", "player"].includes(role) && el("span.dim"),
  );

  constructor(inspector) {
    super(inspector, "hint breaks controllers kinds");
    const { content, about } = inspector;
    setChildren(
      this.sections.hint,
      el("h2", "Why did it do that?"),
      el("p", "Click a mob to see its state, its rules and the reasons for what it has done."),
      el("p.dim", "Drag to pan, and scroll or pinch to zoom. No mob notices this camera."),
      about.allowsGmCommands && el("p.dim", "To move something, pick it and then drag it."),
      !about.canPace &&
        el("p.dim", "Start the server with --dev to pause, step, break, spawn and move."),
    );
    const button = ([key, name]) => el("button", { onclick: () => inspector.pick(key) }, name);
    setChildren(
      this.sections.controllers,
      titled("The zone and its triggers", el("div.chips", content.controllers.map(button))),
    );
  }

  show(frame) {
    this.setBreakpoints(frame.breaks);
    const present = frame.census.flatMap((count, kind) =>
      count && this.#counts[kind] ? kind : [],
    );
    const buttons = () => present.map((kind) => this.#button(kind));
    this.put("kinds", present, () => titled("Who is here", el("div.chips", buttons())));
    for (const kind of present)
      setText(this.#counts[kind], frame.census[kind].toLocaleString("en"));
  }

  #button(index) {
    const kind = this.inspector.content.kinds[index];
    const onclick = () => this.inspector.find(nameOf(kind));
    return el("button.kind", { onclick }, iconOf(kind, 20), nameOf(kind), this.#counts[index]);
  }
}

class BrainPanel extends Panel {
  #diagram = null;
  #opened = null; // the state whose source text is shown
  #isOnly = false; // whether a new breakpoint applies only to this entity

  constructor(inspector, stage, kind) {
    super(
      inspector,
      "head states written breaks why tasks thoughts instincts rules threat waits holdings " +
        "transitions decisions",
    );
    Object.assign(this, {
      stage,
      own: inspector.content.kinds[kind],
      title: el("h2"),
      facts: el("div"),
    });
    this.follow = el("button", { onclick: () => (stage.follows = !stage.follows) }, "Follow");
    const close = el("button", { "aria-label": "Close", onclick: () => inspector.pick(null) }, "×");
    const hasBody = this.own && this.own.role !== "director";
    const row = el(
      "div.row",
      hasBody && iconOf(this.own, 32),
      this.title,
      hasBody && this.follow,
      close,
    );
    setChildren(this.sections.head, row, this.facts);
    if (this.own)
      inspector
        .request("diagram", { zone: inspector.zone, kind })
        .then((brain) => this.#draw(brain));
  }

  show({ brain_state: brain, breaks }) {
    if (!brain) return setText(this.title, "It is not in the zone now");
    const { inspector } = this;
    if (brain.kind !== null || !this.title.textContent) setText(this.title, brain.name);
    this.follow.setAttribute("aria-pressed", this.stage.follows);
    setChildren(this.facts, el("p.dim", brain.summary), brain.at && bar(brain.health[0] / brain.health[1]));
    const applies = ({ only, zone }) => only === null || (only === this.key && zone === inspector.zone);
    const own = breaks.filter((each) => each.mob === this.own?.name && applies(each));
    this.breaks = own;
    this.#diagram?.light({ ...brain.transitions.at(-1), after: brain.state }, own.map((each) => each.state), this.#opened?.name);
    this.put("written", this.#opened, (state) => titled("As written", written(state), state.name));
    this.setBreakpoints(breaks);

    const moment = (time) => {
      const onclick = () => inspector.request("seek", { tick: Math.round(time * inspector.content.tickRate) });
      return inspector.about.span ? el("button.moment", { onclick }, `${time.toFixed(2)} s`) : el("span.moment", `${time.toFixed(2)} s`);
    };
    const latest = (list, build) => el("ol", list.toReversed().map((each) => build(each, moment)));
    const tasks = brain.tasks.length || !brain.states.length ? brain.tasks : ["none"];
    const last = brain.transitions.at(-1);
    const arrival = last?.before && last.after === brain.state ? last : null;
    this.put("why", arrival, () => titled(`Why it is in ${arrival.after}`, latest([arrival], transition)));
    this.put("tasks", tasks, () => titled("Tasks", el("ol", tasks.map((each) => el("li.task", el("code", each))))));
    for (const [part, title] of [["thoughts", "Thoughts"], ["instincts", "Body and senses"]]) {
      const lines = Object.entries(brain[part]);
      this.put(part, lines, () => titled(title, lines.map(([what, text]) => el("p", el("span.dim", `${what}: `), text))));
    }
    this.put("rules", brain.rules, () => titled("Rules", el("ol", brain.rules.map(rule)), "as they would be judged now"));
    this.put("threat", Object.keys(brain.threat).length ? [brain.threat, brain.target] : null, (all) => titled("Threat", threats(...all)));
    this.#putGroups("waits", { Cooldowns: brain.cooldowns, Effects: brain.effects, Timers: brain.timers }, (each) => chips(each, " ", " s"));
    const lost = brain.events_lost ? [`${brain.events_lost} lost to a full queue`] : [];
    const holdings = { Variables: brain.variables, Items: brain.items ?? {}, Facts: brain.facts, Events: [...brain.events, ...lost] };
    this.#putGroups("holdings", holdings, (each) => (Array.isArray(each) ? el("div.chips", each.map((text) => el("span.chip", text))) : chips(each)));
    this.put("transitions", brain.transitions, (all) => titled("Transitions", latest(all, transition), "latest first"));
    this.put("decisions", brain.decisions, (all) => titled("Decisions", latest(all, decision), "latest first"));
  }

  #putGroups(section, groups, build) {
    const filled = Object.entries(groups).filter(([, each]) => Object.keys(each).length > 0);
    this.put(section, filled, () =>
      filled.map(([title, each]) => el("div.group", titled(title, build(each)))),
    );
  }

  #draw(brain) {
    if (!brain?.root.states.length) return;
    const { inspector, own, key } = this;
    const open = (state) => {
      this.#opened = state === this.#opened ? null : state;
      inspector.lookSoon();
    };
    const setBreak = (state, on) => {
      const changed = on
        ? [{ mob: own.name, state, ...(this.#isOnly && { only: key, zone: inspector.zone }) }]
        : this.breaks;
      for (const each of changed)
        if (each.state === state) inspector.request("set_break", { ...each, on });
    };
    const { canPace } = inspector.about;
    this.#diagram = new StateDiagram(brain, { open, setBreak: canPace ? setBreak : null });
    const only = el("input", { type: "checkbox", onchange: () => (this.#isOnly = only.checked) });
    const help = el(
      "div.pair.dim.only",
      "Click a ring to break on entering that state.",
      el("label", only, "This one only"),
    );
    setChildren(this.sections.states, titled("States", this.#diagram.node), canPace && help);
  }
}
