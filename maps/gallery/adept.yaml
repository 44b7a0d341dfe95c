# Learning. The adept finds out by trial which spell hurts each of its two targets, and learns again
# when they swap their wards. What it has learnt survives its death.

abilities:
  spark: {range: 14, damage: 10, type: fire, cooldown: 0.2, look: flame}
  sleet: {range: 14, damage: 10, type: frost, cooldown: 0.2, look: frost}

effects:
  fire_ward: {duration: 3600, armour: {fire: 0.8}}
  frost_ward: {duration: 3600, armour: {frost: 0.8}}

mobs:
  adept:
    look: {shape: wizard, colour: indigo}
    speed: 0
    sight: 14
    faction: adepts
    enemies: [butts]
    abilities: [spark, sleet]
    brain: adept
  straw_butt:
    look: {shape: person, colour: khaki}
    health: 5000
    speed: 0
    faction: butts
    params: {ward: frost_ward}
    brain: butt
  clay_butt: {extends: straw_butt, params: {ward: fire_ward}, look: {colour: sienna}}

brains:
  adept:
    vars: {mark: nobody}
    rules:
      - when: not exists(mark)
        do: mark = anyone(enemies)
        continue: true
      - when: exists(mark)
        learn: {name: spells, opponent: mark}
        choose:
          - do: cast(spark, mark); wait(0.25); mark = nobody
          - do: cast(sleet, mark); wait(0.25); mark = nobody

  butt:
    params: {ward: fire_ward}
    vars: {sting: 0}                # running mean of the damage per hit that it takes
    rules:
      - event: spawn
        do: apply(ward)
      - event: attacked
        do: sting += (amount - sting) / 10
      - event: [interact, signal(swap)]
        when: has_effect(fire_ward)
        do: cure(fire_ward); apply(frost_ward); sting = 0
      - event: [interact, signal(swap)]
        do: cure(frost_ward); apply(fire_ward); sting = 0

scenes:
  butts:
    zone: academy
    spawns:
      - {mob: adept, at: [46, 52], respawn: 10}
      - {mob: straw_butt, at: [40, 62], respawn: 1}
      - {mob: clay_butt, at: [52, 62], respawn: 1}

scenarios:
  the adept learns what hurts each target, and again when they swap wards:
    map: {size: [30, 30]}
    actors:
      ada: {mob: adept, at: [15, 10]}
      straw: {mob: straw_butt, at: [10, 18]}
      clay: {mob: clay_butt, at: [20, 18]}
    steps:                          # a random choice of spell would average 6 damage
      - {expect: straw.sting > 8.5 and clay.sting > 8.5, within: 60}
      - do: signal(swap)
      - {expect: straw.sting < 5 and clay.sting < 5, throughout: 2}
      - {expect: straw.sting > 8.5 and clay.sting > 8.5, within: 90}
