# Steering behaviours. Starlings flock over the cornfield: the corn attracts them, the scarecrow
# repels them, and they avoid the embers. They scatter from players and from the hawk.

mobs:
  starling:
    look: {shape: bird, colour: "#3d4260", trim: "#9fb4d9", size: 1.4}
    health: 5
    speed: 6
    radius: 0.2
    sight: 10
    faction: starlings
    enemies: [heroes, hawks]
    steering: {separation: 1.5, alignment: 2, cohesion: 1 + 2 * shaken, spacing: 0.7, neighbours: 10}
    brain: starling
  hawk:
    look: {shape: bird, colour: "#8a5a33", trim: "#f0dfc0", size: 1.5}
    health: 30
    speed: 8
    sight: 16
    faction: hawks
    enemies: [starlings]
    steering: {separation: 0, agility: 1.5}     # faster than a starling, but turns more widely
    brain: hawk
  scarecrow: {speed: 0, look: {shape: person, colour: "#a8863f", trim: "#e8d27a"}}

brains:
  starling:
    think_every: 0.25
    vars: {shaken: {default: 0, min: 0, regen: -0.2}}     # flocks more tightly after a fright
    rules:
      - when: distance(nearest_enemy) < 4
        do: shaken = 1; evade(nearest_enemy, 7)
      - do: flock(home, 11)

  hawk:
    states:
      perched:
        enter: arrive(home); wait(12); goto(soaring)
      soaring:
        enter: seek(field, 3); goto(stooping)
      stooping:
        rules:
          - when: state_time > 4 or not exists(nearest_enemy)
            do: goto(perched)
          - do: pursue(nearest_enemy); cue(screech); goto(perched)

scenes:
  cornfield:
    regions:
      field: {rect: [181, 0, 39, 27]}
    attractors:
      corn: {at: [191, 13], radius: 14, strength: 0.6, for: starling}
    repulsors:
      scarecrow: {at: [211, 15], radius: 10, strength: 5, for: starling}
    spawns:
      - {mob: starling, at: [198, 14], count: 16, spread: 3, respawn: 15}
      - {mob: hawk, at: [186, 23], respawn: 30}
      - {mob: scarecrow, at: [211, 15], respawn: 15}

scenarios:
  scattered starlings gather, and fly on together:
    map: &sky {size: [60, 60]}
    spawns: [{mob: starling, at: [30, 30], count: 7, spread: 7}]
    actors:
      one: {find: starling}
    steps:
      - {expect: "count(mobs, it.distance(one) < 5) == 7", within: 15}
      - {expect: "count(mobs, it.distance(one) < 6 and it.moving) == 7", throughout: 5}

  starlings scatter from a player, and gather again:
    map: *sky
    spawns: [{mob: starling, at: [30, 30], count: 7, spread: 1.5}]
    actors:
      one: {find: starling}
      hero: {player: true, at: [30, 30]}
    steps:
      - {expect: "count(mobs, it.shaken > 0) == 7", within: 0.5}
      - {expect: "not any(mobs, it.distance(hero) < 5)", within: 3}
      - expect: any(mobs, it.distance(one) > 7)
      - do: teleport(hero, 2, 2)
      - {expect: "count(mobs, it.distance(one) < 5) >= 6", within: 25}

  the flock favours the corn, shuns the scarecrow and never touches the embers:
    regions:
      corn_patch: {circle: [191, 13, 5]}
      bean_patch: {circle: [211, 15, 5]}
    vars: {in_corn: 0, in_beans: 0}
    triggers:
      census:
        when: any(mobs, within=field)
        do:
          - in_corn += count(mobs, it.kind == starling, within=corn_patch)
          - in_beans += count(mobs, it.kind == starling, within=bean_patch)
    steps:
      - {expect: "not any(mobs, it.on_terrain(embers))", throughout: 30}
      - expect: in_corn > 60 and in_corn > 5 * in_beans

  the hawk heads off its prey, and glides back to its perch:
    map: *sky
    regions: {field: {circle: [20, 30, 5]}}
    actors:
      raptor: {mob: hawk, at: [5, 30]}
      prey: {mob: starling, at: [28, 24], speed: 3}
    steps:
      - {as: prey, do: wait(30)}
      - {expect: raptor.state == soaring, within: 13}
      - {expect: raptor.state == stooping and raptor.x > 16, within: 3}
      - {as: prey, do: "move_to(28, 58)"}
      - {expect: raptor.y > prey.y and raptor.x < prey.x - 2, within: 2}     # it is leading the bird
      - {expect: raptor.cued(screech), within: 3}
      - {expect: raptor.distance(raptor.home) < 0.5 and not raptor.moving, within: 8}
