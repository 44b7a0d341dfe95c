// The options, results and events of the package's own interface.

import type { Entity } from "../src/state/entity.js";
import type { Credentials, ServerEvents } from "./protocol.js";
import type { AnyWorld, WorldTypes } from "./world.js";

export interface ConnectOptions {
  name: string;
  /** Logs in to the account, or creates it. With no password and no `jwt`, you are a guest. */
  password?: string;
  /** Allows only one of the two. Always give it for a name that a person has typed. */
  mode?: "log_in" | "sign_up";
  /** Recovers the account, and sets `password` as its new password. */
  recoveryCode?: string;
  /** A token from your own login, in place of a password. */
  jwt?: string;
  /** The `device` of earlier credentials. Other people's guesses then cannot lock you out. */
  device?: string;
  /** Which of the account's characters to play. */
  character?: string;
  /** The class of a character that has none yet. */
  playerClass?: string;
  /** How long to keep trying to reconnect. The default is 30,000, and 0 turns it off. */
  reconnectMs?: number;
  /** Lifts the per-address limits. Only Node can send it. */
  adminToken?: string;
  /** Gets each recovery code and device token, even if the character then cannot join. */
  onCredentials?: (credentials: Credentials) => void;
  /** Replaces the platform's websocket. */
  openSocket?: OpenSocket;
}

/** The part of a browser's `WebSocket` that the client uses. */
export interface Socket {
  readonly readyState: number;
  onopen: ((event: any) => void) | null;
  onmessage: ((event: any) => void) | null;
  onerror: ((event: any) => void) | null;
  onclose: ((event: any) => void) | null;
  send(text: string): void;
  close(code: number): void;
}

export type OpenSocket = (url: string, subprotocol: string) => Socket;

/** The tick at which a command applied, and where the player was at the end of that tick. */
export interface Answer {
  tick: number;
  x: number;
  y: number;
}

/** What became of a command. A refusal has a tick and a position if the server made it. */
export type Outcome =
  | ({ ok: true } & Partial<Answer> & Record<string, any>)
  | ({ ok: false; reason: string; text: string } & Partial<Answer>);

/** An outcome that came in a frame. */
export type Verdict = Answer & { ok: boolean };

export interface Online {
  total: number;
  /** The first 100, by name. */
  players: { id: number; name: string; zone: string }[];
}

/** An entity, or its id. */
export type Target = number | { id: number };
/** An item's name, an item instance, or an instance's id. */
export type Item<W extends WorldTypes = AnyWorld> = W["items"] | number | { id: number };

export interface TaskOptions {
  /** Where the task goes in the task list. */
  tasks?: "replace" | "front" | "back";
}

export interface GameEvents<W extends WorldTypes = AnyWorld> extends ServerEvents<W> {
  /** A frame and all its events have been applied. */
  frame: [];
  entity_entered: [entity: Entity<W>];
  entity_left: [entity: Entity<W>];
  gained: [item: W["items"], count: number];
  /** The player is in another zone, whose map and entities have arrived. */
  crossed: [zone: string];
  /** The server has reloaded its world. */
  edited: [zone: string];
  /** A checksum did not match. */
  desync: [];
  sent: [command: string, args: Record<string, unknown>];
  /** The connection was lost. `welcome` follows if it comes back. */
  dropped: [];
  /** The session is over. */
  ended: [reason: string, text: string];
}

export type Listener<Members> = (...members: Members extends unknown[] ? Members : never) => unknown;
export type Listeners<Events> = { [Name in keyof Events]?: Listener<Events[Name]> };
