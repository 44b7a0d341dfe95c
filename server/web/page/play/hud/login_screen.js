// The join screen: as a guest, to an account, or by the studio's own login.

import { fromLink } from "../../common/address.js";
import { byId, setChildren, setText } from "../../common/dom.js";
import { sentence } from "../logic/formatting.js";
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
  #way = localStorage.getItem("teem-way") === "log_in" ? "log_in" : "guest";
  #offered = ["guest", "log_in", "sign_up"];
  #jwt = fromLink("jwt");
  #hasPlayed = false;
  #codeSaved = null;

  constructor(connection) {
    this.#connection = connection;
    byId("join-form").addEventListener("submit", (event) => this.#submit(event));
    byId("forgot").addEventListener("click", () => this.#choose("recover"));
    connection.on({
      message: ([kind, told]) => this.#hear(kind, told),
      ended: (reason, text) => this.#ended(reason, text),
    });
    const suggestion = this.#way === "guest" || this.#jwt ? suggestedName() : "";
    byId("name").value = localStorage.getItem("teem-name") ?? suggestion;
    byId("join").hidden = false;
    this.#choose(this.#jwt ? "jwt" : this.#way);
    setText(byId("join-failure"), sessionStorage.getItem(LOGOUT_MESSAGE_KEY) ?? "");
    sessionStorage.removeItem(LOGOUT_MESSAGE_KEY);
    if (this.#jwt) this.#join({ jwt: this.#jwt, mode: "log_in" });
    else if (connection.rejoin()) wait("Coming back…");
    else byId("play").focus();
    this.#describeWorld();
  }

  #choose(way) {
    const { verb, note = "", fields } = LOGIN_MODES[(this.#way = way)];
    this.#showTabs();
    setChildren(byId("secrets"), fields?.());
    setText(byId("way-note"), note);
    setText(byId("join-failure"), "");
    if (!byId("play").disabled) setText(byId("play"), verb);
    byId("way-note").hidden = !note;
    byId("forgot").hidden = way !== "log_in";
  }

  #showTabs() {
    const tabs = this.#offered.map((way) =>
      button(LOGIN_MODES[way].tab, () => this.#choose(way), {
        "aria-pressed": String(way === this.#way),
      }),
    );
    setChildren(byId("ways"), this.#way !== "jwt" && tabs);
  }

  #submit(event) {
    event.preventDefault();
    const { password, new_password, recovery_code } = valuesOf(event.target);
    if (this.#way === "guest") this.#join({});
    else if (this.#way === "jwt") this.#join({ jwt: this.#jwt, mode: "sign_up" });
    else this.#join({ mode: this.#way, password: new_password ?? password, recovery_code });
  }

  #join(proof) {
    const name = byId("name").value.trim();
    setText(byId("join-failure"), "");
    wait("Joining…");
    const device = localStorage.getItem(deviceKey(name)) ?? undefined;
    this.#connection.join(name, { ...proof, device: proof.password && device });
  }

  #hear(kind, told) {
    if (kind === "credentials") {
      if (told.device) localStorage.setItem(deviceKey(byId("name").value.trim()), told.device);
      if (told.recovery_code) this.#codeSaved = showRecoveryCode(told.recovery_code);
      if (this.#way !== "jwt" && this.#way !== "log_in") this.#choose("log_in");
    } else if (kind === "welcome") {
      [byId("join").hidden, byId("name").value, this.#hasPlayed] = [true, told.name, true];
      setChildren(byId("secrets"));
      localStorage.setItem("teem-name", told.name);
      localStorage.setItem("teem-way", told.account ? "log_in" : "guest");
    }
  }

  async #ended(reason, text) {
    const why = reason === null ? ((await refusalText()) ?? text) : text;
    const told = REWORDED[reason] ?? (PREFIXES[reason] ?? "") + sentence(why.split("\n")[0]);
    if (this.#hasPlayed) {
      // A new page, so that nothing of this visit is left for whoever comes next.
      if (["left", "deleted"].includes(reason)) localStorage.removeItem("teem-name");
      sessionStorage.setItem(LOGOUT_MESSAGE_KEY, told);
      await this.#codeSaved;
      location.reload();
      return;
    }
    if (reason === "bad_jwt") this.#choose("log_in");
    const play = Object.assign(byId("play"), { disabled: false });
    setText(play, LOGIN_MODES[this.#way].verb);
    setText(byId("join-failure"), this.#way === "jwt" && reason === "no_account" ? "" : told);
    const isOfName = /name|no_account/.test(reason);
    (isOfName ? byId("name") : (byId("secrets").querySelector("input") ?? play)).focus();
  }

  async #describeWorld() {
    const about = await fetch("about")
      .then((answer) => answer.json())
      .catch(() => null);
    if (!about) return;
    document.title = about.world;
    setText(byId("world-name"), about.world);
    document.body.dataset.registration = about.registration;
    const isOff = { guest: !about.guests, sign_up: !about.registration };
    this.#offered = this.#offered.filter((way) => !isOff[way]);
    if (isOff[this.#way]) this.#choose("log_in");
    else this.#showTabs();
  }
}

function wait(text) {
  Object.assign(byId("play"), { disabled: true, textContent: text });
}

/** A browser tells a page nothing of why a websocket was refused, so it asks in plain HTTP. */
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
