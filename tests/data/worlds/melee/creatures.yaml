abilities:
  sword: {range: 2, damage: 14, cooldown: 0.6}
  dart: {range: 9, damage: 3, type: nature, effect: poison, cooldown: 2}
  blast: {range: 10, damage: 18, type: fire, area: 4, cast_time: 0.5, cooldown: 3}
  kick: {range: 8, interrupts: true, cooldown: 1}
  jeer: {range: 12, taunt: 2, cooldown: 3}
  mend: {range: 8, heals: 20, cast_time: 0.6, cooldown: 2, cost: {mana: 12}}
  bash: {range: 3, damage: 2, effect: dazed, cooldown: 4}
  snare: {range: 8, damage: 1, effect: rooted, cooldown: 4}
  sling: {range: 9, damage: strength / 2, effect: feeble, cost: {pebble: 1, mana: 36 - strength}}
  bite: {damage: 5}
  bolt: {range: 8, damage: 7, cast_time: 1, effect: chilled, cooldown: 1}
  stomp: {area: 4, around: self, damage: 4, effect: dazed, cooldown: 7}
  chant: {area: 6, around: self, heals: 6, effect: mending, cooldown: 5}

effects:
  poison: {duration: 4, damage: 2, type: nature, every: 0.5}
  chilled: {duration: 2, speed: 0.5}
  rooted: {duration: 1.5, speed: 0}
  dazed: {duration: 1, stun: true}
  mending: {duration: 3, heals: 2}
  enraged: {duration: 5, power: 2, armour: 0.25, speed: 1.25, adds: {strength: 4}}
  feeble: {duration: 3, multiplies: {strength: 0.5, max_health: 0.8, max_mana: 0.5}}

items:
  melon: {heals: 30, duration: 0.3, cooldown: 1, lasts: 6}
  tonic: {effect: enraged, duration: 0.2, lasts: 6}
  spark: {heals: 5, on_pickup: eat}
  coin: {lasts: 4}
  pelt: {lasts: 5}
  pebble: {lasts: 4, properties: {price: 1}}
  token: {single: true, heals: 5, duration: 0.2, lasts: 5, properties: {maker: "", lucky: false}}
  sabre: {slot: hand, lasts: 5, properties: {edge: 2, maker: "", price: 2}, adds: {strength: edge}}
  boots: {slot: feet, lasts: 5, armour: 0.1, adds: {speed: 0.5}, multiplies: {speed: 1.1}}
  charm:
    slot: neck
    lasts: 5
    properties: {glow: 1.5, maker: nobody knows}
    adds: {max_health: 15, max_mana: 10}
    multiplies: {power: glow, strength: 1.25}

mobs:
  wolf:
    health: 24
    speed: 5.5
    sight: 7
    memory: 4
    faction: beasts
    enemies: [heroes]
    abilities: [bite, dart]
    items: {melon: 1}
    loot: {pelt: 1, coin: 0.5}
    leash: 14
    peaceful_to: it.has(charm)
    stats: {strength: {default: 4, seen_by: everyone}}
    brain: hunter
  shaman:
    extends: wolf
    speed: 4
    abilities: [bolt, mend, chant, snare, kick]
    vars: {mana: {default: 30, max: 30, regen: 4, seen_by: everyone}}
    brain: healer
  drake:
    health: 120
    radius: 0.9
    sight: 8
    armour: {all: 0.1, physical: 0.3}
    faction: beasts
    enemies: [heroes]
    abilities: [bite, blast, stomp]
    loot: {tonic: 1, charm: 1}
    wears: [charm]
    leash_time: 5
    brain: boss
  imp: {health: 10, speed: 6, memory: 4, faction: beasts, enemies: [heroes], abilities: [bite], brain: brawler}
  slime: {health: 15, speed: 2, sight: 5, memory: 4, faction: beasts, enemies: [heroes], abilities: [bite], brain: splitter}
  sentry: {health: 50, sight: 5, faction: watch, enemies: [heroes], abilities: [sword, bash], leash: 8, brain: guard}
  squire: {health: 60, speed: 5, memory: 4, faction: town, abilities: [sword, jeer], items: {coin: 2}, brain: companion}
  hare: {health: 8, speed: 6, radius: 0.25, sight: 5, memory: 3, enemies: [heroes], loot: {melon: 0.5, boots: 0.5}, brain: timid}
  pedlar:
    health: 40
    speed: 0
    memory: 3
    items: {charm: 2, pebble: 20}
    dialogue: stall
    vars:
      sales: {default: 0, seen_by: everyone}
      patron: {default: nobody, seen_by: everyone}
      takings: {default: 7, seen_by: owner} # and it has none
  warden: {health: 50, sight: 8, memory: 3, faction: watch, abilities: [bite], wears: [boots], leash: 10, hostile_to: it.infamy > 1, brain: brawler}
  familiar: {health: 12, speed: 6, memory: 3, abilities: [bite], wears: [sabre], brain: familiar}
  dummy: {health: 200, speed: 0, memory: 3}
