// Builds the DOM elements for each part of a mob's explanation. See ai/explain/reports.py.

import { el } from "../common/dom.js";

const KEYWORDS = /((?:^| )(?:on|when|while|do|enter|exit) )/;

export function titled(title, body, aside) {
  return [el("h3", title, aside && el("span", ` · ${aside}`)), body];
}

export function code(text) {
  return el(
    "code",
    text.split(KEYWORDS).map((part, index) => (index % 2 ? el("span.word", part) : part)),
  );
}

/** Renders text, showing the parts between backticks as code. */
function prose(text) {
  return text.split("`").map((part, index) => (index % 2 ? el("code", part) : part));
}

export function chips(values, between = " = ", unit = "") {
  const chip = ([name, value]) => el("span.chip", name + between, el("b", `${value}${unit}`));
  return Object.keys(values).length > 0 && el("div.chips", Object.entries(values).map(chip));
}

export function bar(share) {
  const filling = el("i");
  filling.style.width = `${100 * share}%`;
  return el("div.bar", filling);
}

export function rule({ text, place, holds, verdict, values }) {
  return el(
    `li.rule.${holds ? "holds" : ""}`,
    code(text),
    chips(values ?? {}),
    el("div.pair", el("span.verdict", verdict), el("span.place", place)),
  );
}

export function threats(threat, target) {
  const most = Math.max(...Object.values(threat)) || 1;
  const row = ([name, amount]) =>
    el(
      "li.threat",
      el("div.pair", name + (name === target ? " (target)" : ""), el("code", amount)),
      bar(amount / most),
    );
  return el(
    "ol",
    Object.entries(threat)
      .sort((a, b) => b[1] - a[1])
      .map(row),
  );
}

/** Renders a state transition. `moment(seconds)` returns the element for a timestamp. */
export function transition({ time, before, after, reason, text, place, about }, moment) {
  return el(
    "li.rule",
    el(
      "div.pair",
      el("span", moment(time), " ", before && `${before} → `, el("b", after)),
      el("span.place", place),
    ),
    text ? code(text) : el("span.verdict", prose(reason)),
    about && el("span.verdict", `about ${about}`),
  );
}

export function decision({ time, text, place, values, passed_over: others }, moment) {
  const passed = `${others.length} earlier ${others.length === 1 ? "rule" : "rules"} passed over`;
  return el(
    "li.rule",
    el("div.pair", moment(time), el("span.place", place)),
    code(text),
    chips(values),
    others.length > 0 && el("details", el("summary", passed), el("ol", others.map(rule))),
  );
}

export function written(state) {
  const own = ["when", "enter", "exit"].filter((key) => state[key]);
  const lines = own.map((key) => ({ text: `${key} ${state[key]}`, place: state.place }));
  const all = [...lines, ...state.rules];
  return all.length ? el("ol", all.map(rule)) : el("p.dim", "It has no rules of its own.");
}
