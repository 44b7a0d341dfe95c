// The game page. logic/ knows the game and no DOM, stage/ is the canvas, and hud/ lies over it.

import { openSocket } from "../common/address.js";
import { byId } from "../common/dom.js";
import { Hud } from "./hud/hud.js";
import { LoginScreen } from "./hud/login_screen.js";
import { bindKeyboard } from "./hud/keyboard.js";
import { Connection } from "./logic/connection.js";
import { Game } from "./logic/game.js";
import { PlayerController } from "./logic/player_controller.js";
import { bindPointer } from "./stage/pointer_input.js";
import { Stage } from "./stage/stage.js";

const SESSION_KEY = `teem-seat ${location.pathname}`;

const connection = new Connection(openSocket, {
  read: () => JSON.parse(sessionStorage.getItem(SESSION_KEY)),
  write: (seat) => sessionStorage.setItem(SESSION_KEY, JSON.stringify(seat)),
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
