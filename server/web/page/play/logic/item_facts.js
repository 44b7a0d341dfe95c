// Says in words what an item does, from its kind in the welcome.

import { duration, shown, titleCase } from "./formatting.js";

/** Returns short phrases. `properties` are an instance's own, which its modifiers may name. */
export function usesOf(kind, properties = kind.properties ?? {}) {
  return [
    kind.heals && `Restores ${shown(kind.heals)} health`,
    kind.effect && effectPhrase(kind.effect),
    ...modifiersOf(kind, properties),
    kind.help?.replace(/\.$/, ""),
  ].filter(Boolean);
}

/** Returns whether using the item would do nothing, as far as its kind tells. */
export function wouldBeWasted(kind, { health, maxHealth }) {
  return Boolean(kind.heals) && !kind.effect && health >= maxHealth;
}

function effectPhrase(effect) {
  const { heals, damage, absorbs, speed = 1, power = 1, every = 1 } = effect;
  const parts = [
    ...modifiersOf(effect, {}),
    heals && `restores ${shown(heals)} health every ${shown(every)} s`,
    damage && `deals ${shown(damage)} damage every ${shown(every)} s`,
    absorbs && `absorbs ${shown(absorbs)} damage`,
    speed !== 1 && factorPhrase("speed", speed),
    power !== 1 && factorPhrase("damage", power),
    effect.stun && "stuns",
  ].filter(Boolean);
  const title = `${titleCase(effect.name)} for ${duration(effect.duration)}`;
  return parts.length ? `${title}: ${parts.join(", ")}` : title;
}

function modifiersOf({ adds = {}, multiplies = {}, armour = {}, immune = [] }, properties) {
  const amountOf = (value) => (typeof value === "string" ? properties[value] : value);
  const against = (type) => (type === "all" ? "" : `${words(type)} `);
  return [
    ...Object.entries(adds).map(([stat, each]) => `${signed(amountOf(each))} ${words(stat)}`),
    ...Object.entries(multiplies).map(([stat, each]) => factorPhrase(stat, amountOf(each))),
    ...Object.entries(armour).map(
      ([type, share]) => `${signed(-100 * share)}% ${against(type)}damage taken`,
    ),
    ...immune.map((tag) => `Immune to ${words(tag)}`),
  ];
}

function factorPhrase(stat, factor) {
  return `${signed(100 * (factor - 1))}% ${words(stat)}`;
}

function signed(number) {
  return (number < 0 ? "−" : "+") + shown(Math.abs(number));
}

function words(name) {
  return name.replaceAll("_", " ");
}
