# Three classes. Everyone has a sword and a firebolt, and gains a role in a party at level 2.
classes:
  warrior:
    help: Draws the enemy's blows.
    abilities_by_level: {2: [challenge, shield_wall, kick, rush]}
    teachable: [whirlwind]
  cleric:
    help: Heals the party, and lifts curses.
    look: {shape: elder, colour: "#e8e2d0", trim: gold}
    health: 160
    stats: {max_mana: 140}
    vars: {mana: 140}
    abilities: [smite, mend]
    abilities_by_level: {2: [cleanse, sanctuary]}
  mage:
    help: Deals damage from afar.
    look: wizard
    health: 140
    stats: {max_mana: 120}
    vars: {mana: 120}
    abilities: [spark]
    abilities_by_level: {2: [ice_lance, blizzard, blood_pact]}

abilities:
  challenge: {range: 16, taunt: 5, pull: 8, damage: 10, threat: 30, cooldown: 6, look: spear}
  shield_wall: {on: self, effect: braced, cooldown: 15, look: shield}
  kick: {range: 2, interrupts: true, cooldown: 8, look: boot}
  rush: {range: 14, charge: true, damage: 10, effect: dazed, cooldown: 12, look: arrow}
  whirlwind:
    area: 4
    around: self
    channel: 2
    every: 0.5
    damage: 10 + might
    cooldown: 10
    requires: {worn(hand) != nothing: A whirlwind needs a better sword than that.}
    look: knife

  smite: {range: 12, damage: 9, type: holy, cooldown: 1.5, look: {shape: star, colour: gold}}
  mend:
    range: 18
    heals: 55 + 5 * level
    crit_chance: 0.15
    cast_time: 1
    cooldown: 0
    cost: {mana: 8}
    shared_cooldown: {spells: 1}
  cleanse:
    on: ally
    range: 18
    dispels: curse
    cost: {mana: 4}
    shared_cooldown: {spells: 1}
    look: {shape: potion, colour: white}
  sanctuary:
    range: 18
    ground_target: true
    area: 4
    duration: 6
    heals: 10
    cooldown: 15
    cost: {mana: 15}
    shared_cooldown: {spells: 1}
    look: ring

  spark:
    range: 12
    damage: 16 + 2 * level
    crit_chance: 0.2
    miss_chance: 0.05
    cooldown: 1.2
    look: {shape: star, colour: violet}
  ice_lance:                        # it is instant, so it hits what the player saw
    ground_target: true
    around: self
    area: 14
    line: 1.5
    damage: 30
    type: frost
    cooldown: 4
    cost: {mana: 10}
    shared_cooldown: {spells: 1}
    look: {shape: spear, colour: lightblue}
  blizzard:
    range: 14
    ground_target: true
    area: 4
    duration: 5
    damage: 8
    type: frost
    effect: chilled
    cooldown: 12
    cost: {mana: 25}
    shared_cooldown: {spells: 1}
    look: frost
  blood_pact: {on: self, effect: empowered, cost: {health: 30}, cooldown: 30, look: {shape: gem, colour: crimson}}

effects:
  braced: {duration: 8, absorbs: 80, immune: knockback}
  dazed: {duration: 1.5, stun: true}
  chilled: {duration: 2, speed: 0.6}
  empowered: {duration: 12, power: 1.4}

scenarios:
  a class has its own health and abilities, and gains more with a level:
    map: &field {size: [60, 30]}
    actors:
      wat: {player: true, at: [5, 5]}
      cecily: {player: true, class: cleric, at: [7, 5]}
    steps:
      - expect: wat.health == 200 and cecily.health == 160 and cecily.mana == 140
      - expect: cecily.has_ability(mend) and not cecily.has_ability(cleanse) and not wat.has_ability(mend)
      - do: cecily.xp = 100
      - {expect: cecily.has_ability(cleanse), within: 1}

  a taught ability is refused until its requirement is met, and is then channelled:
    map: *field
    actors:
      wat: {player: true, at: [10, 10], items: {iron_sword: 1}}
      tusker: {mob: boar, at: [12, 10], speed: 0, health: 500, abilities: []}
    steps:
      - do: learn(whirlwind, wat)
      - {as: wat, do: cast(whirlwind)}
      - expect: wat.refused(unmet_requirement) and not wat.casting
      - {as: wat, do: equip(iron_sword); cast(whirlwind)}
      - {expect: wat.casting and tusker.health == 500 - 2 * 20, within: 1.2}
      - {expect: not wat.casting and tusker.health == 500 - 4 * 20, within: 1.2}

  a challenge pulls an enemy in, and a rush closes on one:
    map: *field
    actors:
      wat: {player: true, at: [10, 10]}
      near: {mob: hen, at: [18, 10], health: 500, speed: 0.1}
      far: {mob: hen, at: [10, 22], health: 500, speed: 0.1}
    steps:
      - do: wat.level = 2
      - {as: wat, do: "cast(challenge, near)"}
      - {expect: near.x < 11, within: 0.6}
      - {as: wat, do: "cast(rush, far)"}
      - {expect: wat.distance(far) < 1 and far.stunned, within: 0.8}

  a cleric's spells share a cooldown:
    map: *field
    actors: {cecily: {player: true, class: cleric, at: [10, 10]}}
    steps:
      - do: cecily.level = 2
      - {as: cecily, do: cast(cleanse)}
      - {expect: not cecily.ready(sanctuary) and cecily.ready(smite), throughout: 0.8}
      - {expect: cecily.ready(sanctuary), within: 0.3}

  a blood pact costs health, but never the last of it:
    map: *field
    actors:
      maud: {player: true, class: mage, at: [10, 10], regen: 0}
      spent: {player: true, class: mage, at: [12, 10], regen: 0, health: 30}
    steps:
      - do: maud.level = 2; spent.level = 2
      - {as: [maud, spent], do: cast(blood_pact)}
      - expect: maud.health == 110 and maud.has_effect(empowered)
      - expect: spent.health == 30 and spent.refused(cannot_pay)

  a blizzard stays on the ground, and hits whoever walks in:
    map: *field
    actors:
      maud: {player: true, class: mage, at: [10, 10]}
      bird: {mob: hen, at: [40, 25], health: 500, speed: 0}
    steps:
      - do: maud.level = 2
      - {as: maud, do: "cast(blizzard, point(20, 10))"}
      - wait: 2.5
      - do: teleport(bird, 21, 10)
      - {expect: bird.health == 492 and bird.has_effect(chilled), within: 1}
      - wait: 5
      - expect: bird.health == 484

  an ice lance hits a runner where a lagging player saw it:
    map: *field
    actors:
      lagging: {player: true, class: mage, at: [20, 5], lag: 0.25}
      prompt: {player: true, class: mage, at: [20, 25]}
      runner: {mob: rabbit, at: [12, 15], health: 500, sight: 0, brain: null}
    steps:
      - do: lagging.level = 2; prompt.level = 2
      - {as: runner, do: "move_to(50, 15)"}
      - {expect: runner.x > 21.5, within: 2}
      - {as: [lagging, prompt], do: "cast(ice_lance, point(20, 15))"}
      - {expect: runner.health == 470 and lagging.in_combat and not prompt.in_combat, within: 0.1}
