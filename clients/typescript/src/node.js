// The entry point for Node. It uses `ws`, since Node 20 has no WebSocket, and the WebSocket of
// later versions hides why a handshake was refused.

import { text } from "node:stream/consumers";
import WebSocket from "ws";
import { connect as connectWith } from "./connect.js";

export * from "./index.js";

const CLOSE_MS = 2000; // how long a dead link may keep the process alive

/** @type {typeof connectWith} */
export async function connect(url, options) {
  const { adminToken, ...others } = { ...options };
  return connectWith(url, { openSocket: socketOpener(adminToken), ...others });
}

/**
 * @param {string} [adminToken]
 * @returns {import("../types/api.js").OpenSocket}
 */
function socketOpener(adminToken) {
  const options = {
    headers: adminToken ? { Authorization: `Bearer ${adminToken}` } : undefined,
    allowSynchronousEvents: false, // as in a browser, promises settle between two messages
    perMessageDeflate: false,
    closeTimeout: CLOSE_MS,
  };
  return (url, subprotocol) => {
    const socket = new WebSocket(url, subprotocol, options);
    socket.on("error", () => {}); // an abandoned socket has no other listener
    socket.on("unexpected-response", async (_, response) => {
      // Pass a refused handshake on in the form of a refused login.
      const reason = response.headers["teem-reason"];
      const why = reason
        ? (await text(response).catch(() => "")).trim()
        : `${url} answered ${response.statusCode}. A Teem server's address ends in /ws.`;
      const data = JSON.stringify(["closed", reason ?? null, why]);
      socket.onmessage?.({ type: "message", target: socket, data });
    });
    return socket;
  };
}
