// Reads the page's URL and builds links and websocket URLs. Every URL is relative, so a proxy may
// serve the page under a path prefix.

const fragment = new URLSearchParams(location.hash.slice(1));

// The token arrives in the fragment, which no server or proxy sees. It is removed from the address
// bar at once.
if (fragment.has("token")) rememberToken(fragment.get("token"));
if (location.hash) history.replaceState(null, "", location.pathname + location.search);

// A link pasted over this page differs only in its fragment, so the browser would not reload.
addEventListener("hashchange", () => location.reload());

export function fromLink(name) {
  return fragment.get(name);
}

/** Returns the operator's token, or null if this tab has not been given it. */
export function token() {
  return sessionStorage.getItem("teem-token");
}

export function rememberToken(text) {
  sessionStorage.setItem("teem-token", text);
}

/**
 * Returns a link to `page` ("." for the game, "inspect" for the inspector) whose fragment holds the
 * token and `fields`, such as `{mob: 12}`.
 */
export function linkTo(page, fields = {}) {
  return `${page}#${new URLSearchParams(token() ? { ...fields, token: token() } : fields)}`;
}

export function openSocket(path) {
  const url = new URL(path, location.href);
  url.protocol = url.protocol.replace("http", "ws");
  return new WebSocket(url, "teem.json");
}
