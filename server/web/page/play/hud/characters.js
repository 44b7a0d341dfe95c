// The Characters page of the menu: playing, creating and deleting an account's characters.
import { el, setText } from "../../common/dom.js";
import { sentence, titleCase } from "../logic/formatting.js";
import { classPicker } from "./class_picker.js";
import { passwordField, valuesOf } from "./password_fields.js";
import { button } from "./widgets.js";

/** `play(name)` switches character, and `remove(name)` opens the form that deletes one. */
export function characterList(game, classes, { play, remove }) {
  const { welcome, connection, characters } = game;
  const rows = (characters ?? []).map(({ name, class: own }, index) => {
    const isOther = name !== welcome.name;
    return el(
      "div.row",
      el("span", el("b", name), own && el("small.dim", ` ${titleCase(own)}`)),
      isOther && button("Play", () => play(name), { "aria-label": `Play ${name}` }),
      isOther && index > 0 && button("Delete", () => remove(name), { "aria-label": `Delete ${name}` }),
    );
  });
  const failure = el("p", { role: "alert" });
  const onsubmit = async (event) => {
    event.preventDefault();
    const { ok, text } = await connection.send("create_character", valuesOf(event.target));
    setText(failure, ok ? "" : sentence(text));
  };
  const name = el("label", "Name ", el("input", { name: "name", required: true }));
  return [
    rows,
    el(
      "form.account",
      { onsubmit },
      [el("h3", "New character"), name, classPicker(classes), failure],
      el("button.primary", "Create"),
    ),
  ];
}

export function deletionForm(name) {
  return {
    title: `Delete ${name}`,
    note: "The character and all that it has go for good.",
    fields: (conn) => !conn.jwt && passwordField(),
    send: (conn, values) => conn.send("delete_character", { ...values, name, jwt: conn.jwt }),
  };
}
