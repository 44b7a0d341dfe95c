// Notifications shown over the map.

import { byId, el } from "../common/dom.js";

const shown = new Map();

/** Shows a notification, replacing the last one of that name. With no text, only removes it. */
export function notify(name, text, { isBad = false, canClose = false, seconds = 0 } = {}) {
  if (text && shown.get(name)?.text === text && !seconds) return;
  shown.get(name)?.node.remove();
  shown.delete(name);
  if (!text) return;
  const close = el("button", { "aria-label": "Close", onclick: () => node.remove() }, "×");
  const node = el(`div.notice.panel.${isBad ? "bad" : ""}`, canClose && close, text);
  byId("notices").append(node);
  shown.set(name, { text, node });
  if (seconds) setTimeout(() => node.remove(), 1000 * seconds);
}
