// npm install, then: node hunter.js ws://127.0.0.1:8765/ws ada
import { connect, Refused } from "teem-client";

const [url = "ws://127.0.0.1:8765/ws", name = "hunter"] = process.argv.slice(2);

function fail(why) {
  console.error(why);
  process.exit(1);
}

function report(error) {
  if (!(error instanceof Refused)) fail(error.message);
  console.log(`Refused (${error.reason}): ${error.text}`);
}

const game = await connect(url, { name }).catch((error) => fail(error.message));
console.log(`${name} joined ${game.welcome.world}.`);

const called = (id) => game.find(id)?.label ?? "something";
const isPrey = (entity) => entity.isMob && entity.kind.faction !== game.me.kind.faction;
const away = (entity) => game.me.distanceTo(entity);
const nearestPrey = () =>
  [...game.entities.values()].filter(isPrey).sort((a, b) => away(a) - away(b))[0];

let hasKilled = false;
game.on({
  ended: (reason, text) => reason === "left" || fail(`${reason}: ${text}`),
  task_failed: (command, reason, text) => fail(`${command} failed (${reason}): ${text}`),
  said: (speaker, text) => console.log(`${called(speaker)} says: ${text}`),
  hit(victim, attacker, ability, damage) {
    if (victim !== game.id && attacker !== game.id) return;
    console.log(`${called(attacker)} hits ${called(victim)} with ${ability} for ${damage}.`);
  },
  died(victim, killer) {
    if (victim === game.id) fail(`${name} was killed by ${called(killer)}.`);
    if (killer !== game.id) return;
    console.log(`${name} killed ${called(victim)}.`);
    hasKilled = true;
  },
});

await game.say("Hello!").catch(report);

// The map does not say where the village ends, so go half way to the middle.
const [left, top, right, bottom] = game.map.bounds;
const middle = { x: (left + right) / 2, y: (top + bottom) / 2 };
const half = away(middle) / 2;
console.log("Walking out of the village.");
await game.moveTo(middle.x, middle.y).catch(report);
await game.until(() => away(middle) <= half);

let prey;
while (!hasKilled) {
  prey = await game.until(nearestPrey);
  console.log(`Attacking ${prey.label}, ${away(prey).toFixed(1)} away.`);
  await game.attack(prey).catch(report);
  await game.until(() => hasKilled || !game.entities.has(prey.id));
}

// Attack the dead prey once more, to show what a refusal looks like.
await game.attack(prey).catch(report);
console.log(`${game.checks.passed} checksums verified, and ${game.checks.failed} failed.`);
game.close();
