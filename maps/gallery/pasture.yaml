# Influence maps. Where a deer dies, fear rises, spreads and fades. The herd's paths avoid the fear,
# a deer that finds itself in it moves away, and the crow is attracted to it.

influence:
  fear: {spread: 2, half_life: 15}

mobs:
  deer: {health: 30, speed: 6, faction: deer, avoids: {fear: 1}, brain: deer}
  crow: {health: 10, radius: 0.2, speed: 5, brain: crow}

brains:
  deer:
    rules:
      - event: death
        do: mark(fear, 16)
      - when: influence(fear) > 2
        do: approach(lowest(fear, 10))
      - when: idle
        do: wander(9); wait(random(2, 5))
  crow:
    rules:
      - when: idle and exists(highest(fear, 12))
        do: approach(highest(fear, 12)); wait(3)
      - when: idle
        do: wander(8); wait(3)

scenes:
  pasture:
    spawns:
      - {mob: deer, at: [165, 59], count: 4, spread: 8, respawn: 20}
      - {mob: crow, at: [165, 59], respawn: 20}

scenarios:
  fear spreads from where a deer died, stops at a wall, and fades:
    map: {size: [40, 40], obstacles: [{rect: [24, 0, 2, 40]}]}
    actors:
      victim: {mob: deer, at: [21, 21], speed: 0}
    steps:
      - do: hurt(100, victim)
      - {expect: "influence(fear, point(15, 21)) > 1.5", within: 1.5}
      - expect: "influence(fear, point(21, 21)) > 14 and influence(fear, point(27, 21)) == 0"
      - wait: 15
      - expect: "7 < influence(fear, point(21, 21)) < 8"

  a deer goes round the place where another died, and the crow goes to it:
    map: {size: [60, 40]}
    actors:
      victim: {mob: deer, at: [31, 21], speed: 0}
      doe: {mob: deer, at: [5, 21]}
      bird: {mob: crow, at: [31, 29]}
    steps:
      - {as: doe, do: wait(10)}
      - do: hurt(100, victim)
      - wait: 3
      - {as: doe, do: "move_to(57, 21); wait(20)"}
      - {expect: "doe.distance(point(31, 21)) > 7", throughout: 13}
      - expect: "doe.x == 57 and bird.distance(point(31, 21)) < 1"

  a deer that stands near a death moves off:
    map: {size: [60, 40]}
    actors:
      victim: {mob: deer, at: [31, 21], speed: 0}
      doe: {mob: deer, at: [33, 21]}
    steps:
      - do: hurt(100, victim)
      - {expect: "doe.distance(point(31, 21)) > 6", within: 4}
