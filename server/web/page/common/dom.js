// DOM helpers. A string only ever becomes a text node, so names and chat cannot inject markup.

const SVG = "http://www.w3.org/2000/svg";
export const PRESSABLE = "button, summary, [type=checkbox], [role=checkbox]";

/** `el("button.big", {title: "Go", onclick}, "text", child)`. A null or false child is left out. */
export function el(spec, ...parts) {
  const [tag, ...classes] = spec.split(".");
  return filled(document.createElement(tag), classes, parts);
}

export function svg(spec, ...parts) {
  const [tag, ...classes] = spec.split(".");
  return filled(document.createElementNS(SVG, tag), classes, parts);
}

export function byId(id) {
  return document.getElementById(id);
}

export function setChildren(parent, ...children) {
  parent.replaceChildren(...present(children));
}

/** Sets the text only if it differs, so that the user's selection survives. */
export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

/** Returns whether a key press is meant for a form field rather than the game. */
export function isTyping(event) {
  return event.target.matches("input:not([type=checkbox], [type=range]), textarea, select");
}

/** Moves the focus to a window that has opened, so that Tab goes to its controls. */
export function focusWindow(node) {
  if (!isTyping({ target: document.activeElement })) node.focus({ preventScroll: true });
}

/**
 * Takes the focus off a clicked control, so that Enter and Space do not press it again. A control
 * reached with Tab keeps the focus.
 */
export function blurWhenClicked(root) {
  const blur = ({ detail, target }) => detail && target.closest(PRESSABLE)?.blur();
  root.addEventListener("click", blur, { capture: true });
}

function filled(node, classes, parts) {
  const hasAttributes = parts[0]?.constructor === Object;
  if (classes.length) node.classList.add(...classes.filter(Boolean));
  for (const [name, value] of Object.entries(hasAttributes ? parts[0] : {})) {
    if (typeof value === "function") node.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) node.setAttribute(name, value === true ? "" : value);
  }
  node.append(...present(parts.slice(hasAttributes ? 1 : 0)));
  return node;
}

function present(children) {
  return children.flat(Infinity).filter((each) => each != null && each !== false);
}
