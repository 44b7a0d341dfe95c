// The Bank window.

import { carriedItems } from "../parts/item_picker.js";
import { Storage } from "./storage.js";

export class Bank {
  #game;
  #storage;

  constructor(game) {
    this.#game = game;
    this.#storage = new Storage(game, {
      title: "In the bank",
      deposit: "bank_deposit",
      withdraw: "bank_withdraw",
      run: (command, args) => game.modules.run(command, args),
    });
    this.node = this.#storage.node;
  }

  update() {
    const game = this.#game;
    this.#storage.update(game.collections.own.bank, carriedItems(game), "Your bag is empty.");
  }
}
