/** @import { ConnectOptions } from "../types/api.js" */
/** @import { AnyWorld, WorldTypes } from "../types/world.js" */

import { Disconnected, Refused } from "./errors.js";
import { Game } from "./game.js";
import { Connection } from "./net/connection.js";

const RECONNECT_MS = 30_000;
const OPTIONS = [
  ...["name", "password", "mode", "jwt", "device", "recoveryCode", "character", "playerClass"],
  ...["reconnectMs", "adminToken", "openSocket", "onCredentials"],
];

/**
 * Joins a server, and resolves when the map and the first view have arrived. Rejects with `Refused`
 * if the login fails, and with `Disconnected` if no Teem server answers.
 *
 * @template {WorldTypes} [W=AnyWorld]
 * @param {string | URL} url such as "ws://127.0.0.1:8765/ws"
 * @param {ConnectOptions} options
 * @returns {Promise<Game<W>>}
 */
export async function connect(url, options) {
  checkOptions(options);
  const { name, password, jwt, device, recoveryCode, character, playerClass } = options;
  const { reconnectMs = RECONNECT_MS, openSocket, onCredentials } = options;
  const connection = new Connection(url, { reconnectMs, openSocket, queuesOffline: true });
  /** @type {Game<W>} */
  const game = new Game(connection);
  connection.on("message", ([kind, body]) => kind === "credentials" && onCredentials?.(body));

  game.holdEvents();
  const mode = recoveryCode ? "recover" : options.mode;
  const proof = { mode, password, jwt, device, recovery_code: recoveryCode };
  connection.join(name, { ...proof, character, class: playerClass });
  try {
    await game.until(() => game.isLive);
  } catch (error) {
    const isRefusal = error instanceof Disconnected && error.reason !== "lost";
    throw isRefusal ? new Refused(error.reason, error.text) : error;
  }
  game.releaseEventsSoon();
  return game;
}

/** @param {ConnectOptions} options */
function checkOptions(options) {
  if (typeof options?.name !== "string") {
    throw new TypeError('connect needs a name, as in connect(url, { name: "ada" })');
  }
  const unknown = Object.keys(options).find((key) => !OPTIONS.includes(key));
  if (unknown) throw new TypeError(`connect has no option "${unknown}". It has ${OPTIONS.join(", ")}`);
  const { mode, recoveryCode, password, jwt, reconnectMs = 0, adminToken } = options;
  if ((mode || recoveryCode) && !(password || jwt)) {
    throw new TypeError("`mode` and `recoveryCode` need a `password`");
  }
  if (!(reconnectMs >= 0)) throw new TypeError("`reconnectMs` should be 0 or more");
  if (adminToken) throw new TypeError("Only Node can send `adminToken`");
}
