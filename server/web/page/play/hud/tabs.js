// The buttons that open the drawer's windows.

import { el, svg } from "../../common/dom.js";
import { button } from "./widgets.js";

const MAX_BADGE = 9;

/** Builds a tab. `tab` has a `title`, and may have a `key`, an `icon` and a `badge`. */
export function tabButton({ title, key, icon, badge }, isOpen, toggle) {
  const picture = icon && svg("svg", { viewBox: "0 0 24 24" }, svg("path", { d: icon }));
  const count = badge > 0 && el("span.count", badge > MAX_BADGE ? `${MAX_BADGE}+` : String(badge));
  return button([picture, el("span.title", title), count], toggle, {
    "aria-label": title,
    "aria-description": badge > 0 && `${badge} waiting`,
    "aria-expanded": String(isOpen),
    "aria-keyshortcuts": key,
    title: key && `${title} (${key})`,
  });
}
