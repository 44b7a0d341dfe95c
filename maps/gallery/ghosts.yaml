# Four ghosts with one brain. A parameter sets how each chases, and one ghost extends the brain.
# When a player takes a pill, a trigger signals them all.

abilities:
  chill_touch: {damage: 10, type: frost}

items:
  pill: {heals: 10, on_pickup: eat, look: gem}

mobs:
  red_ghost:                        # straight at you
    look: {shape: ghost, colour: tomato}
    health: 40
    speed: 4
    faction: ghosts
    abilities: [chill_touch]
    brain: ghost
  pink_ghost:                       # to where you are going
    look: {colour: pink}
    extends: red_ghost
    params: {chase: "approach(prey.ahead(8), seconds=1)"}      # then it aims again
  blue_ghost:                       # between you and the door
    look: {colour: skyblue}
    extends: red_ghost
    params: {chase: "approach(point((prey.x + 45) / 2, (prey.y + 25) / 2), seconds=1)"}
  orange_ghost:                     # at you, until its nerve fails
    look: {colour: orange}
    extends: red_ghost
    brain: shy_ghost

brains:
  ghost:
    params:
      prey: zone.weakest(players, within=maze)      # a zone query, which ignores line of sight
      chase: approach(prey)
    rules:
      - event: signal(pill)         # a second pill re-enters the state, which restarts the timer
        do: goto(frightened)
    states:
      haunting:
        enter: approach(home)
        rules:
          - when: exists(prey)
            interrupt: true
            do: goto(hunting)
      hunting:
        rules:
          - when: not exists(prey)
            do: goto(haunting)
          - while: distance(prey) < 3
            do: attack(prey)
          - do: chase
      frightened:
        enter: start_timer(courage, 8); cue(turn_pale)
        exit: cue(turn_bright)
        rules:
          - event: timer(courage)
            do: goto(previous)
          - when: exists(prey)
            do: flee(prey, 6)

  shy_ghost:
    extends: ghost
    states:
      hunting:
        rules:
          - when: distance(prey) < 6
            do: approach(home); wait(1)

scenes:
  maze:
    regions: {maze: {rect: [31, 0, 29, 30]}}
    spawns:
      - {mob: red_ghost, at: [42, 3], respawn: 15}
      - {mob: pink_ghost, at: [44, 3], respawn: 15}
      - {mob: blue_ghost, at: [46, 3], respawn: 15}
      - {mob: orange_ghost, at: [48, 3], respawn: 15}
      - {item: pill, at: [34, 23], respawn: 20}
      - {item: pill, at: [57, 23], respawn: 20}
    triggers:
      pill:
        event: taken(pill)
        do: signal(pill); cue(siren)

scenarios:
  the red ghost comes straight, and goes home when the maze is empty:
    actors:
      red: {find: red_ghost}
      hero: {player: true, at: [34, 13]}
    steps:
      - {expect: red.distance(hero) < 2 and hero.health < 300, within: 6}
      - do: teleport(hero, 45, 36)
      - {expect: red.state == haunting and red.distance(red.home) < 1, within: 7}

  the pink ghost heads for where its prey is going:
    map: &open {size: [60, 30]}
    regions: &all {maze: {rect: [0, 0, 60, 30]}}
    actors:
      red: {mob: red_ghost, at: [20, 5]}
      pink: {mob: pink_ghost, at: [20, 5]}
      hero: {player: true, at: [20, 25], speed: 1}
    steps:
      - {as: hero, do: "move_to(55, 25)"}
      - {expect: pink.x > hero.x + 5 and red.x < hero.x, within: 6}

  the blue ghost cuts off the way out:
    actors:
      blue: {find: blue_ghost}
      hero: {player: true, at: [33, 3], health: 1000}
    steps:
      - {expect: "blue.distance(point(39, 14)) < 0.5", within: 6}
      - {expect: "blue.distance(point(39, 14)) < 0.5", throughout: 3}

  the orange ghost loses its nerve:
    actors:
      orange: {find: orange_ghost}
      hero: {player: true, at: [45, 22], health: 1000}
    steps:
      - {expect: orange.distance(hero) < 6, within: 5}
      - {expect: orange.distance(hero) > 3, throughout: 2}
      - {expect: orange.distance(orange.home) < 1, within: 4}

  a pill scatters the ghosts, until their timers run out:
    actors:
      red: {find: red_ghost}
      hero: {player: true, at: [34, 22], health: 1000}
    steps:
      - {expect: red.distance(hero) < 4, within: 8}
      - {as: hero, do: pick_up(hero.nearest_item(pill))}
      - {expect: "count(mobs, it.state == frightened) == 4 and cued(siren)", within: 1}
      - {expect: "count(mobs, it.state == frightened) == 4", throughout: 7}
      - expect: not any(mobs, it.distance(hero) < 8, within=maze)
      - {expect: "count(mobs, it.state == hunting) == 4 and red.cued(turn_bright)", within: 1.5}

  a second pill renews the fright, and each ghost returns to what it was doing:
    map: *open
    regions: *all
    actors:
      red: {mob: red_ghost, at: [20, 5]}
    steps:
      - do: signal(pill)
      - wait: 5
      - do: signal(pill)
      - {expect: red.state == frightened, throughout: 7}
      - {expect: red.state == haunting, within: 2}
