// The parts of a window that shows a `Listing`: its rows, its pages, and why it is empty.

import { el } from "../../../../common/dom.js";
import { sentence, titleCase } from "../../../logic/formatting.js";
import { button } from "../../widgets.js";

export const PAGE_SIZE = 10; // as the modules' rankings give them

/** Returns what to show in place of a list that has not arrived, or null once it has. */
export function pending(listing) {
  if (!listing.failure) return listing.answer ? null : note("Loading…");
  return note(sentence(listing.failure), button("Try again", () => listing.invalidate()));
}

export function note(text, ...more) {
  return el("div.note", el("p.dim", text), more);
}

/** Builds a row with a picture, a title above its details, and controls. */
export function listRow(picture, title, details, ...controls) {
  const words = el("div.words", el("b", title), details && el("small.dim", details));
  return el("li", picture, words, controls);
}

/** Builds a character's row. `zone` is empty for one who is offline. */
export function personRow(name, zone, role, ...controls) {
  const details = [role, zone ? titleCase(zone) : "Offline"].filter(Boolean).join(" · ");
  return listRow(el(zone ? "span.presence.online" : "span.presence"), name, details, controls);
}

/** Builds the buttons that turn pages. Without a `total`, a full page may have a next one. */
export function pager(listing, skip, count, total = null) {
  const hasMore = total === null ? count >= PAGE_SIZE : skip + count < total;
  const turn = (to) => () => listing.look(listing.command, { ...listing.args, skip: to });
  const range = count ? `${skip + 1}–${skip + count}${total ? ` of ${total}` : ""}` : "";
  const isPaged = skip > 0 || hasMore;
  return el(
    "div.pager",
    isPaged && [
      button("‹", turn(Math.max(skip - PAGE_SIZE, 0)), {
        "aria-label": "Previous page",
        disabled: !skip,
      }),
      el("span.dim", range),
      button("›", turn(skip + count), { "aria-label": "Next page", disabled: !hasMore }),
    ],
    button("Refresh", () => listing.reload(), { class: "quiet" }),
  );
}
