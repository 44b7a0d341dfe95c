// The rows of tabs, and the single window that they open.

import { byId, el, focusWindow } from "../../common/dom.js";
import { Inventory } from "./inventory.js";
import { CommandForms, unclaimedCommands } from "./command_forms.js";
import { Menu } from "./menu.js";
import { MODULE_WINDOWS } from "./modules/windows.js";
import { closeGaps } from "./stable_rows.js";
import { StatSheet } from "./stat_sheet.js";
import { tabButton } from "./tabs.js";
import { button, heading, refresh } from "./widgets.js";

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
    for (const [title, { Window }] of Object.entries(MODULE_WINDOWS)) {
      this.#pages[title] = new Window(game, hud);
    }
    game.connection.on({ ended: () => this.show(null) });
    // On a narrow screen, the drawer would hide the mob's window.
    game.on({ visiting: () => this.#coversMiddle && this.show(null) });
  }

  get friendNames() {
    return this.#pages.Friends.names;
  }

  show(title) {
    this.shown = title;
    if (title) closeGaps();
    this.#pages[title]?.open?.();
  }

  toggle(title) {
    if (this.#titles.includes(title)) this.show(this.shown === title ? null : title);
  }

  showSignUp() {
    this.show("Menu");
    this.#pages.Menu.showSignUp();
  }

  writeTo(name) {
    this.show("Mail");
    this.#pages.Mail.writeTo(name);
  }

  /** Opens the window that shows a command's answer, and returns whether there is one. */
  showList(command, args) {
    const title = this.#titles.find((each) => this.#pages[each].lists?.includes(command));
    if (!title || !this.#game.modules.offers(command)) return false;
    this.show(title);
    this.#pages[title].look?.(command, args);
    return true;
  }

  update() {
    const [titles, node] = [this.#titles, byId("drawer")];
    // Between a welcome and its first frame, the bank is not known yet.
    if (this.#game.isLive && !titles.includes(this.shown)) this.shown = null;
    const [title, page] = [this.shown, this.#pages[this.shown]];
    if (this.#game.isLive) this.#updateTabs(titles);
    refresh(node, title, () => {
      const isModule = title in MODULE_WINDOWS;
      node.setAttribute("aria-label", title);
      node.classList.toggle("tall", isModule);
      if (isModule) focusWindow(node);
      const body = isModule ? el("div.scroller", page.node) : page.node;
      return [heading(title, () => this.show(null)), body];
    });
    if (titles.includes(title)) page.update();
  }

  get #titles() {
    const isOffered = (title) => {
      if (title in MODULE_WINDOWS) return this.#game.modules.has(MODULE_WINDOWS[title].module);
      return title !== "Actions" || unclaimedCommands(this.#game).length > 0;
    };
    return Object.keys(this.#pages).filter(isOffered);
  }

  get #coversMiddle() {
    const [own, middle] = ["drawer", "middle"].map((id) => byId(id).getBoundingClientRect());
    return own.width > 0 && own.left < middle.right;
  }

  #updateTabs(titles) {
    const tabs = titles.map((title) => {
      const { key = KEYS[title], icon } = MODULE_WINDOWS[title] ?? {};
      return { title, key, icon, badge: this.#pages[title].badge };
    });
    const build = (tab) => tabButton(tab, tab.title === this.shown, () => this.toggle(tab.title));
    refresh(byId("tabs"), [tabs, this.shown], () => [
      tabs.some((tab) => tab.icon) && el("div.pictured", tabs.filter((tab) => tab.icon).map(build)),
      el(
        "div",
        button("Chat", () => this.#openChat(), { id: "chat-tab" }),
        tabs.filter((tab) => !tab.icon).map(build),
      ),
    ]);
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
