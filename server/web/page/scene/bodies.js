// Draws players, mobs, piles and projectiles. A body is an object with:
//
//   id, kind     the kind is one of the welcome's `kinds`
//   x, y         in map units
//   heading      radians; 0 is east
//   moving       whether it is walking
//   health, maxHealth      a pile's health is its item count; a dead player's is 0
//   name         a caption over it, or null
//   ring         a colour to mark it with, or null
//   barColour    the colour of its health bar, or null for the default
//   flash        from 0 to 1, just after it is hit
//   lunge        from 0 to 1, as it strikes
//   sinceStrike, sinceDeath    seconds since it last struck and since it died, if known
//   opacity      below 1 while a corpse fades, if given

import { grown } from "./areas.js";
import { faded, GOLD, NIGHT } from "./colours.js";
import { loadSheet, sheetOf } from "./sprite_sheets.js";
import { drawParts } from "./vector_shapes.js";
import { heightOf, isFigure, partsOf, spriteOf } from "./sprites.js";

const PLAIN = { shape: "star", colour: "#c49bff", trim: "#ffffff" };
const DOT_BELOW_PIXELS = 4.5;
const BARS_FROM_PIXELS = 6;
const STRIDES = [0, 1, 0, -1];
const STRIDES_A_SECOND = 9;
const POINTING = new Set(["arrow", "spear", "knife", "sword"]); // the art points to the upper right
const TRAIL = 3; // in radii
const [STRUCK_WASH, DEAD_WASH] = ["#fff4ec", "#6a6f7aa0"];

const lookOf = (kind) => kind.look ?? PLAIN;
const isPile = (body) => body.kind.item !== undefined;

/** Returns a kind's drawn radius in map units, enlarged if it would be too small to see. */
export function drawnRadius(kind, camera) {
  return Math.max(plainRadius(kind) * (lookOf(kind).size ?? 1), camera.leastBodyPixels / camera.scale);
}

function plainRadius(kind) {
  return kind.item === undefined ? (kind.projectile ? 0.35 : 0.26) + 1.1 * kind.radius : 0.42;
}

/** Returns how far a kind is drawn above its position, in drawn radii. */
export function drawnHeight(kind) {
  const sheet = sheetOf(lookOf(kind));
  return sheet ? sheet.tallness / plainRadius(kind) : heightOf(lookOf(kind));
}

/**
 * Draws bodies with their rings and captions, and health bars for the hurt or ringed. `props` are
 * `{depth, draw()}`, to sort among the bodies. `cover()` draws over both, but under the captions.
 */
export function drawBodies(camera, bodies, seconds, { props = [], cover = () => {} } = {}) {
  const [left, top, right, bottom] = grown(camera.bounds, 60 / camera.scale);
  const seen = [];
  for (const body of bodies) {
    const [radius, sheet] = [drawnRadius(body.kind, camera), sheetOf(lookOf(body.kind))];
    const reach = sheet ? (sheet.reach * radius) / plainRadius(body.kind) : 2 * radius;
    if (body.x + reach < left || body.x - reach > right) continue;
    if (body.y + reach < top || body.y - reach > bottom) continue;
    const [x, y] = camera.toScreen(body.x, body.y);
    const pixels = radius * camera.scale;
    seen.push({ body, x, y, radius: pixels, sheet, depth: sheet ? y : y + 0.8 * pixels });
  }
  seen.sort(byDepth);
  const context = camera.onScreen();
  context.save();
  for (const each of seen) if (each.body.ring) drawRing(context, each);
  context.resetTransform();
  for (const each of props.length ? [...props, ...seen].sort(byDepth) : seen) (each.draw ?? painterOf(each))(camera, each, seconds);
  cover();
  Object.assign(camera.onScreen(), { font: "600 12px system-ui, sans-serif", textAlign: "center", textBaseline: "alphabetic", lineJoin: "round" });
  for (const each of seen) drawLabels(context, each);
  context.restore();
}

function byDepth(one, other) {
  return one.depth - other.depth;
}

function painterOf({ body, radius, sheet }) {
  if (radius < DOT_BELOW_PIXELS) return drawDot;
  if (sheet) return drawSprite;
  return body.kind.projectile ? drawProjectile : drawFigure;
}

function drawRing(context, { body, x, y, radius, sheet }) {
  context.beginPath();
  if (radius < DOT_BELOW_PIXELS) context.arc(x, y, radius + 3, 0, 2 * Math.PI);
  else context.ellipse(x, sheet ? y : y + 0.7 * radius, 1.15 * radius, 0.55 * radius, 0, 0, 2 * Math.PI);
  Object.assign(context, { strokeStyle: faded(NIGHT, 0.35), lineWidth: 4 }).stroke();
  Object.assign(context, { strokeStyle: body.ring, lineWidth: 2 }).stroke();
}

function drawDot({ context, density }, { body, x, y }) {
  const [left, top, edge] = [Math.round((x - 2.5) * density), Math.round((y - 2.5) * density), Math.round(density)];
  context.fillStyle = NIGHT;
  context.fillRect(left, top, 5 * edge, 5 * edge);
  context.fillStyle = body.flash > 0.3 ? "#ffffff" : colourOf(body.kind);
  context.fillRect(left + edge, top + edge, 3 * edge, 3 * edge);
}

function drawFigure({ context, density }, { body, x, y, radius }, seconds) {
  const [look, heading, phase] = [lookOf(body.kind), body.heading ?? 0, (body.id % 97) * 0.37 || 0];
  const isDead = body.health === 0 && !isPile(body);
  const stride = body.moving && !isDead ? STRIDES[Math.floor(seconds * STRIDES_A_SECOND + phase) & 3] : 0;
  const facing = isFigure(look) && Math.cos(heading) < -0.01 ? -1 : 1;
  const reach = 0.7 * radius * (body.lunge ?? 0);
  const bob = isDead || body.moving ? 0 : radius * (isPile(body) ? 0.1 : 0.03) * Math.sin(2.4 * seconds + phase);
  const [atX, atY] = [x + reach * Math.cos(heading), y + reach * Math.sin(heading) + bob];
  const copy = (state) => {
    const sprite = spriteOf(look, radius * density, stride, facing, state);
    const stretch = Math.max((radius * density) / 256, 1);
    const [width, height] = [sprite.width * stretch, sprite.height * stretch];
    context.drawImage(sprite, Math.round(atX * density - width / 2), Math.round(atY * density - height / 2), width, height);
  };
  copy(isDead ? "dead" : "well");
  if (body.flash > 0 && !isDead) {
    context.globalAlpha = Math.min(body.flash, 0.9);
    copy("struck");
    context.globalAlpha = 1;
  }
}

/** Draws one of the world's own sprites. A projectile with no directions is turned from the east. */
function drawSprite({ context, density }, { body, x, y, radius, sheet }, seconds) {
  const isDead = body.health === 0 && !isPile(body) && !body.kind.projectile;
  const frame = sheet.frameFor(body, isDead, seconds + ((body.id % 97) * 0.37 || 0));
  const zoom = (radius * density) / plainRadius(body.kind) / sheet.pixelsPerUnit;
  const heading = body.heading ?? 0;
  if (body.kind.projectile && !sheet.animations.stand.directions.length) {
    context.translate(x * density, y * density);
    context.rotate(heading);
    sheet.draw(context, frame, 0, 0, zoom);
    return context.resetTransform();
  }
  const reach = sheet.animations.strike ? 0 : 0.7 * radius * (body.lunge ?? 0);
  const [atX, atY] = [(x + reach * Math.cos(heading)) * density, (y + reach * Math.sin(heading)) * density];
  context.globalAlpha = body.opacity ?? 1;
  sheet.draw(context, frame, atX, atY, zoom, isDead && !sheet.animations.die ? DEAD_WASH : "");
  if (body.flash > 0 && !isDead) {
    context.globalAlpha = Math.min(body.flash, 0.9);
    sheet.draw(context, frame, atX, atY, zoom, STRUCK_WASH);
  }
  context.globalAlpha = 1;
}

/** Draws a projectile. A blade flies point first; anything else trails its top, like a flame. */
function drawProjectile({ context, density }, { body, x, y, radius }) {
  const [look, size] = [lookOf(body.kind), radius * density];
  context.translate(x * density, y * density);
  context.rotate(body.heading ?? 0);
  context.fillStyle = context.createLinearGradient(0, 0, -TRAIL * size, 0);
  context.fillStyle.addColorStop(0, faded(look.trim, 0.6));
  context.fillStyle.addColorStop(1, faded(look.trim, 0));
  context.fillRect(-TRAIL * size, -0.1 * size, TRAIL * size, 0.2 * size);
  context.rotate(POINTING.has(look.shape) ? Math.PI / 4 : -Math.PI / 2);
  const sprite = spriteOf(look, size, 0, 1, "flying");
  context.drawImage(sprite, -sprite.width / 2, -sprite.height / 2);
  context.resetTransform();
}

function drawLabels(context, { body, x, y, radius }) {
  if (body.kind.projectile) return;
  let above = y - radius * drawnHeight(body.kind) - 3;
  if (isPile(body)) {
    if (body.health > 1 && radius >= BARS_FROM_PIXELS) write(context, body.health, x + radius, y + radius + 3);
  } else if (body.health > 0 && (body.ring || (body.health < body.maxHealth && radius >= BARS_FROM_PIXELS))) {
    const width = Math.round(Math.min(Math.max(2 * radius, 18), 64));
    const [left, top] = [Math.round(x - width / 2), Math.round(above) - 4];
    const share = Math.min(body.health / body.maxHealth, 1);
    context.fillStyle = NIGHT;
    context.fillRect(left - 1, top - 1, width + 2, 5);
    context.fillStyle = body.barColour ?? (share > 0.5 ? "#7ad17a" : share > 0.25 ? GOLD : "#f07167");
    context.fillRect(left, top, Math.max(width * share, 1), 3);
    above -= 7;
  }
  if (body.name) write(context, body.name, x, above - 2);
}

function write(context, text, x, y) {
  Object.assign(context, { strokeStyle: faded(NIGHT, 0.82), lineWidth: 3, fillStyle: "#ffffff" });
  context.strokeText(text, x, y);
  context.fillText(text, x, y);
}

export function colourOf(kind) {
  return lookOf(kind).colour;
}

/**
 * Returns a new canvas, `pixels` CSS pixels square, with the icon of a kind, or of an ability that
 * has its `name`.
 */
export function iconOf(kind, pixels) {
  const [look, side] = [lookOf(kind), Math.round(pixels * devicePixelRatio)];
  const canvas = Object.assign(document.createElement("canvas"), { width: side, height: side });
  canvas.style.width = canvas.style.height = `${pixels}px`;
  const context = canvas.getContext("2d");
  if (sheetOf(look)) {
    sheetOf(look).drawIcon(canvas);
    return canvas;
  }
  if (look.sprite) loadSheet(look).then((sheet) => sheet?.drawIcon(canvas));
  const [units, middle] = isFigure(look) ? [29, heightOf(look) > 1.5 ? -4.6 : -2] : [21.5, 0];
  context.setTransform(side / units, 0, 0, side / units, side / 2, side / 2 - (middle * side) / units);
  drawParts(context, partsOf(look), look);
  return canvas;
}

/** Returns the nearest body that a tap at a screen point could mean, or undefined. */
export function bodyAt(camera, bodies, screenX, screenY) {
  const [x, y] = camera.toMap(screenX, screenY);
  const gapTo = (body) => {
    const radius = drawnRadius(body.kind, camera);
    const height = drawnHeight(body.kind) * radius;
    if (!sheetOf(lookOf(body.kind))) return Math.hypot(body.x - x, body.y - height + 1.15 * radius - y) - radius;
    const [head, feet] = [body.y - Math.max(height - radius, height / 2), body.y - Math.min(radius, height / 2)];
    return Math.hypot(body.x - x, Math.min(Math.max(y, head), feet) - y) - radius;
  };
  const near = bodies.filter((body) => gapTo(body) < 12 / camera.scale);
  return near.sort((a, b) => gapTo(a) - gapTo(b))[0];
}
