// Playback controls: pause, step, speed, and the timeline of a recording.

import { byId, el, isTyping, PRESSABLE, setChildren, setText } from "../common/dom.js";
import { notify } from "./notices.js";

const SPEEDS = [0.1, 0.25, 0.5, 1, 2, 4, 8, 16];

export function showPlaybackControls(inspector) {
  const scrub = byId("scrub");
  const seconds = (tick) => `${(tick / inspector.content.tickRate).toFixed(2)} s`;
  const toggle = () => inspector.request("pace", { paused: !inspector.frame.paused });
  let isBusy = false; // a step is in flight; a held key would otherwise queue up more
  let wanted = null; // the latest tick that the slider was moved to

  async function step(ticks, { shiftKey }) {
    if (isBusy || (ticks < 0 && !inspector.about.span)) return;
    isBusy = true;
    await inspector.request("step", {
      ticks: shiftKey ? ticks * inspector.content.tickRate : ticks,
    });
    isBusy = false;
  }

  async function seek(tick) {
    const isSeeking = wanted !== null;
    wanted = tick;
    for (let sent = null; !isSeeking && sent !== wanted;)
      await inspector.request("seek", { tick: (sent = wanted) });
    if (!isSeeking) wanted = null;
  }

  function mark([tick, text]) {
    const [first, last] = inspector.about.span;
    const node = el("button", { title: text, "aria-label": text, onclick: () => seek(tick) });
    node.style.left = `${(100 * (tick - first)) / (last - first || 1)}%`;
    return node;
  }

  setChildren(
    byId("speed"),
    SPEEDS.map((value) => el("option", { value }, `${value}×`)),
  );
  byId("speed").onchange = ({ target }) => {
    inspector.request("pace", { paused: inspector.frame.paused, speed: +target.value });
    target.blur();
  };
  byId("pause").onclick = toggle;
  byId("back").onclick = (event) => step(-1, event);
  byId("step").onclick = (event) => step(1, event);
  scrub.oninput = () => seek(+scrub.value);
  addEventListener("keydown", (event) => {
    if (isTyping(event) || !inspector.frame || !inspector.about.canPace) return;
    if (event.code === "Space" && !event.target.matches(PRESSABLE)) {
      event.preventDefault();
      toggle();
    }
    if (event.code === "Comma" || event.code === "Period")
      step(event.code === "Comma" ? -1 : 1, event);
  });

  inspector.on({ content: showSpan, frame: showMoment });

  function showSpan() {
    const { canPace, span, marks = [] } = inspector.about;
    for (const control of byId("transport").children) control.disabled = !canPace;
    byId("transport").title = canPace ? "" : "These need a server that was started with --dev";
    byId("timeline").hidden = byId("back").hidden = !span;
    if (!span) return;
    [scrub.min, scrub.max] = span;
    setChildren(byId("marks"), marks.map(mark));
    setText(byId("from"), seconds(span[0]));
    setText(byId("to"), seconds(span[1]));
  }

  function showMoment() {
    const { tick, paused, speed, winding, hit, failure } = inspector.frame;
    setText(byId("clock"), `tick ${tick} · ${seconds(tick)}`);
    setText(byId("pause"), paused ? "Run" : "Pause");
    byId("pause").classList.toggle("primary", paused);
    if (document.activeElement !== byId("speed")) byId("speed").value = speed;
    if (wanted === null) scrub.value = winding ?? tick;
    const step = inspector.about.marks?.findLast(([from]) => from <= tick)?.[1];
    setText(byId("marked"), winding == null ? (step ?? "") : `winding to ${seconds(winding)}…`);
    notify("hit", hit && paused && `Break: ${hit.mob} entered ${hit.state} at tick ${hit.tick}`);
    notify("failure", failure, { isBad: true });
  }
}
