// The connection to the server. It comes back by itself, unless the token is wrong.

import { openSocket, token } from "../common/address.js";

const RETRY_MS = 1500;

export class InspectorConnection {
  #socket = null;
  #waiting = new Map();
  #sequence = 0;

  /** `handlers` has `opened(about)`, `lost(text)` and `refused(text)`. */
  constructor(handlers) {
    this.handlers = handlers;
    this.isOpen = false;
  }

  open() {
    const socket = (this.#socket = openSocket("inspect/ws"));
    let farewell = [];
    socket.onopen = () => socket.send(JSON.stringify(["hello", { token: token() }]));
    socket.onmessage = ({ data }) => {
      const [name, ...rest] = JSON.parse(data);
      if (name === "closed") farewell = rest;
      else this.#hear(name, ...rest);
    };
    socket.onclose = () => this.#closed(...farewell);
  }

  /** Fails with the server's words. */
  ask(name, fields = {}) {
    return new Promise((resolve, reject) => {
      if (!this.isOpen || this.#socket.readyState !== WebSocket.OPEN)
        return reject(new ConnectionLost());
      this.#waiting.set(++this.#sequence, { resolve, reject });
      this.#socket.send(JSON.stringify([name, this.#sequence, fields]));
    });
  }

  #hear(name, first, result) {
    if (name === "welcome") {
      this.isOpen = true;
      return this.handlers.opened(first);
    }
    const { resolve, reject } = this.#waiting.get(first);
    this.#waiting.delete(first);
    if (name === "done") resolve(result);
    else reject(new RequestRefused(result));
  }

  #closed(reason, text) {
    this.isOpen = false;
    for (const { reject } of this.#waiting.values()) reject(new ConnectionLost());
    this.#waiting.clear();
    if (reason === "bad_token") return this.handlers.refused();
    this.handlers.lost(text ?? "the server cannot be reached");
    setTimeout(() => this.open(), RETRY_MS);
  }
}

export class RequestRefused extends Error {}

export class ConnectionLost extends Error {}
