/**
 * Returns a websocket's address. In a page, `url` may be relative.
 *
 * @param {string | URL} url
 * @param {string} [base]
 */
export function socketAddress(url, base = globalThis.location?.href) {
  let address = "";
  try {
    address = new URL(url, base).href.replace(/^http/, "ws");
  } catch {
    // The error below says more than "Invalid URL".
  }
  if (/^wss?:/.test(address)) return address;
  throw new TypeError(`"${url}" should be like ws://127.0.0.1:8765/ws`);
}
