// Building the page. A string only ever becomes a text node, so no name or chat can be markup.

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

/** Only if it differs, so that a selection survives. */
export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

/** Whether a key is meant for a field, and not for the game. */
export function isTyping(event) {
  return event.target.matches("input:not([type=checkbox], [type=range]), textarea, select");
}

/** Or Enter and Space would press the last control that was clicked. One tabbed to keeps them. */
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
