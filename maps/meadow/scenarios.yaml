# What each of the meadow's brains does: `teem test meadow`.
scenarios:
  the elder greets a visitor, and not one who keeps away:
    map: &field {size: [100, 40]}
    actors:
      sage: {mob: elder, at: [10, 20]}
      hero: {player: true, at: [25, 20]}
    steps:
      - {expect: not sage.said(), throughout: 2}
      - {as: hero, do: "move_to(13, 20)"}
      - {expect: sage.said("The gate is east"), within: 3}
      - {expect: sage.times_said() == 1, throughout: 12}

  a hen pecks about, and runs when it is struck:
    map: *field
    actors:
      bird: {mob: hen, at: [20, 20], health: 100}
      hero: {player: true, at: [21, 20]}
    steps:
      - {expect: bird.moving, within: 3}
      - {expect: bird.distance(bird.home) < 4.1, throughout: 10}
      - {as: hero, do: "cast(sword, bird)"}
      - {expect: bird.health < 100, within: 4}
      - {expect: bird.distance(hero) > 3.9, within: 2}

  a deer runs from a player:
    map: *field
    actors:
      doe: {mob: deer, at: [50, 20]}
      hero: {player: true, at: [47, 20]}
    steps:
      - {expect: doe.distance(hero) > 10, within: 3}

  a guard leaves his patrol to kill a wolf, and takes it up again:
    map: *field
    routes: {beat: [[10, 20], [40, 20]]}
    actors:
      watchman: {mob: guard, at: [10, 20], route: beat}
      grey: {mob: wolf, at: [32, 20], sight: 0, speed: 1}
    steps:
      - {expect: watchman.state == fight and watchman.said("To arms"), within: 5}
      - {expect: not grey.alive, within: 15}
      - {expect: watchman.state == walk and watchman.x > 39, within: 12}

  boars are peaceful until one of them is hurt:
    map: *field
    actors:
      sow: {mob: boar, at: [20, 20]}
      tusker: {mob: boar, at: [24, 20]}
      hero: {player: true, at: [21, 20]}
    steps:
      - {expect: sow.state == root and hero.health == 200, throughout: 1.5}
      - {as: hero, do: "cast(sword, sow)"}
      - {expect: sow.state == charge and tusker.target == hero, within: 1}
      - {expect: hero.health < 200, within: 2}

  a wolf calls its pack, and gives up far from home:
    map: *field
    actors:
      grey: {mob: wolf, at: [15, 20]}
      brown: {mob: wolf, at: [10, 20], sight: 0}
      hero: {player: true, at: [24, 20]}
    steps:
      - {expect: grey.state == fight and brown.target == hero, within: 1}
      - {as: hero, do: "move_to(95, 20)"}
      - {expect: grey.state == retreat and grey.x > 49, within: 10}
      - {expect: grey.state == roam and grey.x < 16, within: 10}

  a hurt wolf eats its melon, and with none left it flees:
    map: *field
    actors:
      grey: {mob: wolf, at: [50, 20]}
      hero: {player: true, at: [52, 20]}
    steps:
      - {expect: grey.state == fight, within: 1}
      - do: hurt(50, grey)
      - {expect: grey.health == 70 and not grey.has(melon), within: 2}
      - do: hurt(60, grey)
      - {expect: grey.distance(hero) > 8, within: 3}

  a bandit with no route loiters, and shoots a traveller from afar:
    map: *field
    actors:
      robber: {mob: bandit, at: [20, 20]}
      hero: {player: true, at: [60, 20]}
    steps:
      - {expect: robber.distance(robber.home) > 0.5, within: 15}
      - do: teleport(hero, robber.x + 10, robber.y)
      - {expect: robber.said("Your purse") and hero.health < 200, within: 2}
      - expect: robber.distance(hero) > 8

  the bear is slow to wake, and then attacks:
    map: *field
    actors:
      bruin: {mob: bear, at: [20, 20]}
      hero: {player: true, at: [26, 20]}
    steps:
      - {expect: bruin.state == doze, throughout: 3.5}
      - {expect: bruin.state == rage and bruin.said("Grrr"), within: 1.5}
      - {expect: hero.health < 200, within: 2}
