export * from "../../client/movement/vectors.js";
