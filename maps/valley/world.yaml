# Artificial life. Grass regrows, deer eat it, and wolves eat the deer. Only grass respawns. Every
# later animal is born, inherits its parent's traits, and dies of hunger, age or wolves.
#
#     teem census valley --seeds 10 --plot valley.png
format: 1
name: Valley

player: {health: 200, speed: 6, faction: walkers, abilities: [staff]}

abilities:
  staff: {range: 2, damage: 10}
  bite: {range: 1, damage: 20, look: claw}

items:
  grass: {look: {shape: star, colour: "#2f8f2f"}}

mobs:
  deer:
    health: 20
    speed: 4
    radius: 0.4
    sight: 12
    faction: deer
    enemies: [wolves]
    needs: {hunger: 0.5 + speed * speed / 32}     # a faster animal must eat more
    traits: {speed: [2, 9], wariness: [0, 12]}
    lifespan: random(200, 320)
    max_population: 400
    brain: grazer
  wolf:
    health: 60
    speed: 6.5
    sight: 16
    faction: wolves
    enemies: [deer]
    abilities: [bite]
    needs: {hunger: 1}
    lifespan: random(400, 600)
    max_population: 60
    brain: hunter

brains:
  animal:
    vars: {season: 0}

  grazer:
    extends: animal
    vars: {wariness: 3}
    rules:
      - when: distance(nearest_enemy) < wariness
        do: flee(nearest_enemy, 8)
      - when: hunger < 30 and age > season + 40
        do: season = age; breed(); hunger += 30
      - when: hunger > 15 and exists(nearest_item(grass))
        do: pick_up(nearest_item(grass)); exchange(destroy(grass)); hunger -= 25; heal(5)
      - when: idle
        do: wander(14, self); wait(1)

  hunter:
    extends: animal
    rules:
      - event: kill(deer)
        do: hunger -= 45; heal(30); forget(); wait(8)
      - when: age > season + 90 and count(enemies) >= 6 * (1 + count(allies))
        do: season = age; breed(); hunger += 20
      - when: age > season + 90          # too little prey per wolf, so no cub this season
        do: season = age
      - when: state == hunting and state_time > 6
        do: goto(panting)
    states:
      roaming:
        rules:
          - when: hunger > 35 and exists(nearest_enemy)
            do: goto(hunting)
          - when: idle
            do: wander(25, self); wait(1)
      hunting:
        enter: attack(nearest_enemy); goto(roaming)
      panting:
        enter: forget(); wait(8); goto(roaming)

zones:
  valley:
    entry: [80, 60]
    max_summons: 460
    map:
      size: [160, 120]
      obstacles:
        - {circle: [45, 40, 9], look: water}
        - {circle: [115, 85, 7], look: water}
        - {rect: [95, 25, 22, 4], look: rock}
        - {rect: [30, 85, 4, 18], look: rock}
    spawns:
      - {item: grass, at: anywhere, count: 300, respawn: 45}
      - {mob: deer, at: anywhere, count: 80}
      - {mob: wolf, at: anywhere, count: 8}

scenarios:
  a well-fed deer has young, which are not quite like it:
    map: {size: [30, 30]}
    spawns: [{item: grass, at: anywhere, count: 20, respawn: 5}]
    actors:
      doe: {mob: deer, at: [15, 15]}
    steps:
      - {expect: population(deer) == 2, within: 45}
      - expect: any(mobs, it.generation == 1 and it.speed != 4 and abs(it.speed - 4) < 1.5)

  with no grass, a deer starves:
    map: {size: [30, 30]}
    actors:
      doe: {mob: deer, at: [15, 15], needs: {hunger: 10}}
    steps:
      - {expect: doe.hunger == 100 and doe.health < 20, within: 11}
      - {expect: not doe.alive, within: 10}

  a deer dies of old age:
    map: {size: [30, 30]}
    actors:
      doe: {mob: deer, at: [15, 15], lifespan: 5}
    steps:
      - {expect: doe.health == 20, throughout: 4.5}
      - {expect: not doe.alive, within: 2}

  the herd stops at its cap:
    map: {size: [30, 30]}
    actors:
      doe: {mob: deer, at: [15, 15], max_population: 5}
    steps:
      - {as: doe, do: breed(count=20)}
      - {as: doe, do: breed()}
      - expect: population(deer) == 5 and doe.refused(no_room)

  wolves take deer, and deer are born:
    steps:
      - {expect: "kills(deer) > 0 and any(mobs, it.generation > 0)", within: 60}
