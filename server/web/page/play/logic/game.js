// The client's game, with what only this page needs. It does not touch the DOM.
//
// Besides the client's events, it emits `refusal(text)`, `news` (see modules/news.js),
// `commanded(name, args)` when one of the world's commands is accepted, and `needs_account` when a
// guest is refused.

import { Client } from "../../client/client.js";
import { formatRefusal } from "./formatting.js";
import { ModuleCatalog } from "./modules/catalog.js";
import { reportNews } from "./modules/news.js";
import { moduleRefusal } from "./modules/refusals.js";

export class Game extends Client {
  modules = new ModuleCatalog(this);

  constructor(connection) {
    super(connection);
    this.on({
      ended: () => (this.replica = null),
      task_failed: (command, reason, text) => this.emit("refusal", text),
    });
    reportNews(this);
  }

  /** It is undefined while there is nothing to draw: before a login, and between zones. */
  get me() {
    return this.replica?.entities.get(this.welcome.id);
  }

  /** Also shows any refusal to the player. */
  async order(command, args = {}, onAnswer = undefined) {
    const answer = await super.order(command, args, onAnswer);
    if (answer.ok && command === "command") this.emit("commanded", args.name, args.arguments);
    if (!answer.ok && answer.reason !== "lost") this.#showRefusal(command, args, answer);
    return answer;
  }

  #showRefusal(command, args, answer) {
    if (answer.reason === "needs_account" && !this.welcome.account) return this.emit(answer.reason);
    const plainer = command === "command" && moduleRefusal(this.modules, args.name, answer.reason);
    this.emit("refusal", plainer || formatRefusal(command, args, answer));
  }
}
