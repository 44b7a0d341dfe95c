# A neural network. The veteran fights by rules, and `teach` records each decision. The pupil has no
# rules of its own, only weights trained on those decisions:
#
#     teem collect gallery tactics tactics.csv --only veteran --seeds 100
#     teem train gallery tactics tactics.csv

abilities:
  quarterstaff: {range: 1.5, damage: "random(8, 16)", cooldown: 0.5, look: spear}
  salve: {on: self, heals: 35, cast_time: 0.5, cooldown: 4, look: heart}
  tree_limb: {range: 1, damage: "random(5, 25)", look: bone}

mobs:
  veteran:
    look: {shape: guard, colour: steelblue}
    speed: 6
    sight: 20
    faction: students
    enemies: [trolls]
    abilities: [quarterstaff, salve]
    brain: veteran
  pupil: {extends: veteran, brain: pupil, look: {colour: skyblue}}
  troll:
    look: ogre
    health: 400
    speed: 3.5
    sight: 20
    faction: trolls
    enemies: [students]
    abilities: [tree_limb]
    brain: troll

brains:
  troll:
    rules: [{when: exists(nearest_enemy), do: attack(nearest_enemy)}]

  student:
    networks:
      tactics:
        senses:
          health: health_pct / 100
          gap: distance(nearest_enemy) / 10
          salve_ready: ready(salve)
          foe_health: nearest_enemy.health_pct / 100
        choices:
          strike: cast(quarterstaff, nearest_enemy); wait(0.5)
          back_off: flee(nearest_enemy, 4)
          mend: {when: ready(salve), do: cast(salve)}
          rest: wait(0.5)
        hidden: [12]
        weights: tactics.json

  veteran:
    extends: student
    params: {nerve: 55}
    rules:
      - when: idle and exists(nearest_enemy) and (health_pct > nerve or nearest_enemy.health_pct < 10)
        do: teach(tactics, strike)
      - when: idle and distance(nearest_enemy) < 5
        do: teach(tactics, back_off)
      - when: idle and exists(nearest_enemy) and ready(salve)
        do: teach(tactics, mend)
      - when: idle and exists(nearest_enemy)
        do: teach(tactics, rest)

  pupil:
    extends: student
    rules: [{when: exists(nearest_enemy), do: consult(tactics)}]

scenes:
  yard:
    zone: academy
    spawns:
      - {mob: pupil, at: [72, 57], respawn: 10}
      - {mob: troll, at: [82, 57], respawn: 10}

scenarios:
  the veteran wears a troll down:
    map: &sand {size: [60, 60]}
    actors:
      vera: {mob: veteran, at: [27, 30]}
      brute: {mob: troll, at: [33, 30]}
    steps:
      - {expect: vera.alive and not brute.alive, within: 90}

  the pupil does so too, by its network alone:
    map: *sand
    actors:
      pip: {mob: pupil, at: [27, 30]}
      brute: {mob: troll, at: [33, 30]}
    steps:
      - {expect: pip.health < 60, within: 15}
      - {expect: pip.health > 60, within: 10}
      - {expect: pip.alive and not brute.alive, within: 90}
