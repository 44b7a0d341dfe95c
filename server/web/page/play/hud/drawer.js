// The row of tabs, and the single window that they open.

import { byId, el } from "../../common/dom.js";
import { shown } from "../logic/formatting.js";
import { Inventory } from "./inventory.js";
import { CommandForms } from "./command_forms.js";
import { gaugesOf } from "./unit_frames.js";
import { Menu } from "./menu.js";
import { button, factList, heading, refresh } from "./widgets.js";

const KEYS = { Bag: "B", Character: "C", Actions: "X" };

export class Drawer {
  shown = null;
  #game;
  #hud;
  #pages;

  constructor(game, controller, hud) {
    [this.#game, this.#hud] = [game, hud];
    this.#pages = {
      Bag: new Inventory(game, controller),
      Character: new StatSheet(game),
      Actions: new CommandForms(game, controller),
      Menu: new Menu(game, () => this.#showHelp()),
    };
    game.connection.on({ ended: () => this.show(null) });
  }

  show(title) {
    this.shown = title;
  }

  toggle(title) {
    this.show(this.shown === title || !this.#titles.includes(title) ? null : title);
  }

  update() {
    const [title, page] = [this.shown, this.#pages[this.shown]];
    refresh(byId("tabs"), [this.#titles, title], () => [
      button("Chat", () => this.#openChat(), { id: "chat-tab" }),
      this.#titles.map((each) => this.#tab(each)),
    ]);
    refresh(byId("drawer"), title, () => {
      byId("drawer").setAttribute("aria-label", title);
      return [heading(title, () => this.show(null)), page.node];
    });
    page?.update();
  }

  get #titles() {
    const hasCommands = Object.keys(this.#game.welcome.commands).length > 0;
    return Object.keys(this.#pages).filter((title) => title !== "Actions" || hasCommands);
  }

  #tab(title) {
    const key = KEYS[title];
    return button(title, () => this.toggle(title), {
      "aria-expanded": String(title === this.shown),
      "aria-keyshortcuts": key,
      title: key && `${title} (${key})`,
    });
  }

  #openChat() {
    this.show(null);
    this.#hud.chat.open();
  }

  #showHelp() {
    this.show(null);
    if (!this.#hud.help.isOpen) this.#hud.help.toggle();
  }
}

/** The character sheet, which lists all player and zone variables. */
class StatSheet {
  node = el("div");
  #game;

  constructor(game) {
    this.#game = game;
  }

  update() {
    const { me, replica, welcome } = this.#game;
    const own = new Map([["health", `${me.health} / ${me.maxHealth}`], ...me.vars]);
    for (const [name, value, most] of gaugesOf(this.#game)) {
      own.set(name, `${Math.floor(value)} / ${shown(most)}`).delete(welcome.gauges[name]);
    }
    const [mine, zone] = [[...own], [...replica.zone.vars]];
    refresh(this.node, [mine, zone], () => [
      factList(mine),
      zone.length > 0 && [el("h3", "Zone"), factList(zone)],
    ]);
  }
}
