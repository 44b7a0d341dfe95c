// What the server sends, as docs/reference/protocol.md specifies it. Keys keep their wire names.

import type { AnyWorld, WorldTypes } from "./world.js";

/** `[x, y]`, in map units. y grows downwards. */
export type Point = [x: number, y: number];
/** Rings of points: the outline, and then the holes. */
export type Polygon = Point[][];

export interface Look {
  shape: string;
  colour: string;
  trim: string;
  size?: number;
  /** The URL of its sprite. */
  sprite?: string;
  [more: string]: unknown;
}

export interface Kind<W extends WorldTypes = AnyWorld> {
  name: W["kinds"] | "player" | "item";
  radius: number;
  look: Look;
  label?: string;
  class?: string;
  faction?: string;
  enemies?: string[];
  talks?: boolean;
  armed?: boolean;
  projectile?: boolean;
  abilities?: string[];
  item?: W["items"];
  slot?: string;
  help?: string;
  heals?: number;
  cooldown?: number;
  adds?: Record<string, number | string>;
  multiplies?: Record<string, number | string>;
  armour?: Record<string, number>;
  immune?: string[];
  effect?: { name: string; duration: number } & Record<string, unknown>;
  properties?: Record<string, unknown>;
  edible?: boolean;
  bound?: boolean;
  requires?: string[];
}

export interface AreaShape {
  /** How far the area reaches. */
  area: number;
  /** The whole angle, in degrees. */
  cone?: number;
  /** The width, if the area is a rectangle. */
  line?: number;
  /** The radius of the safe middle. */
  ring?: number;
}

export interface Ability extends AreaShape {
  range: number;
  cooldown: number;
  cast_time: number;
  on: string;
  /** An amount that is not constant is null. */
  cost: Record<string, number | null>;
  look: Look;
  around?: string;
  ground_target?: boolean;
  channel?: number;
  duration?: number;
  shared_cooldown?: string;
  requires?: string[];
}

export interface PlacedArea extends AreaShape {
  x: number;
  y: number;
  /** In degrees, from the x axis towards the y axis. */
  direction: number;
  harmful: boolean;
}

export interface Area extends PlacedArea {
  id?: number;
  ability: string;
  caster: number;
  /** The tick at which the area ends, or at which a telegraph's cast hits. */
  until: number;
}

export interface CommandInfo {
  help: string;
  rate: number;
  burst: number;
  args: Record<string, { type: string; [more: string]: unknown }>;
}

export interface Zone {
  id: number;
  name: string;
  /** The number of the instance, in an instanced zone. */
  copy?: number;
}

export interface Welcome<W extends WorldTypes = AnyWorld> {
  protocol: number;
  id: number;
  name: string;
  account: boolean;
  world: string;
  zone: Zone;
  tick_rate: number;
  view: number;
  steer_seconds: number;
  talk_range: number;
  kinds: Kind<W>[];
  variables: string[];
  commands: Record<string, CommandInfo>;
  abilities: Partial<Record<W["abilities"], Ability>>;
  slots: string[];
  gauges: Record<string, number | string>;
  /** The URL of the list of sounds. */
  sounds?: string;
  resume?: string;
  resumed?: boolean;
  shared?: boolean;
}

export interface MapTerrain {
  name: string;
  area: Polygon[];
  speed: number;
  look: Look;
  hazard?: boolean;
}

export interface ZoneMap {
  bounds: [left: number, top: number, right: number, bottom: number];
  ground: Polygon[];
  look: Record<string, Look>;
  doors?: Record<string, { area: Polygon[]; walls: number[]; look: Look }>;
  tilemap?: { url: string; scale: number };
  terrain?: MapTerrain[];
  portals?: { at: Point; radius: number; to: string; requires?: string[] }[];
  obstacles?: { look: Look; area: Polygon[] }[];
  scenery?: { look: Look; area: Polygon[] }[];
  [more: string]: unknown;
}

/** An item instance. */
export interface Single<W extends WorldTypes = AnyWorld> {
  id: number;
  item: W["items"];
  slot: string | null;
  properties: Record<string, unknown>;
  bound?: boolean;
}

export type ItemCounts<W extends WorldTypes = AnyWorld> = Partial<Record<W["items"], number>>;

export interface Dialogue {
  turn: number;
  speaker: number;
  text: string;
  choices: string[];
}

export interface Offer<W extends WorldTypes = AnyWorld> {
  items: ItemCounts<W>;
  singles: Single<W>[];
  confirmed: boolean;
}

export interface Trade<W extends WorldTypes = AnyWorld> {
  partner: number;
  revision: number;
  mine: Offer<W>;
  /** Null until the partner joins the trade. */
  theirs: Offer<W> | null;
}

export interface QuestStep {
  text: string;
  done: number;
  needed: number;
  is_open: boolean;
  [type: string]: unknown;
}

export interface Quest {
  name: string;
  title: string;
  text: string;
  rewards: Record<string, number>;
  turn_in: string | null;
  is_ready: boolean;
  steps: QuestStep[];
}

export type QuestMarker = "offer" | "talk" | "ready";

/** The tick at which each thing is ready. */
export interface Cooldowns {
  abilities: Record<string, number>;
  eating: number;
}

export interface Character {
  name: string;
  class: string | null;
}

export interface Credentials {
  recovery_code?: string;
  device?: string;
  resume?: string;
}

export interface Redirect {
  zone: string;
  url: string;
  ticket: string | null;
  name?: string;
}

export type CollectionChange =
  | ["whole", unknown]
  | ["splice", start: number, count: number, members: unknown[]]
  | ["patch", changed: Record<string, CollectionChange>, removed: string[]];

export interface Collections<Value = unknown> {
  own: Record<string, Value>;
  zone: Record<string, Value>;
}

/** A message, or one of a frame's events: its name, and then its members. */
export type Message = [name: string, ...members: any[]];

export type Frame = [
  name: "view" | "delta",
  tick: number,
  enters: any[][],
  moves: number[][],
  changes: number[][],
  events: Message[],
  leaves: number[],
  variables?: any[][],
];

/** The members of each message and event. Entities are given by id. */
export interface ServerEvents<W extends WorldTypes = AnyWorld> {
  hit: [
    victim: number, attacker: number, ability: string, damage: number, crit?: boolean,
    absorbed?: number,
  ];
  missed: [victim: number, attacker: number, ability: string, why: "miss" | "immune"];
  healed: [target: number, healer: number, ability: string, amount: number, crit?: boolean];
  died: [victim: number, killer: number];
  casting: [
    caster: number, ability: string, target: number, seconds: number, channel?: boolean,
    area?: PlacedArea,
  ];
  interrupted: [caster: number, ability: string];
  affected: [bearer: number, effect: string, seconds: number, stacks?: number];
  said: [speaker: number, text: string, manner?: string, name?: string];
  cue: [source: number, name: string];
  invited: [inviter: number, name: string];
  trade_offered: [partner: number, name: string];
  trade_withdrawn: [partner: number];
  declined: [player: number, offer: "party" | "trade", name: string];
  traded: [partner: number];
  looted: [winner: number, item: W["items"]];
  released: [pile: number];
  task_failed: [command: string, reason: string, text: string];
  message: [tick: number, name: keyof W["messages"] & string, fields: Record<string, any>];

  welcome: [welcome: Welcome<W>];
  reloaded: [details: Omit<Welcome<W>, "name" | "account">];
  map: [map: ZoneMap];
  pace: [factor: number];
  doors: [changed: Record<string, boolean>];
  areas: [areas: Area[]];
  inventory: [items: ItemCounts<W>];
  bound: [items: ItemCounts<W> | null];
  singles: [singles: Single<W>[] | null];
  party: [members: [id: number, name: string][]];
  ignored: [names: string[] | null];
  dialogue: [dialogue: Dialogue | null];
  trade: [trade: Trade<W> | null];
  speed: [speed: number | null];
  abilities: [abilities: Welcome<W>["abilities"]];
  cooldowns: [cooldowns: Cooldowns];
  collections: [changes: Partial<Collections<CollectionChange>>];
  quests: [changes: { log?: Quest[]; markers?: Record<string, QuestMarker> }];
  characters: [characters: Character[]];
  credentials: [credentials: Credentials];

  checksum: [entities: number, variables?: number];
  accepted: [sequence: number, tick: number, x: number, y: number];
  refused: [sequence: number, reason: string, text: string, tick: number, x: number, y: number];
  pong: [sequence: number, tick: number];
  walls: [sequence: number, numbers: number[]];
  who: [
    sequence: number,
    online: { total: number; players: [id: number, name: string, zone: string][] },
  ];
}
