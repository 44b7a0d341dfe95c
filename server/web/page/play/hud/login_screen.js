// The login screen: play as a guest, use an account, or log in with the studio's own JWT.

import { fromLink } from "../../common/address.js";
import { byId, setChildren, setText } from "../../common/dom.js";
import { about as aboutWorld } from "../logic/about.js";
import { sentence } from "../logic/formatting.js";
import { classPicker } from "./class_picker.js";
import { button } from "./widgets.js";
import {
  codeField,
  newPasswordFields,
  passwordField,
  showRecoveryCode,
  valuesOf,
} from "./password_fields.js";

const BEGINNINGS = ["Al", "Bra", "Cor", "Da", "El", "Fen", "Hal", "Is", "Ma", "Ny", "Ro", "Ta"];
const MIDDLES = ["", "", "la", "ri", "ve", "no"];
const ENDINGS = ["dor", "wyn", "ric", "mira", "len", "na", "bel", "kin", "sa", "ran"];
const REWORDED = {
  left: "",
  switched: "Log in again to play that character.",
  bad_jwt: "That link has expired, or is not for this game. Log in at the game's site again.",
  expired: "You were away too long. Log in again.",
  guest_gone: "Your guest character has gone: you were away too long, or the server restarted.",
  taken_over: "Your character is now being played somewhere else.",
};
const PREFIXES = { kicked: "The operator has put you out: ", banned: "You are banned: " };
const LOGIN_MODES = {
  guest: { tab: "Guest", verb: "Play", note: "A guest's character ends when you leave." },
  log_in: { tab: "Log in", verb: "Log in and play", fields: () => passwordField() },
  sign_up: {
    tab: "Sign up",
    verb: "Sign up and play",
    note: "An account keeps your character.",
    fields: () => newPasswordFields("Password"),
  },
  recover: {
    verb: "Set password and play",
    note: "With no code, ask the game's operator for one.",
    fields: () => [codeField(), newPasswordFields()],
  },
  jwt: { verb: "Play", note: "Choose a name for your character." },
};
const LOGOUT_MESSAGE_KEY = "teem-farewell";

export class LoginScreen {
  #connection;
  #mode = localStorage.getItem("teem-way") === "log_in" ? "log_in" : "guest";
  #offered = ["guest", "log_in", "sign_up"];
  #jwt = fromLink("jwt");
  #hasPlayed = false;
  #codeSaved = null;

  constructor(connection) {
    this.#connection = connection;
    byId("join-form").addEventListener("submit", (event) => this.#submit(event));
    byId("forgot").addEventListener("click", () => this.#choose("recover"));
    connection.on({
      message: ([kind, message]) => this.#onMessage(kind, message),
      ended: (reason, text) => this.#ended(reason, text),
    });
    const suggestion = this.#mode === "guest" || this.#jwt ? suggestedName() : "";
    byId("name").value = localStorage.getItem("teem-name") ?? suggestion;
    byId("join").hidden = false;
    this.#choose(this.#jwt ? "jwt" : this.#mode);
    setText(byId("join-failure"), sessionStorage.getItem(LOGOUT_MESSAGE_KEY) ?? "");
    sessionStorage.removeItem(LOGOUT_MESSAGE_KEY);
    if (this.#jwt) this.#join({ jwt: this.#jwt, mode: "log_in" });
    else if (connection.rejoin()) wait("Coming back…");
    else byId("play").focus();
    this.#describeWorld();
  }

  #choose(mode) {
    const { verb, note = "", fields } = LOGIN_MODES[(this.#mode = mode)];
    this.#showTabs();
    setChildren(byId("secrets"), fields?.());
    setText(byId("way-note"), note);
    setText(byId("join-failure"), "");
    if (!byId("play").disabled) setText(byId("play"), verb);
    byId("way-note").hidden = !note;
    byId("classes").hidden = mode === "log_in" || mode === "recover";
    byId("forgot").hidden = mode !== "log_in";
  }

  #showTabs() {
    const tabs = this.#offered.map((mode) =>
      button(LOGIN_MODES[mode].tab, () => this.#choose(mode), {
        "aria-pressed": String(mode === this.#mode),
      }),
    );
    setChildren(byId("ways"), this.#mode !== "jwt" && tabs);
  }

  #submit(event) {
    event.preventDefault();
    const { password, new_password, recovery_code } = valuesOf(event.target);
    if (this.#mode === "guest") this.#join({});
    else if (this.#mode === "jwt") this.#join({ jwt: this.#jwt, mode: "sign_up" });
    else this.#join({ mode: this.#mode, password: new_password ?? password, recovery_code });
  }

  #join(proof) {
    const name = byId("name").value.trim();
    setText(byId("join-failure"), "");
    wait("Joining…");
    const device = localStorage.getItem(deviceKey(name)) ?? undefined;
    const chosen = byId("classes").hidden ? {} : { class: valuesOf(byId("join-form")).class };
    this.#connection.join(name, { ...proof, ...chosen, device: proof.password && device });
  }

  #onMessage(kind, message) {
    if (kind === "credentials") {
      if (message.device)
        localStorage.setItem(deviceKey(byId("name").value.trim()), message.device);
      if (message.recovery_code) this.#codeSaved = showRecoveryCode(message.recovery_code);
      if (this.#mode !== "jwt" && this.#mode !== "log_in") this.#choose("log_in");
    } else if (kind === "welcome") {
      [byId("join").hidden, byId("name").value, this.#hasPlayed] = [true, message.name, true];
      setChildren(byId("secrets"));
      localStorage.setItem("teem-name", message.name);
      localStorage.setItem("teem-way", message.account ? "log_in" : "guest");
    }
  }

  async #ended(reason, text) {
    const why = reason === null ? ((await refusalText()) ?? text) : text;
    const message = REWORDED[reason] ?? (PREFIXES[reason] ?? "") + sentence(why.split("\n")[0]);
    if (this.#hasPlayed) {
      // Reload, so that nothing from this session is left for the next user.
      if (["left", "deleted"].includes(reason)) localStorage.removeItem("teem-name");
      if (reason === "switched") localStorage.setItem("teem-name", text);
      sessionStorage.setItem(LOGOUT_MESSAGE_KEY, message);
      await this.#codeSaved;
      location.reload();
      return;
    }
    if (reason === "bad_jwt") this.#choose("log_in");
    const play = Object.assign(byId("play"), { disabled: false });
    setText(play, LOGIN_MODES[this.#mode].verb);
    setText(byId("join-failure"), this.#mode === "jwt" && reason === "no_account" ? "" : message);
    const isNameError = /name|no_account/.test(reason);
    (isNameError ? byId("name") : (byId("secrets").querySelector("input") ?? play)).focus();
  }

  async #describeWorld() {
    const about = await aboutWorld;
    if (!about) return;
    setChildren(byId("classes"), classPicker(about.classes));
    document.title = about.world;
    setText(byId("world-name"), about.world);
    document.body.dataset.registration = about.registration;
    const isOff = { guest: !about.guests, sign_up: !about.registration };
    this.#offered = this.#offered.filter((mode) => !isOff[mode]);
    if (isOff[this.#mode]) this.#choose("log_in");
    else this.#showTabs();
  }
}

function wait(text) {
  Object.assign(byId("play"), { disabled: true, textContent: text });
}

/** Fetches the reason for a refused websocket over HTTP, since browsers hide it from the page. */
async function refusalText() {
  const answer = await fetch("ws").catch(() => null);
  return answer?.headers.has("Teem-Reason") ? (await answer.text()).trim() : null;
}

function deviceKey(name) {
  return `teem-device ${name.normalize("NFKC").toLowerCase()}`;
}

function suggestedName() {
  const pick = (parts) => parts[Math.floor(Math.random() * parts.length)];
  return [BEGINNINGS, MIDDLES, ENDINGS].map(pick).join("");
}
