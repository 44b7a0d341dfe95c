// npm install, then: node hunter.js ws://127.0.0.1:8765/ws ada
import { Client, Refused } from "./client.js";

const [url = "ws://127.0.0.1:8765/ws", name = "hunter"] = process.argv.slice(2);
const client = new Client(url, name);
const called = (id) => {
  const entity = client.entities.get(id);
  return entity?.name ?? entity?.kind.label ?? entity?.kind.name ?? "something";
};
const distance = ([x, y]) => {
  const [myX, myY] = client.position(client.me);
  return Math.hypot(x - myX, y - myY);
};
const away = (entity) => distance(client.position(entity));
const isMob = (e) => e.name === null && !e.kind.item && !e.kind.projectile;
const isPrey = (e) => isMob(e) && e.kind.faction !== client.me.kind.faction;
function fail(why) {
  console.error(why);
  process.exit(1);
}
function report(error) {
  if (!(error instanceof Refused)) fail(error.message);
  console.log(error.message);
}

let killed = false;
client
  .on("error", report)
  .on("desync", () => console.log("Out of step with the server: asking for a new view."))
  .on("task_failed", (command, reason, text) => fail(`${command} failed (${reason}): ${text}`))
  .on("said", (speaker, text) => console.log(`${called(speaker)} says: ${text}`))
  .on("hit", (victim, attacker, ability, damage) => {
    if ([victim, attacker].includes(client.me.id))
      console.log(`${called(attacker)} hits ${called(victim)} with ${ability} for ${damage}.`);
  })
  .on("died", (victim, killer) => {
    if (victim === client.me.id) fail(`${name} was killed by ${called(killer)}.`);
    if (killer !== client.me.id) return;
    console.log(`${name} killed ${called(victim)}.`);
    killed = true;
  });

await client.until(() => client.me);
console.log(`${name} joined ${client.welcome.world}.`);
await client.send("say", { text: "Hello!" }).catch(report);

// The map does not say where the village ends, so go half way to the middle.
const [left, top, right, bottom] = client.map.bounds;
const [x, y] = [(left + right) / 2, (top + bottom) / 2];
const half = distance([x, y]) / 2;
console.log("Walking out of the village.");
await client.send("move_to", { x, y }).catch(report);
await client.until(() => distance([x, y]) <= half);

let prey;
while (!killed) {
  await client.until(() => [...client.entities.values()].some(isPrey));
  [prey] = [...client.entities.values()].filter(isPrey).sort((a, b) => away(a) - away(b));
  console.log(`Attacking ${called(prey.id)}, ${away(prey).toFixed(1)} away.`);
  await client.send("attack", { target: prey.id }).catch(report);
  await client.until(() => killed || !client.entities.has(prey.id));
}

// Attack the dead prey once more, to show what a refusal looks like.
await client.send("attack", { target: prey.id }).catch(report);
console.log(`${client.verified} checksums verified.`);
client.leave();
