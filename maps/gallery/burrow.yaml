# Agent sizes. The hole in the burrow's wall is 1 wide. The vole and players fit; the ogre does not.
# The stoat is slim but long, and a body counts as the circle that it sweeps as it turns.

mobs:
  vole: {health: 40, radius: 0.2, speed: 6, faction: voles, enemies: [ogres], brain: vole, look: {shape: rat, colour: peru}}
  ogre:
    health: 600
    radius: 1.1
    speed: 3
    sight: 8
    faction: ogres
    enemies: [voles]
    abilities: [club]
    leash: 14
    brain: ogre
  stoat: {shape: [[-0.7, 0], [0, -0.15], [0.7, 0], [0, 0.15]], speed: 6, look: {shape: rat, colour: wheat}}

abilities:
  club: {range: 1, damage: 25, cooldown: 2}

brains:
  vole:
    rules:
      - when: exists(nearest_enemy) and y > 5
        do: move_to(160, 3); wait(6)
      - when: idle
        do: wander(3); wait(2)
  ogre:
    rules:
      - event: [enemy_spotted, attacked]
        do: attack(target)
      - when: idle
        do: wander(4); wait(3)

scenes:
  burrow:
    spawns:
      - {mob: vole, at: [163, 13], respawn: 10}
      - {mob: ogre, at: [172, 18], respawn: 30}

scenarios:
  a gap admits the vole, and not the ogre or the stoat:
    map: &hole
      size: [30, 20]
      obstacles: [{rect: [0, 8, 14, 1]}, {rect: [15, 8, 15, 1]}]
    actors:
      small: {mob: vole, at: [10, 15], enemies: []}
      large: {mob: ogre, at: [20, 15], enemies: []}
      long: {mob: stoat, at: [15, 15]}
    steps:
      - {as: [small, large, long], do: "move_to(14.5, 3); wait(10)"}
      - {expect: small.y == 3, within: 3}
      - {expect: large.y > 9 and long.y > 9, throughout: 5}

  the vole bolts through the hole, and the ogre gives up:
    actors:
      small: {find: vole}
      large: {find: ogre}
    steps:
      - do: teleport(small, 165.5, 13); teleport(large, 170, 16)
      - {expect: large.in_combat, within: 1}
      - {expect: small.y < 8, within: 3}
      - {expect: large.y > 9 and small.health == 40, throughout: 5}
      - {expect: not large.in_combat, within: 15}
