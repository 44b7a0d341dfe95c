# Minimax. The duellist's brain only scores positions. When to parry, interrupt a cast or back away
# all comes from a search over its own abilities and its enemy's.

abilities:
  rapier: {range: 3, damage: "random(6, 14)", look: sword}
  flourish: {range: 3, damage: 45, cast_time: 1.5, cooldown: 6, look: star}
  pommel: {range: 3, interrupts: true, cooldown: 7, look: claw}
  parry: {on: self, effect: parrying, cooldown: 6, look: shield}

effects:
  parrying: {duration: 1, armour: 0.9}

mobs:
  duellist:
    look: {shape: person, colour: crimson}
    health: 150
    regen: 10
    speed: 7
    sight: 10
    leash: 18
    faction: duellists
    enemies: [heroes]
    abilities: [rapier, flourish, pommel, parry]
    params: {foresight: deep}
    brain: duellist
  hothead: {extends: duellist, params: {foresight: shallow}, look: {colour: orange}}
  stranger: {extends: duellist, params: {foresight: wary}, look: {colour: black}}
  brawler: {extends: duellist, brain: brawler, params: {}, look: {colour: grey}}

brains:
  duellist:
    params: {foresight: deep}
    searches:
      shallow: {score: health - it.health, depth: 1}
      deep: {score: health - it.health, depth: 6, round: 0.5, deeper: 4}
      wary:                         # it cannot see its enemy's cooldowns
        {score: health - it.health, depth: 6, round: 0.5, deeper: 4, guesses: 3, budget: 5000}
    rules:
      - when: exists(target)
        do: outwit(foresight)
      - event: enemy_spotted
        do: hate(source); say("En garde!")

  brawler:                          # a greedy baseline: uses whichever ability is ready
    rules:
      - when: exists(target) and ready(parry)
        do: cast(parry)
      - when: exists(nearest_enemy)
        do: attack(nearest_enemy)

scenes:
  salle:
    zone: academy
    spawns:
      - {mob: duellist, at: [22, 16], respawn: 10}
      - {mob: stranger, at: [4, 4], respawn: 10}

scenarios:
  one who looks one step ahead strikes, and the reply kills it:
    map: &floor {size: [60, 30]}
    actors:
      fencer: {mob: hothead, at: [30, 15], health: 12, abilities: [rapier]}
      hero: {player: true, at: [33.8, 15], abilities: [sword]}
    steps:
      - {as: hero, do: attack(fencer)}
      - {expect: hero.health < 300 and not fencer.alive, within: 2}

  one who searches deeper retreats:
    map: *floor
    actors:
      fencer: {mob: duellist, at: [30, 15], health: 12, abilities: [rapier]}
      hero: {player: true, at: [33.8, 15], abilities: [sword]}
    steps:
      - {as: hero, do: attack(fencer)}
      - {expect: fencer.alive, throughout: 2}
      - expect: fencer.x < 24

  the duellist breaks a cast, and saves its parry for one that it cannot break:
    map: *floor
    actors:
      fencer: {mob: duellist, at: [30, 15], abilities: [rapier, pommel, parry], speed: 0}
      hero: {player: true, at: [32, 15], abilities: [flourish, firebolt]}
    steps:
      - wait: 1
      - {as: hero, do: "cast(flourish, fencer)"}
      - {expect: not fencer.ready(pommel) and not hero.casting, within: 1.5}
      - {as: hero, do: "cast(firebolt, fencer)"}
      - {expect: fencer.health > 140, throughout: 2}
      - expect: not hero.ready(firebolt)
