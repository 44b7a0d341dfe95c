// The game page. logic/ knows the game and no DOM, stage/ is the canvas, and hud/ lies over it.

import { openSocket } from "../common/address.js";
import { byId } from "../common/dom.js";
import { Hud } from "./hud/hud.js";
import { Joining } from "./hud/login_screen.js";
import { watchKeys } from "./hud/keyboard.js";
import { Connection } from "./logic/connection.js";
import { Game } from "./logic/game.js";
import { Hero } from "./logic/player_controller.js";
import { watchPointers } from "./stage/pointer_input.js";
import { Stage } from "./stage/stage.js";

const SEAT = `teem-seat ${location.pathname}`;

const connection = new Connection(openSocket, {
  read: () => JSON.parse(sessionStorage.getItem(SEAT)),
  write: (seat) => sessionStorage.setItem(SEAT, JSON.stringify(seat)),
});

export const game = new Game(connection);
export const hero = new Hero(game);
export const stage = new Stage(game, hero, byId("stage"), byId("minimap"));
const hud = new Hud(game, hero, stage);

watchPointers(game, hero, stage);
watchKeys(game, hero, stage, hud);
new Joining(connection);
addEventListener("pagehide", () => connection.suspend());

requestAnimationFrame(function draw() {
  requestAnimationFrame(draw);
  hud.update();
  stage.draw();
});
