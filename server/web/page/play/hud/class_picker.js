// The choice of a class for a new character.
import { el } from "../../common/dom.js";
import { titleCase } from "../logic/formatting.js";

/** Returns radio buttons named `class`, or null if there is no choice. `classes` has their help. */
export function classPicker(classes = {}) {
  const options = Object.entries(classes).map(([value, help], index) =>
    el(
      "label",
      el("input", { type: "radio", name: "class", value, checked: index === 0 }),
      el("span", el("b", titleCase(value)), help && el("small.dim", help)),
    ),
  );
  return options.length > 1 ? el("fieldset.classes", el("legend", "Class"), options) : null;
}
