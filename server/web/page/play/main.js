// The game page's entry point, which wires its parts together.
//
// ../client/ is the package teem-client, served from clients/typescript/src. It holds the
// connection, the replicated state and prediction.
// logic/ adds what only this page needs, and does not touch the DOM.
// stage/ draws the game on the canvas and handles pointer input.
// hud/ holds the DOM interface over the canvas, and styles/ holds its CSS.
// logic/modules/ and hud/modules/ serve the modules that Teem ships, such as quests and mail.
// ../scene/ draws maps and entities, and ../common/ has URL and DOM helpers. The inspector
// shares both.

import { Connection } from "../client/net/connection.js";
import { byId } from "../common/dom.js";
import { Hud } from "./hud/hud.js";
import { LoginScreen } from "./hud/login_screen.js";
import { bindKeyboard } from "./hud/keyboard.js";
import { Game } from "./logic/game.js";
import { PlayerController } from "./logic/player_controller.js";
import { bindPointer } from "./stage/pointer_input.js";
import { Stage } from "./stage/stage.js";

const SESSION_KEY = `teem-seat ${location.pathname}`;

const connection = new Connection("ws", {
  storage: {
    read: () => JSON.parse(sessionStorage.getItem(SESSION_KEY)),
    write: (session) => sessionStorage.setItem(SESSION_KEY, JSON.stringify(session)),
  },
});

export const game = new Game(connection);
export const controller = new PlayerController(game);
export const stage = new Stage(game, controller, byId("stage"), byId("minimap"));
const hud = new Hud(game, controller, stage);

bindPointer(game, controller, stage);
bindKeyboard(game, controller, stage, hud);
new LoginScreen(connection);
addEventListener("pagehide", () => connection.suspend());

requestAnimationFrame(function draw() {
  requestAnimationFrame(draw);
  hud.update();
  stage.draw();
});
