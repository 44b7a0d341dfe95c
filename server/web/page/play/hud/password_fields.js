// The fields for passwords and codes, and the window that shows a new recovery code.

import { byId, el, setText } from "../../common/dom.js";

const MIN_PASSWORD = 8; // as the server has it
const MAX_PASSWORD = 256;

export function passwordField(label = "Password") {
  return field(label, { name: "password", type: "password", autocomplete: "current-password" });
}

export function codeField() {
  const options = { name: "recovery_code", autocomplete: "off", spellcheck: "false" };
  return field("Recovery code", { ...options, maxlength: 64 });
}

/** It is typed twice, and its form cannot be sent until the two agree. */
export function newPasswordFields(label = "New password") {
  const options = { type: "password", autocomplete: "new-password", oninput: compare };
  const first = field(label, { name: "new_password", minlength: MIN_PASSWORD, ...options });
  const again = field("Type it again", options);
  first.control.placeholder = `At least ${MIN_PASSWORD} characters`;
  function compare() {
    const differs = first.control.value !== again.control.value;
    again.control.setCustomValidity(differs ? "The two passwords differ." : "");
  }
  return [first, again];
}

export function valuesOf(form) {
  return Object.fromEntries(new FormData(form));
}

/** Resolves once the player has put it away. */
export function showRecoveryCode(code) {
  const dialog = byId("recovery");
  setText(byId("recovery-code"), code);
  if (!dialog.open) dialog.showModal();
  addEventListener("beforeunload", askFirst);
  return new Promise((resolve) => dialog.addEventListener("close", resolve, { once: true })).then(
    () => {
      removeEventListener("beforeunload", askFirst);
      setText(byId("recovery-code"), "");
    },
  );
}

function askFirst(event) {
  event.preventDefault();
}

function field(label, attributes) {
  return el("label", label, el("input", { required: true, maxlength: MAX_PASSWORD, ...attributes }));
}
