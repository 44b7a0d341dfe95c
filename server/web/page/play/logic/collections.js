/** Returns whether a collection, or a field of a message, is a container of items. */
export function isContainer(value) {
  return Array.isArray(value?.singles) && typeof value.items === "object";
}
