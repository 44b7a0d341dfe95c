// The fields for passwords and codes, and the window that shows a new recovery code.

import { byId, el, setText } from "../../common/dom.js";

const MIN_PASSWORD = 8; // matches the server's limit
const MAX_PASSWORD = 256;

export function passwordField(label = "Password") {
  return field(label, { name: "password", type: "password", autocomplete: "current-password" });
}

export function codeField() {
  const options = { name: "recovery_code", autocomplete: "off", spellcheck: "false" };
  return field("Recovery code", { ...options, maxlength: 64 });
}

/** Returns a password field and its confirmation. The form is invalid until they match. */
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

/** Shows a recovery code, and resolves when the player closes the dialog. */
export function showRecoveryCode(code) {
  const dialog = byId("recovery");
  setText(byId("recovery-code"), code);
  if (!dialog.open) dialog.showModal();
  addEventListener("beforeunload", confirmUnload);
  return new Promise((resolve) => dialog.addEventListener("close", resolve, { once: true })).then(
    () => {
      removeEventListener("beforeunload", confirmUnload);
      setText(byId("recovery-code"), "");
    },
  );
}

function confirmUnload(event) {
  event.preventDefault();
}

function field(label, attributes) {
  return el("label", label, el("input", { required: true, maxlength: MAX_PASSWORD, ...attributes }));
}
