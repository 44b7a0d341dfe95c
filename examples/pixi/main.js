// A Teem game drawn with PixiJS. Start `teem serve meadow`. In this folder, run `npm install` and
// `python3 -m http.server --bind 127.0.0.1`, and open http://127.0.0.1:8000/?name=ada.
import { Application, Container, Graphics, Text } from "pixi.js";
import { connect } from "teem-client";

const SCALE = 20; // pixels for each map unit
const KEYS = { KeyW: [0, -1], KeyA: [-1, 0], KeyS: [0, 1], KeyD: [1, 0] };

const query = new URLSearchParams(location.search);
const tell = (text) => (document.getElementById("status").textContent = text);
const report = (error) => tell(error.text ?? error.message);

export const app = new Application();
await app.init({ resizeTo: window, background: "#14181c", antialias: true });
document.body.append(app.canvas);
const world = app.stage.addChild(new Container());
const ground = world.addChild(new Graphics());
export const sprites = new Map(); // by entity id

export const game = await connect(query.get("server") ?? "ws://127.0.0.1:8765/ws", {
  name: query.get("name") ?? `guest${Math.floor(Math.random() * 1000)}`,
}).catch((error) => {
  report(error);
  throw error;
});
tell("Walk with W, A, S and D, or click the ground. Click a creature to attack it.");

function drawMap() {
  const { map } = game;
  const scaled = (ring) => ring.flat().map((each) => each * SCALE);
  ground.clear();
  for (const [outline, ...holes] of map.ground) {
    ground.poly(scaled(outline)).fill(map.look.ground.colour);
    for (const hole of holes) ground.poly(scaled(hole)).cut();
  }
  for (const { at, radius } of map.portals ?? []) {
    ground.circle(at[0] * SCALE, at[1] * SCALE, radius * SCALE).fill("#9b6bff");
  }
}

function addSprite(entity) {
  const sprite = world.addChild(new Container({ eventMode: "static" }));
  const radius = Math.max(entity.kind.radius, 0.3) * SCALE;
  sprite.addChild(new Graphics().circle(0, 0, radius).fill(entity.kind.look.colour));
  const bar = new Graphics({ x: -12, y: -radius - 6 }).rect(0, 0, 24, 3).fill("#6fdc6f");
  sprite.addChild(Object.assign(bar, { visible: entity.isPlayer || entity.isMob }));
  const style = { fill: "white", fontSize: 12 };
  sprite.addChild(new Text({ text: entity.label, style, anchor: { x: 0.5, y: 0 }, y: radius }));
  sprite.on("pointerdown", (event) => {
    event.stopPropagation();
    (entity.isPile ? game.pickUp(entity) : game.attack(entity)).catch(report);
  });
  sprites.set(entity.id, { sprite, bar });
}

function removeSprite(entity) {
  sprites.get(entity.id).sprite.destroy({ children: true });
  sprites.delete(entity.id);
}

// These listeners also get the map and the entities that came while `connect` was waiting.
game.on({
  map: drawMap,
  entity_entered: addSprite,
  entity_left: removeSprite,
  crossed: (zone) => tell(`You come to the ${zone}.`),
  gained: (item, count) => tell(`You get ${item} × ${count}.`),
  died: (victim, killer) => killer === game.id && tell(`You killed ${game.find(victim).label}.`),
  ended: (reason, text) => tell(`The game is over. ${text}`),
});

// The pilot predicts the player's own movement, so that it answers the keys at once.
const { pilot } = game;
const held = new Set();
function steer({ type, code }) {
  if (type === "blur") held.clear();
  else if (type === "keyup") held.delete(code);
  else if (code in KEYS) held.add(code);
  const along = (axis) => [...held].reduce((sum, key) => sum + KEYS[key][axis], 0);
  pilot.steer(along(0), along(1));
}
for (const type of ["keydown", "keyup", "blur"]) addEventListener(type, steer);

Object.assign(app.stage, { eventMode: "static", hitArea: app.screen });
app.stage.on("pointerdown", (event) => {
  const { x, y } = event.getLocalPosition(world);
  pilot.walkTo(x / SCALE, y / SCALE);
});

app.ticker.add(() => {
  for (const [id, { sprite, bar }] of sprites) {
    const entity = game.entities.get(id);
    const [x, y] = game.positionOf(entity);
    sprite.position.set(x * SCALE, y * SCALE);
    bar.scale.x = entity.health / entity.maxHealth;
    if (id !== game.id) continue;
    world.position.set(app.screen.width / 2 - sprite.x, app.screen.height / 2 - sprite.y);
  }
});
