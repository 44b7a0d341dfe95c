// The entry point of the declarations: all that src/index.js exports, and the types.

export * from "../src/index.js";
export type * from "./api.js";
export type * from "./protocol.js";
export type * from "./world.js";
