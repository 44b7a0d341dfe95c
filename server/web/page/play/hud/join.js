// The join screen.

import { byId, setText } from "../../common/dom.js";
import { sentence } from "../logic/words.js";

const BEGINNINGS = ["Al", "Bra", "Cor", "Da", "El", "Fen", "Hal", "Is", "Ma", "Ny", "Ro", "Ta"];
const MIDDLES = ["", "", "la", "ri", "ve", "no"];
const ENDINGS = ["dor", "wyn", "ric", "mira", "len", "na", "bel", "kin", "sa", "ran"];
const REWORDED = {
  left: "",
  expired: "You were away too long. Log in again.",
  taken_over: "Your character is now being played somewhere else.",
};
const PREFIXES = { kicked: "The operator has put you out: ", banned: "You are banned: " };

export function showJoining(connection) {
  const [screen, name, password, play] = ["join", "name", "password", "play"].map(byId);
  const wait = (text) => Object.assign(play, { disabled: true, textContent: text });

  byId("join-form").addEventListener("submit", (event) => {
    event.preventDefault();
    setText(byId("join-failure"), "");
    wait("Joining…");
    connection.join(name.value.trim(), password.value);
  });
  connection.on({
    message([kind, welcome]) {
      if (kind !== "welcome") return;
      [screen.hidden, name.value, password.value] = [true, welcome.name, ""];
      localStorage.setItem("teem-name", welcome.name);
    },
    ended(reason, text) {
      screen.hidden = false;
      Object.assign(play, { disabled: false, textContent: "Play" });
      setText(byId("join-failure"), REWORDED[reason] ?? (PREFIXES[reason] ?? "") + sentence(text));
      (/password|expired|no_guests/.test(reason) ? password : play).focus();
    },
  });

  name.value = localStorage.getItem("teem-name") ?? suggestedName();
  screen.hidden = false;
  if (connection.rejoin()) wait("Coming back…");
  else play.focus();
  describeWorld(password);
}

async function describeWorld(password) {
  const about = await fetch("about")
    .then((answer) => answer.json())
    .catch(() => null);
  if (!about) return;
  const { world, guests, registration } = about;
  document.title = world;
  setText(byId("world-name"), world);
  const notes = guests
    ? ["if you have an account", "optional: it keeps your character"]
    : ["of your account", "a new name makes an account"];
  setText(byId("password-note"), notes[Number(registration)]);
  password.required = !guests;
}

function suggestedName() {
  const pick = (parts) => parts[Math.floor(Math.random() * parts.length)];
  return [BEGINNINGS, MIDDLES, ENDINGS].map(pick).join("");
}
