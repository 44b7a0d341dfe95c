// teem-client. A browser runs these files as they are, and tsc checks their JSDoc.
//
// net/       the websocket: logging in, answers, redirects and reconnecting
// state/     what the server's messages say, with no I/O and no clock
// movement/  clock sync and client prediction
// client.js joins those three, and game.js and account.js add the commands.

export { connect } from "./connect.js";
export { Disconnected, Refused } from "./errors.js";
export { Game } from "./game.js";
export { areaContains } from "./state/areas.js";
export { Entity } from "./state/entity.js";
export { GameState } from "./state/game_state.js";
