// Buttons and forms that wait for the server's answer.

import { el } from "../../../../common/dom.js";
import { closeGaps } from "../../stable_rows.js";
import { button } from "../../widgets.js";

const CONFIRM_MS = 4000;

/**
 * A button that ignores presses until `act` has finished. It also ignores the second half of a
 * double click, which may have been meant for a row that has just gone.
 */
export function actionButton(label, act, attributes = {}) {
  const guarded = oneAtATime(act);
  return button(label, ({ detail }) => detail < 2 && guarded(), attributes);
}

/** A button for what cannot be undone. The first press shows `question`, and the second acts. */
export function confirmButton(label, question, act, attributes = {}) {
  const [guarded, name] = [oneAtATime(act), attributes["aria-label"] ?? label];
  let timer = null;
  const show = (isAsking) => {
    clearTimeout(timer);
    timer = isAsking ? setTimeout(() => show(false), CONFIRM_MS) : null;
    node.textContent = isAsking ? question : label;
    node.setAttribute("aria-label", isAsking ? question : name);
    node.classList.toggle("asking", isAsking);
  };
  const press = ({ detail }) => {
    if (detail > 1) return;
    if (timer) guarded();
    show(!timer);
  };
  const node = button(label, press, attributes);
  return node;
}

/** Builds a form, which `submit` handles once its fields are valid. */
export function form(spec, submit, ...children) {
  const guarded = oneAtATime(submit);
  const onsubmit = (event) => {
    event.preventDefault();
    guarded();
  };
  return el(spec, { onsubmit }, children);
}

/** A form with one field and one button. The field is emptied if `submit(text)` returns true. */
export function lineForm(input, label, submit, ...more) {
  const send = async () => {
    if (!(await submit(input.value.trim()))) return;
    input.value = "";
    input.blur(); // so that keys move the player again
  };
  return form("form.line", send, input, more, el("button", label));
}

export function textField(label, attributes = {}) {
  const plain = { autocomplete: "off", required: true };
  return el("input", { "aria-label": label, placeholder: label, ...plain, ...attributes });
}

export function countField(label = "How many") {
  return el("input", { type: "number", "aria-label": label, min: 1, value: 1, required: true });
}

export function labelled(label, ...controls) {
  return el("label.field", el("span", label), controls);
}

/** The row of buttons that chooses between a window's sections. */
export function sectionTabs(titles, current, choose) {
  const open = (title) => {
    closeGaps();
    choose(title);
  };
  const tab = (title) =>
    button(title, () => open(title), { "aria-pressed": String(title === current) });
  return titles.length > 1 && el("div.sections", titles.map(tab));
}

function oneAtATime(act) {
  let isBusy = false;
  return async () => {
    if (isBusy) return;
    isBusy = true;
    try {
      await act();
    } finally {
      isBusy = false;
    }
  };
}
