# yaml-language-server: $schema=world.schema.json
# `teem test` plays these in simulated time.
scenarios:
  a crab pinches a hero, and loses the fight:
    map: {size: [20, 20]}
    actors:
      nipper: {mob: crab, at: [10, 10]}
      hero: {player: true, at: [12, 10]}
    steps:
      - {expect: hero.health < 100, within: 3}
      - {as: hero, do: attack(nipper)}
      - {expect: kills(crab) == 1, within: 5}

  the pier is walkable, and its end chimes:
    zone: island
    actors:
      hero: {player: true, at: [17, 17]}
    steps:
      - {as: hero, do: "move_to(17, 28)"}
      - {expect: cued(chime), within: 5}
