// The toggle buttons for debug overlays. The server supplies the list.

import { byId, el, setChildren, setText } from "../common/dom.js";

const DEFAULT_OVERLAYS = "route target";

export function listOverlays(inspector) {
  inspector.overlays = new Set(
    (sessionStorage.getItem("teem-overlays") ?? DEFAULT_OVERLAYS).split(" "),
  );
  const { overlays } = inspector;

  function button({ name, title, colour, help }) {
    const swatch = el("i");
    swatch.style.color = colour;
    const onclick = () => {
      if (!overlays.delete(name)) overlays.add(name);
      node.setAttribute("aria-pressed", overlays.has(name));
      sessionStorage.setItem("teem-overlays", [...overlays].join(" "));
      inspector.lookSoon();
    };
    const attributes = { title: help, "aria-pressed": String(overlays.has(name)), onclick };
    const node = el("button", attributes, swatch, title);
    return node;
  }

  function showNotes() {
    const noted = inspector.content.overlays.filter(({ name }) => inspector.drawings[name]?.note);
    const lines = noted.map(({ name, title }) => `${title}: ${inspector.drawings[name].note}`);
    setText(byId("overlay-notes"), lines.join("\n"));
  }

  inspector.on({
    content: () => setChildren(byId("overlays"), inspector.content.overlays.map(button)),
    frame: showNotes,
  });
}
