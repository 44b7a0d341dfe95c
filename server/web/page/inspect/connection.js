// The inspector's websocket connection. It reconnects automatically unless the token is wrong.

import { openSocket, token } from "../common/address.js";

const RETRY_MS = 1500;

export class InspectorConnection {
  #socket = null;
  #pending = new Map();
  #sequence = 0;

  /** `handlers` has `opened(about)`, `lost(text)` and `refused()`. */
  constructor(handlers) {
    this.handlers = handlers;
    this.isOpen = false;
  }

  open() {
    const socket = (this.#socket = openSocket("inspect/ws"));
    let closeArgs = [];
    socket.onopen = () => socket.send(JSON.stringify(["hello", { token: token() }]));
    socket.onmessage = ({ data }) => {
      const [name, ...rest] = JSON.parse(data);
      if (name === "closed") closeArgs = rest;
      else this.#receive(name, ...rest);
    };
    socket.onclose = () => this.#closed(...closeArgs);
  }

  /**
   * Sends a request and resolves with its result. Rejects with `RequestRefused`, which carries the
   * server's message, or with `ConnectionLost`.
   */
  ask(name, fields = {}) {
    return new Promise((resolve, reject) => {
      if (!this.isOpen || this.#socket.readyState !== WebSocket.OPEN)
        return reject(new ConnectionLost());
      this.#pending.set(++this.#sequence, { resolve, reject });
      this.#socket.send(JSON.stringify([name, this.#sequence, fields]));
    });
  }

  #receive(name, first, result) {
    if (name === "welcome") {
      this.isOpen = true;
      return this.handlers.opened(first);
    }
    const { resolve, reject } = this.#pending.get(first);
    this.#pending.delete(first);
    if (name === "done") resolve(result);
    else reject(new RequestRefused(result));
  }

  #closed(reason, text) {
    this.isOpen = false;
    for (const { reject } of this.#pending.values()) reject(new ConnectionLost());
    this.#pending.clear();
    if (reason === "bad_token") return this.handlers.refused();
    this.handlers.lost(text ?? "the server cannot be reached");
    setTimeout(() => this.open(), RETRY_MS);
  }
}

export class RequestRefused extends Error {}

export class ConnectionLost extends Error {}
