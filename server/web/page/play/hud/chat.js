// The chat log and its input line.

import { byId, el } from "../../common/dom.js";
import { needsTarget, parseChatLine, SLASH_HELP } from "../logic/slash_commands.js";
import { isChannel, nameOf, titleCase } from "../logic/formatting.js";

const MAX_LINES = 150;
const VERBS = { shout: " shouts", whisper: " whispers", party: " (party)" };

export class Chat {
  #game;
  #controller;
  #hud;
  #log = byId("log");
  #line = byId("line");
  #latest = ""; // the last line sent, which the up arrow brings back
  #whisperer = null;
  #party = [];
  #ignored = [];

  constructor(game, controller, hud) {
    [this.#game, this.#controller, this.#hud] = [game, controller, hud];
    byId("chat-form").addEventListener("submit", (event) => {
      event.preventDefault();
      const line = this.#line.value.trim();
      this.#line.value = "";
      if (/^\/help( all)?$/i.test(line)) return this.#help(/all$/i.test(line));
      this.#line.blur();
      if (line) this.#send(line);
    });
    this.#line.addEventListener("keydown", (event) => {
      if (event.key !== "ArrowUp" || this.#line.value) return;
      event.preventDefault();
      this.#line.value = this.#latest;
    });
    new ResizeObserver(() => (this.#log.scrollTop = this.#log.scrollHeight)).observe(this.#log);
    game.on({
      welcome: ({ world, name, resumed }) => {
        if (!resumed) [this.#party, this.#ignored] = [[], []];
        if (resumed && game.connection.isMoving) return;
        this.#add("news", resumed ? "You are back." : `Welcome to ${world}, ${name}.`);
      },
      edited: () => this.#add("news", "The world has been reloaded."),
      crossed: (zone) => this.#add("news", `You come to ${titleCase(zone)}.`),
      said: (...parts) => this.#onSaid(...parts),
      news: ({ title, text, style = "world" }) => this.#add(style, text, title),
      gained: (item, count) => this.#add("gain", `You get ${titleCase(item)} × ${count}.`),
      traded: () => this.#add("gain", "The trade is made."),
      party: (party) => this.#onParty(party),
      ignored: () => this.#onIgnored(),
      died: (victim, killer) =>
        this.#onDeath(game.replica.find(victim), game.replica.find(killer)),
    });
  }

  open(text = this.#line.value) {
    this.#line.value = text;
    this.#line.focus();
    if (text === this.#latest) this.#line.select(); // it was refused: typing replaces it
  }

  /** A line that is refused goes back in the box, unless the player has begun another. */
  async #send(line) {
    this.#latest = line;
    const isSent = await this.#submit(line);
    const isFree = !this.#line.value && document.activeElement !== this.#line;
    if (!isSent && isFree && line === this.#latest) this.#line.value = line;
  }

  /** Returns whether the line was accepted. */
  async #submit(line) {
    const { commands } = this.#game.welcome;
    const read = parseChatLine(line, {
      commands,
      target: this.#controller.targetId,
      targetName: this.#controller.target?.isPlayer && this.#controller.target.name,
      whisperer: this.#whisperer,
    });
    if (typeof read === "string") {
      this.#game.emit("refusal", read);
      return false;
    }
    const [command, { target, text, name, arguments: args }] = read;
    if (command === "command" && this.#hud.drawer.showList(name, args)) return true;
    if (command === "ignored") {
      this.#listIgnored();
      return true;
    }
    const { ok, total, players } = await this.#game.order(...read);
    if (ok && command === "who") this.#list(total, players);
    if (ok && command === "whisper") this.#add("whisper", text, `To ${target}`);
    return ok;
  }

  #list(total, players) {
    const names = players.map(([, name, zone]) => `${name} (${titleCase(zone)})`);
    if (total > players.length) names.push(`and ${total - players.length} more`);
    this.#add("news", names.join(", "), `${total} online`);
  }

  /** Lists the commands. Those that have windows are left out, unless `showsAll`. */
  #help(showsAll) {
    const { welcome, modules } = this.#game;
    const commands = Object.entries(welcome.commands);
    const listed = commands.filter(([name]) => showsAll || !modules.offers(name));
    for (const line of SLASH_HELP) this.#add("news", line);
    if (welcome.commands.guild_say) this.#add("news", "/g TEXT speaks to your guild");
    for (const [name, { args, help }] of listed) {
      const words = Object.keys(args).filter((each) => args[each].type !== "entity");
      const usage = [`/${name}`, ...words.map((each) => each.toUpperCase())].join(" ");
      this.#add("news", help ?? "", needsTarget(args) ? `${usage} (needs a target)` : usage);
    }
    if (listed.length < commands.length) this.#add("news", "/help all adds those with windows");
  }

  #onSaid(id, text, channel = "say", name = null) {
    const speaker = this.#game.replica.find(id);
    if (isChannel(channel)) return this.#onChannel(channel, text, name);
    if (!id) return this.#add("world", text, channel === "announce" && "Announcement");
    if (channel === "whisper" && (!speaker || speaker.isPlayer)) this.#whisperer = name;
    const who = speaker ? nameOf(speaker) : (name ?? "Someone");
    const style = channel === "say" && !speaker?.isPlayer ? "mob" : channel;
    this.#add(style, text, who + (VERBS[channel] ?? ""));
  }

  #onChannel(channel, text, name) {
    const style = channel === "guild" ? "channel guild" : "channel";
    this.#add(style, text, `[${titleCase(channel)}] ${name ?? ""}`.trim());
  }

  #onParty(party) {
    const [before, now] = [this.#party, party.map(([, name]) => name)];
    this.#party = now;
    if (String(before) === String(now)) return;
    this.#add("news", now.length ? `Your party: ${now.join(", ")}.` : "You are in no party now.");
  }

  #onIgnored() {
    if (String(this.#ignored) !== String(this.#game.ignored)) this.#listIgnored();
  }

  #listIgnored() {
    this.#ignored = this.#game.ignored;
    this.#add("news", `You are ignoring ${this.#ignored.join(", ") || "nobody"}.`);
  }

  #onDeath(victim, killer) {
    const { me } = this.#game;
    const end = killer && killer !== me ? `${nameOf(killer)} has slain you.` : "You have died.";
    if (victim === me) this.#add("loss", end);
    else if (victim && killer === me) this.#add("news", `You have slain ${nameOf(victim)}.`);
  }

  #add(style, text, who) {
    const log = this.#log;
    const wasAtEnd = log.scrollHeight - log.scrollTop - log.clientHeight < 30;
    log.append(el("p", { class: style }, who && el("b", who, text && ": "), text));
    if (log.children.length > MAX_LINES) log.firstChild.remove();
    if (wasAtEnd || !log.matches(":hover, :focus")) log.scrollTop = log.scrollHeight;
  }
}
