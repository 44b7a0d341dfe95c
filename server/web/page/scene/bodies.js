// Players, mobs and piles. A body is an object with:
//
//   id, kind     the kind is one of the welcome's `kinds`
//   x, y         in map units
//   heading      radians; 0 is east
//   moving       whether it walks
//   health, maxHealth      a pile's health is how many; a dead player's is 0
//   name         a caption over it, or null
//   ring         a colour to mark it with, or null
//   barColour    of its health bar, or null for the usual one
//   flash        from 0 to 1, just after it is hit
//   lunge        from 0 to 1, as it strikes

/** In map units; larger than the body, where that would be too small to see. */
export function drawnRadius(kind, camera) {
  return Math.max(kind.radius * 1.4, 3 / camera.scale);
}

/** With their rings, captions, and the health bars of those that are hurt or ringed. */
export function drawBodies(camera, bodies, seconds) {
  const context = camera.onMap();
  for (const body of bodies) {
    context.beginPath();
    context.arc(body.x, body.y, drawnRadius(body.kind, camera), 0, 2 * Math.PI);
    context.fillStyle = body.ring ?? colourOf(body.kind);
    context.fill();
  }
}

export function colourOf(kind) {
  return kind.name === "player" ? "#4f8fe0" : "#d8c9a8";
}

/** A new canvas of that many CSS pixels a side, showing a kind, or an ability with its `name`. */
export function iconOf(kind, pixels) {
  const canvas = Object.assign(document.createElement("canvas"), { width: pixels, height: pixels });
  Object.assign(canvas.getContext("2d"), { fillStyle: colourOf(kind) }).fillRect(4, 4, pixels - 8, pixels - 8);
  return canvas;
}

/** The nearest that a tap at that point of the screen could mean, or undefined. */
export function bodyAt(camera, bodies, screenX, screenY) {
  const [x, y] = camera.toMap(screenX, screenY);
  const gapTo = (body) => Math.hypot(body.x - x, body.y - y) - drawnRadius(body.kind, camera);
  const near = bodies.filter((body) => gapTo(body) < 12 / camera.scale);
  return near.sort((a, b) => gapTo(a) - gapTo(b))[0];
}
