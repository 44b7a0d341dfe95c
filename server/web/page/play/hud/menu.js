// The Menu window: help, logging out and account management.

import { linkTo, token } from "../../common/address.js";
import { el, setText } from "../../common/dom.js";
import { about } from "../logic/about.js";
import { sentence } from "../logic/formatting.js";
import { characterList, deletionForm } from "./characters.js";
import { canSignUp } from "./sign_up_offer.js";
import { button, refresh } from "./widgets.js";
import { newPasswordFields, passwordField, valuesOf } from "./password_fields.js";

const STALE_LINK = "Log in at the game's site again, and then do this at once.";
const FORMS = {
  sign_up: {
    title: "Make an account",
    note: "It keeps this character, under this name.",
    fields: () => newPasswordFields("Password"),
    send: (conn, { new_password: password }) =>
      conn.sendPassword("sign_up", { password }, password),
  },
  change_password: {
    title: "Change password",
    note: "It also ends any other login, and gives you a new recovery code.",
    fields: () => [passwordField("Current password"), newPasswordFields()],
    send: (conn, values) => conn.sendPassword("change_password", values, values.new_password),
  },
  new_recovery_code: {
    title: "New recovery code",
    note: "The old one stops working.",
    fields: () => passwordField(),
    send: (conn, values) => conn.send("new_recovery_code", values),
  },
  delete_account: {
    title: "Delete account",
    note: "Your characters and all that they have go for good.",
    fields: (conn) => !conn.jwt && passwordField(),
    send: (conn, values) => conn.send("delete_account", { ...values, jwt: conn.jwt }),
  },
};

export class Menu {
  node = el("div.choices");
  #game;
  #showHelp;
  #form = null;
  #showsCharacters = false;
  #classes;

  constructor(game, showHelp) {
    [this.#game, this.#showHelp] = [game, showHelp];
    about.then((world) => (this.#classes = world?.classes));
  }

  showSignUp() {
    this.#form = FORMS.sign_up;
  }

  update() {
    const { welcome, characters } = this.#game;
    const facts = [welcome.account, this.#form?.title, this.#showsCharacters && [characters]];
    refresh(this.node, facts, () => {
      if (this.#form) return this.#formFor(this.#form);
      return this.#showsCharacters ? this.#characters() : this.#list();
    });
  }

  #characters() {
    const actions = {
      play: (name) => this.#game.connection.leave(name),
      remove: (name) => (this.#form = deletionForm(name)),
    };
    const back = button("Back", () => (this.#showsCharacters = false));
    return [characterList(this.#game, this.#classes, actions), back];
  }

  #openCharacters() {
    this.#showsCharacters = true;
    if (!this.#game.characters) this.#game.order("list_characters");
  }

  #list() {
    const { welcome, connection } = this.#game;
    const inspector = { href: linkTo("inspect"), target: "teem-inspector" };
    return [
      button("How to play", this.#showHelp),
      token() && el("a.button", inspector, "Inspector"),
      welcome.account && button("Characters", () => this.#openCharacters()),
      this.#offered().map((name) => button(FORMS[name].title, () => (this.#form = FORMS[name]))),
      button(welcome.account ? "Log out" : "Leave", () => connection.leave()),
      !welcome.account && el("p.dim", "You are a guest: your character ends when you leave."),
    ];
  }

  #offered() {
    const { welcome, connection } = this.#game;
    if (!welcome.account) return canSignUp() ? ["sign_up"] : [];
    return [...(connection.jwt ? [] : ["change_password", "new_recovery_code"]), "delete_account"];
  }

  #formFor({ title, note, fields, send }) {
    const { connection, welcome } = this.#game;
    const [failure, submit] = [el("p", { role: "alert" }), el("button.primary", title)];
    const onsubmit = async (event) => {
      event.preventDefault();
      submit.disabled = true;
      const { ok, reason, text } = await send(connection, valuesOf(event.target));
      submit.disabled = false;
      if (ok) this.#form = null;
      else setText(failure, reason === "bad_jwt" ? STALE_LINK : sentence(text.split("\n")[0]));
      failure.scrollIntoView({ block: "start" });
    };
    const username = el("input", { autocomplete: "username", value: welcome.name, hidden: true });
    return el(
      "form.account",
      { onsubmit },
      [el("h3", title), el("p.dim", note), username, fields(connection), failure, submit],
      button("Back", () => (this.#form = null)),
    );
  }
}
