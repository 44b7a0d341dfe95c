// What the page's own address says. Every address is relative, so a proxy may serve it in a folder.

const given = new URLSearchParams(location.hash.slice(1));

// The token comes in the fragment, which no server or proxy sees, and leaves the address bar at once.
if (given.has("token")) rememberToken(given.get("token"));
if (location.hash) history.replaceState(null, "", location.pathname + location.search);

// A link that is pasted over this page differs only in its fragment, so it would load nothing.
addEventListener("hashchange", () => location.reload());

export function fromLink(name) {
  return given.get(name);
}

/** The operator's, if this tab has been given it; else null. */
export function token() {
  return sessionStorage.getItem("teem-token");
}

export function rememberToken(text) {
  sessionStorage.setItem("teem-token", text);
}

/** To "." for the game or "inspect" for the inspector, with the token and such as `{mob: 12}`. */
export function linkTo(page, fields = {}) {
  return `${page}#${new URLSearchParams(token() ? { ...fields, token: token() } : fields)}`;
}

export function openSocket(path) {
  const url = new URL(path, location.href);
  url.protocol = url.protocol.replace("http", "ws");
  return new WebSocket(url, "teem.json");
}
