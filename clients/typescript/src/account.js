/** @import { Client } from "./client.js" */

import { Disconnected, Refused } from "./errors.js";

/** @typedef {{password: string, jwt?: undefined} | {jwt: string, password?: undefined}} Secret */

/** The commands that manage the player's account. */
export class Account {
  /** @type {string | null} The latest that the server issued. It cannot be sent again. */
  recoveryCode = null;
  #client;

  /** @param {Client<any>} client */
  constructor(client) {
    this.#client = client;
    client.connection.on("message", ([name, body]) => {
      if (name === "credentials") this.recoveryCode = body.recovery_code ?? this.recoveryCode;
    });
  }

  /**
   * Turns a guest into an account. The character is kept, and gets a new id.
   *
   * @param {Secret} secret
   */
  async signUp({ password, jwt }) {
    const client = this.#client;
    if (client.welcome.account) throw new Refused("has_account", "You have an account already.");
    client.answerOf(await client.connection.sendPassword("sign_up", { password, jwt }, password));
    await client.until(() => client.welcome.account && client.isLive);
  }

  /**
   * Sets a new password, ends all other access to the account, and renews `recoveryCode`.
   *
   * @param {string} password
   * @param {string} newPassword
   */
  async changePassword(password, newPassword) {
    const [client, args] = [this.#client, { password, new_password: newPassword }];
    client.answerOf(await client.connection.sendPassword("change_password", args, newPassword));
  }

  /**
   * Resolves with a new recovery code, which replaces the old one.
   *
   * @param {string} password
   */
  async newRecoveryCode(password) {
    await this.#send("new_recovery_code", { password });
    return String(this.recoveryCode);
  }

  async listCharacters() {
    await this.#send("list_characters", {});
    return this.#client.characters ?? [];
  }

  /**
   * Adds a character. To play it, pass its name to `connect` as `character`.
   *
   * @param {string} name
   * @param {string} [playerClass]
   */
  async createCharacter(name, playerClass) {
    await this.#send("create_character", { name, class: playerClass });
  }

  /**
   * @param {string} name
   * @param {Secret} secret
   */
  async deleteCharacter(name, { password, jwt }) {
    await this.#send("delete_character", { name, password, jwt });
  }

  /**
   * Deletes the account and its characters for good, and so ends the session.
   *
   * @param {Secret} secret
   */
  async delete({ password, jwt }) {
    try {
      await this.#send("delete_account", { password, jwt });
    } catch (error) {
      if (!(error instanceof Disconnected && error.reason === "deleted")) throw error;
    }
  }

  /**
   * Sends a command with no `sent` event, which would show a password to every listener.
   *
   * @param {string} command
   * @param {object} args
   */
  async #send(command, args) {
    this.#client.answerOf(await this.#client.connection.send(command, args));
  }
}
