// The types that describe one world. `teem codegen` writes an interface of this shape.

export interface WorldTypes {
  /** The arguments of each of the world's commands. */
  commands: object;
  /** The player's own variables. */
  vars: object;
  zoneVars: object;
  /** The variables that can be seen on any entity. */
  entityVars: object;
  /** The fields of each message that the world's rules send. */
  messages: object;
  items: string;
  abilities: string;
  kinds: string;
}

/** The default, which allows every name. */
export interface AnyWorld {
  commands: Record<string, Record<string, unknown>>;
  vars: Record<string, any>;
  zoneVars: Record<string, any>;
  entityVars: Record<string, any>;
  messages: Record<string, Record<string, any>>;
  items: string;
  abilities: string;
  kinds: string;
}

/** A map whose values each have the type that `Vars` gives for their name. */
export interface VarMap<Vars> extends ReadonlyMap<keyof Vars & string, Vars[keyof Vars]> {
  get<Name extends keyof Vars & string>(name: Name): Vars[Name] | undefined;
}

/** A command's arguments, as parameters. They can be left out if none is required. */
export type CommandArgs<Args> = [keyof Args] extends [never]
  ? [args?: Record<string, never>]
  : Record<never, never> extends Args
    ? [args?: Args]
    : [args: Args];
