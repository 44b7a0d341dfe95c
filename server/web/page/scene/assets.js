// Fetches the world's assets: its images, its sounds, and the JSON that describes them.

const MAX_AT_ONCE = 6; // the server limits the connections from one address
const RETRY_SECONDS = [1, 3, 9]; // in a cluster, another process may not have reloaded yet

const waiting = [];
let active = 0;

export async function fetchJson(url) {
  return JSON.parse(await (await fetchBlob(url)).text());
}

/** Returns an image with the colours that are in its file, as Tiled shows them. */
export async function fetchImage(url) {
  return createImageBitmap(await fetchBlob(url), { colorSpaceConversion: "none" });
}

export async function fetchBlob(url) {
  for (const seconds of RETRY_SECONDS) {
    try {
      return await fetchInTurn(url);
    } catch {
      await new Promise((wake) => setTimeout(wake, 1000 * seconds));
    }
  }
  return fetchInTurn(url);
}

/** Logs an asset that cannot be used. The game goes on without it. */
export function reportFailure(error) {
  console.warn("Some of the world's art could not be loaded.", error);
}

async function fetchInTurn(url) {
  if (active < MAX_AT_ONCE) active += 1;
  else await new Promise((proceed) => waiting.push(proceed));
  try {
    const response = await fetch(url);
    if (!response.ok) throw new Error(`${url}: status ${response.status}`);
    return await response.blob();
  } finally {
    if (waiting.length) waiting.shift()();
    else active -= 1;
  }
}
