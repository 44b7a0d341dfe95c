// Small widgets shared by the HUD's windows.

import { el, setChildren, setText } from "../../common/dom.js";
import { iconOf } from "../../scene/bodies.js";
import { shown, titleCase } from "../logic/formatting.js";

const contents = new WeakMap();

/**
 * Rebuilds a node's children only if `facts` has changed, and hides the node if `facts` is null.
 * The focus stays on the same control, or on one with the same label, or else at the same index.
 */
export function refresh(node, facts, build) {
  const content = JSON.stringify(facts ?? null);
  if (contents.get(node) === content) return;
  contents.set(node, content);
  const [focused, place] = [
    document.activeElement,
    controlsIn(node).indexOf(document.activeElement),
  ];
  node.hidden = facts == null;
  setChildren(node, facts != null && build());
  if (place < 0) return;
  const controls = controlsIn(node);
  if (controls.includes(focused)) return focused.focus({ preventScroll: true });
  (controls.find((each) => labelOf(each) === labelOf(focused)) ?? controls[place])?.focus();
}

export function button(label, onclick, attributes = {}) {
  return el("button", { type: "button", onclick, ...attributes }, label);
}

export function heading(title, close) {
  const closer = button("×", close, { "aria-label": `Close ${title}` });
  return el("header", el("h2", title), closer);
}

export function icon(kind, pixels) {
  const canvas = iconOf(kind, pixels);
  canvas.classList.add("icon");
  return canvas;
}

/** Builds a description list from `[name, value]` pairs. */
export function factList(pairs) {
  return el(
    "dl",
    pairs.map(([name, value]) => [el("dt", titleCase(name)), el("dd", shown(value))]),
  );
}

export class Meter {
  #fill = el("div.fill");
  #text = el("span");

  constructor(label, style) {
    const attributes = { role: "meter", "aria-label": label, "aria-valuemin": 0 };
    this.node = el(`div.meter.${style}`, attributes, this.#fill, this.#text);
  }

  set(value, most, prefix = "") {
    const text = `${prefix}${Math.floor(value)} / ${Math.floor(most)}`;
    if (text === this.#text.textContent) return;
    setText(this.#text, text);
    this.#fill.style.width = `${100 * Math.min(Math.max(value / most || 0, 0), 1)}%`;
    this.node.setAttribute("aria-valuenow", Math.floor(value));
    this.node.setAttribute("aria-valuemax", Math.floor(most));
  }
}

function controlsIn(node) {
  return [...node.querySelectorAll("button, input, select, textarea, a")];
}

function labelOf(control) {
  return control.getAttribute("aria-label") ?? control.textContent;
}
