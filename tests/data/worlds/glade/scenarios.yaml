# Scenarios are part of the format. The tests play these three.
scenarios:
  a wolf gives up a long chase:
    map: {size: [200, 20]}
    actors:
      grey: {mob: wolf, at: [10, 10]}
      hero: {player: true, at: [18, 10], speed: 8}    # any stat can be set, for mobs too
    steps:
      - expect: grey.state == "fight"
        within: 1
      - as: hero
        do: move_to(190, 10)
      - expect: grey.state == "roam" and distance(grey, grey.home) < 9
        within: 30

  a wolf does not see through a wall:
    map: {size: [20, 20], obstacles: [{rect: [9, 0, 2, 20]}]}
    actors:
      grey: {mob: wolf, at: [6, 10]}
      hero: {player: true, at: [13, 10]}
    steps:
      - expect: grey.state == "roam" and hero.health == 200
        throughout: 10

  a hurt wolf eats its melon:
    map: {size: [30, 30]}
    actors:
      grey: {mob: wolf, at: [10, 10]}
      hero: {player: true, at: [14, 10]}
    steps:
      - as: hero
        do: attack(grey)
      - expect: not grey.has(melon) and grey.health > 40
        within: 10
