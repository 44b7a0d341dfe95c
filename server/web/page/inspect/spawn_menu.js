// The Spawn menu. While a mob or item is selected in it, a click on the map spawns one.

import { byId, el, setChildren } from "../common/dom.js";

export class SpawnMenu {
  #inspector;
  #menu = byId("spawn");

  constructor(inspector) {
    this.#inspector = inspector;
    this.#menu.onchange = () => this.#choose(this.#menu.value);
    inspector.on({ content: () => this.#fill() });
  }

  get isArmed() {
    return Boolean(this.#menu.value);
  }

  disarm() {
    this.#choose("");
  }

  spawnAt(x, y) {
    const { zone, content } = this.#inspector;
    const { item, name } = content.kinds[this.#menu.value];
    this.#inspector.request("spawn", { zone, x, y, name: item ?? name, is_item: Boolean(item) });
    this.disarm();
  }

  #choose(value) {
    this.#menu.value = value;
    this.#menu.classList.toggle("armed", this.isArmed);
    this.#menu.blur();
  }

  #fill() {
    const { content, about } = this.#inspector;
    const options = (role) =>
      content.kinds.map(
        (kind, value) => kind.role === role && el("option", { value }, kind.item ?? kind.name),
      );
    setChildren(
      this.#menu,
      el("option", { value: "" }, "Spawn…"),
      el("optgroup", { label: "Mobs" }, options("mob")),
      el("optgroup", { label: "Items" }, options("pile")),
    );
    this.#menu.hidden = !about.allowsGmCommands;
    this.disarm();
  }
}
