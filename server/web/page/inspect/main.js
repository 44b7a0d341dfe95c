// The inspector's entry point, which wires its parts together.
//
// inspect/ holds the model (inspector.js), its connection, the map view (stage.js) and the panels.
// ../scene/ draws maps and entities, and ../common/ has URL, DOM and event helpers. The game page
// shares both.

import { fromLink, linkTo, rememberToken, token } from "../common/address.js";
import { blurWhenClicked, byId, el, setChildren, setText } from "../common/dom.js";
import { showEntityCounts } from "./entity_counts.js";
import { showProfiler } from "./profiler.js";
import { bindInput } from "./input.js";
import { Inspector } from "./inspector.js";
import { notify } from "./notices.js";
import { listOverlays } from "./overlays.js";
import { nameOf, showSidePanel } from "./side_panel.js";
import { SpawnMenu } from "./spawn_menu.js";
import { Stage } from "./stage.js";
import { showPlaybackControls } from "./playback_controls.js";

export const inspector = new Inspector({
  lost: (text) => {
    if (inspector.about) notify("link", `Disconnected: ${text}. Trying again.`, { isBad: true });
    else askForToken(`Trying again: ${text}.`);
  },
  refused: () =>
    askForToken("That is not this server's token. Each run makes a new one, unless one is set."),
});
listOverlays(inspector);
showPlaybackControls(inspector);
showProfiler(inspector);
showEntityCounts(inspector);
export const stage = new Stage(inspector); // last, since the panels above determine its size
bindInput(inspector, stage, new SpawnMenu(inspector));
showSidePanel(inspector, stage);

inspector.on({
  opened: showAbout,
  content: showContent,
  frame: listZones,
  picked: () => notify("trouble", null),
  trouble: (text) => notify("trouble", text, { isBad: true, seconds: 5 }),
});

function showAbout() {
  const { title, picked, pickedZone: zone, notes = [] } = inspector.about;
  [byId("gate").hidden, byId("app").hidden] = [true, false];
  Object.assign(byId("play"), { href: linkTo("."), hidden: Boolean(title) });
  notify("link", null);
  notes.forEach((text, index) => notify(`note ${index}`, text, { canClose: true }));
  if (picked && inspector.picked === null) inspector.pick(picked, { zone, goThere: true });
}

function showContent() {
  const { world, kinds } = inspector.content;
  setText(byId("title"), inspector.about.title ?? world);
  document.title = `${inspector.about.title ?? world} · Teem inspector`;
  const names = new Set(kinds.flatMap((kind) => (kind.role === "pile" ? [] : nameOf(kind))));
  setChildren(
    byId("known"),
    [...names].map((value) => el("option", { value })),
  );
}

function listZones() {
  const { zones } = inspector.frame;
  const list = byId("zones");
  list.hidden = zones.length < 2;
  if (document.activeElement === list) return; // it may be open
  const listed = [...list.options].map((each) => each.value);
  if (JSON.stringify(listed) !== JSON.stringify(zones)) {
    setChildren(
      list,
      zones.map((value) => el("option", { value }, value)),
    );
  }
  list.value = inspector.zone;
}

blurWhenClicked(byId("app"));
byId("zones").onchange = ({ target }) => {
  inspector.pick(null, { zone: target.value });
  target.blur();
};
byId("finder").onsubmit = async (event) => {
  event.preventDefault();
  if (await inspector.find(byId("who").value)) byId("who").blur();
};
addEventListener("keydown", ({ key, target }) => {
  const who = byId("who").value;
  if (key === "Enter" && target === document.body && who) inspector.find(who);
});
byId("gate").onsubmit = (event) => {
  event.preventDefault();
  rememberToken(byId("token").value);
  location.reload();
};

function askForToken(text) {
  [byId("gate").hidden, byId("app").hidden] = [false, true];
  setText(byId("gate-text"), text);
  byId("token").focus();
}

if (Number.isSafeInteger(+fromLink("mob")) && +fromLink("mob"))
  inspector.pick(+fromLink("mob"), { goThere: true });
if (token()) inspector.link.open();
else askForToken("");
