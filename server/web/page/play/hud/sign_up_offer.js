// Invites a guest to make an account.

import { el } from "../../common/dom.js";
import { button } from "./widgets.js";

export function canSignUp() {
  return document.body.dataset.registration !== "false";
}

/** Builds what a guest sees in place of a feature. `purpose` follows "Make an account to". */
export function signUpOffer(hud, purpose) {
  if (!canSignUp()) return el("div.note", el("p", `Log in with an account to ${purpose}.`));
  return el(
    "div.note",
    el("p", `Make an account to ${purpose}.`),
    el("p.dim", "You keep this character, and all that it carries."),
    button("Sign up", () => hud.drawer.showSignUp(), { class: "primary" }),
  );
}
