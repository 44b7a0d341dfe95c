// The profiler panel: each tick's time by phase, and the brains that do the most work.

import { byId, el, setChildren, setText } from "../common/dom.js";
import { Camera } from "../scene/camera.js";

const POLL_MS = 500;
const TICKS = 200;
const BRAINS = 6;
const READINGS = 8; // how many samples the brains' work is averaged over
const PHASES = "parsing commands timers perception brains tasks motion tidings positions answers views writes saving recording".split(" ");
const COLOURS = "8d99ae b8c0cc d6a2e8 4dabf7 f2c14e 69db7c 3bc9db f783ac 38d9a9 c08552 9775fa ff8f5a f07167 e9edf2".split(" ");
const WORK = { thoughts: "thoughts", instructions: "steps", route_work: "route work" };

export function showProfiler(inspector) {
  const camera = new Camera(byId("chart"));
  let [ticks, readings] = [[], []];
  byId("costs").open = innerWidth > 800 && innerHeight > 640;
  inspector.on({ opened: () => ([ticks, readings] = [[], []]) });

  async function refresh() {
    const since = ticks.at(-1)?.[0] ?? -1;
    const costs = inspector.content && (await inspector.request("costs", { since }));
    setTimeout(refresh, POLL_MS);
    if (!costs || !inspector.content) return;
    ticks = costs.tick < since ? [] : [...ticks, ...costs.ticks].slice(-TICKS);
    const last = readings.at(-1);
    if (last && (costs.tick < last.tick || total(costs.thoughts) < total(last.thoughts)))
      readings = [];
    if (costs.tick !== last?.tick) readings = [...readings, costs].slice(-READINGS);
    show(
      camera,
      ticks.map(([, phases]) => phases),
      1e6 / inspector.content.tickRate,
    );
    setChildren(byId("brains"), readings.length > 1 && brainRows(readings[0], readings.at(-1)));
  }
  refresh();
}

/** Updates the summary, the legend and the chart. Times are in microseconds. */
function show(camera, ticks, budget) {
  const names = [...new Set([...PHASES, ...ticks.flatMap(Object.keys)])];
  const phases = names
    .map((name, index) => ({ name, colour: `#${COLOURS[index % COLOURS.length]}` }))
    .filter(({ name }) => ticks.some((tick) => name in tick));
  const totals = ticks.map(total);
  const mean = (each) => total(each) / ticks.length;
  const worst = Math.max(...totals);
  const words = `mean ${ms(mean(totals))} ms, worst ${ms(worst)} ms, of ${+ms(budget)} ms`;
  setText(byId("cost-summary"), ticks.length ? words : "");
  setChildren(
    byId("phases"),
    phases.map(({ name, colour }) => {
      const swatch = el("i");
      swatch.style.background = colour;
      return el("div", swatch, name, el("b", ms(mean(ticks.map((tick) => tick[name] ?? 0)))));
    }),
  );
  drawChart(camera, ticks, phases, budget, Math.max(worst, 100));
}

function drawChart(camera, ticks, phases, budget, worst) {
  camera.resize();
  const [context, { width, height }] = [camera.onScreen(), camera];
  const decade = 10 ** Math.floor(Math.log10(worst));
  const top = [1, 2, 4, 6, 10].map((each) => each * decade).find((each) => each >= worst);
  const [left, rise] = [46, (height - 12) / top];
  const column = (width - left) / TICKS;
  context.clearRect(0, 0, width, height);
  Object.assign(context, { font: "10px system-ui, sans-serif", textAlign: "right" });
  for (const level of [0, top / 2, top]) {
    context.fillStyle = "#9ba8b8";
    context.fillText(`${level / 1000} ms`, left - 6, height - 1 - level * rise);
    context.fillStyle = "#29323f";
    context.fillRect(left, height - 4 - level * rise, width, 1);
  }
  ticks.forEach((tick, index) => {
    let y = height - 4;
    for (const { name, colour } of phases) {
      context.fillStyle = colour;
      y -= (tick[name] ?? 0) * rise;
      context.fillRect(
        width - (ticks.length - index) * column,
        y,
        column + 0.4,
        (tick[name] ?? 0) * rise,
      );
    }
  });
  context.fillStyle = "#f07167";
  context.fillRect(left, height - 4 - budget * rise, width, 1);
}

function brainRows(first, last) {
  const fields = Object.keys(WORK);
  const perTick = (name) =>
    fields.map((f) => ((last[f][name] ?? 0) - (first[f][name] ?? 0)) / (last.tick - first.tick));
  const rows = Object.keys(last.thoughts).map((name) => [name, perTick(name)]);
  const number = (each) => each.toLocaleString("en", { maximumFractionDigits: each < 100 ? 1 : 0 });
  rows.sort((a, b) => total(b[1]) - total(a[1]));
  return [
    el(
      "tr",
      { title: "Work a tick" },
      el("th", "costliest brains"),
      fields.map((each) => el("th", WORK[each])),
    ),
    rows.slice(0, BRAINS).map(([name, work]) =>
      el(
        "tr",
        el("td", name),
        work.map((each) => el("td", number(each))),
      ),
    ),
  ];
}

function total(numbers) {
  return Object.values(numbers).reduce((sum, each) => sum + each, 0);
}

function ms(microseconds) {
  return (microseconds / 1000).toFixed(microseconds < 10_000 ? 2 : 1);
}
