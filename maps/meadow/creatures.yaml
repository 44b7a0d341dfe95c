abilities:
  sword: {range: 2, damage: 15 + might, cooldown: 1}
  firebolt: {range: 10, damage: 20 + 5 * level, cost: {mana: 30}, cast_time: 1, cooldown: 1, look: flame}
  spear: {range: 2, damage: 20, cooldown: 1.5}
  bite: {range: 1, damage: 8, cooldown: 1.5, look: claw}
  gore: {range: 1, damage: 12, cooldown: 2, look: claw}
  bow: {range: 11, damage: 9, cooldown: 2.5, projectile: arrow, aim: estimate, spread: 2}
  knife: {range: 1, damage: 6, cooldown: 1}
  swipe: {range: 1.5, damage: 14, cooldown: 1.5, look: claw}
  maul: {range: 1, damage: 35, cooldown: 8, look: {shape: claw, colour: "#ff6a55"}}

projectiles:
  arrow: {speed: 22}

effects:
  well_fed: {duration: 120, adds: {might: 3, max_health: 20}}

items:
  melon: {heals: 40, duration: 0.5, cooldown: 3, properties: {price: 3}}
  stew: {heals: 150, effect: well_fed, duration: 1, cooldown: 3, look: bowl}
  venison: {heals: 80, duration: 2, cooldown: 3, look: meat, help: "With a melon, it makes a stew."}
  honey: {heals: 200, duration: 1, cooldown: 20, look: jar, help: Restores all your mana.}
  pelt: {properties: {price: 4}, help: The shopkeeper and the furrier buy these.}
  coin: {}
  iron_sword: {slot: hand, properties: {price: 25, edge: 10, made_for: ""}, adds: {might: edge}, look: sword}
  wolf_cloak:
    slot: back
    armour: 0.2
    multiplies: {speed: 1.1}
    help: Wolves leave its wearer in peace.
    look: {shape: cloak, colour: "#838b98"}

mobs:                               # each is named after its shape, and so needs no `look`
  elder:
    speed: 0
    sight: 7
    faction: villagers
    enemies: [villagers]
    dialogue: wolf_hunt
    brain: greeter
  hen: {health: 5, speed: 2.5, radius: 0.25, brain: pecker}
  guard:
    health: 300
    regen: 10
    speed: 3.5
    sight: 10
    faction: villagers
    enemies: [wolves, bandits]
    hostile_to: it.reputation < 0
    abilities: [spear]
    brain: sentry
  rabbit: {health: 10, speed: 7, radius: 0.25, sight: 5, enemies: [villagers, wolves], brain: grazer}
  deer:
    health: 30
    regen: 1
    speed: 4.5
    sight: 8
    faction: deer
    enemies: [villagers, wolves, bandits]
    loot: {venison: 1}
    brain: grazer
  boar: {health: 90, speed: 4.5, faction: boars, abilities: [gore], loot: {melon: 0.5}, brain: rooter}
  wolf:
    health: 80
    speed: 4.8                      # a little slower than a player, who can get away
    sight: 12
    faction: wolves
    enemies: [villagers, deer]
    peaceful_to: it.worn(back) == wolf_cloak
    abilities: [bite]
    items: {melon: 1}
    loot: {pelt: 0.5}
    brain: hunter
  bandit:
    health: 70
    speed: 4
    sight: 13
    faction: bandits
    enemies: [villagers]
    abilities: [bow, knife]         # it approaches only to the first ability's range
    loot: {coin: 1, melon: 0.3}
    brain: outlaw
  bear:
    health: 500
    speed: 5.5
    radius: 1.2                     # too wide for the keep's postern and the maze
    sight: 10
    memory: 6
    patience: 2
    enemies: [villagers]
    abilities: [swipe, maul]
    loot: {pelt: 1, honey: 1}
    brain: sleeper
