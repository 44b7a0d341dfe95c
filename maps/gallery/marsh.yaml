# Terrain costs and a road network (`ways`). map.yaml has the swamp, which costs 4, and the road,
# which costs 0.5. The carter goes out by the road and comes back by the north bank.

mobs:
  carter: {speed: 4, brain: carter, look: person}
  frog: {health: 20, speed: 3, terrain: {swamp: 1}, brain: frog}    # swamp costs it nothing extra

brains:
  carter:
    rules:
      - when: idle and inside(farm)
        do: wait(2); travel(mill)
      - when: idle
        do: wait(2); travel(farm)
  frog:
    rules:
      - when: idle and on_terrain(swamp)
        do: wander(7); wait(3)
      - when: idle
        do: approach(home)

scenes:
  marsh:
    regions:
      farm: {circle: [124, 57, 2]}
      mill: {circle: [147, 57, 2]}
    ways:
      - {from: farm, to: mill, via: [[124, 67], [147, 67]]}
      - {from: mill, to: farm, via: [[143, 48], [127, 48]]}
    spawns:
      - {mob: carter, at: [124, 57], respawn: 20}
      - {mob: frog, at: [135, 57], count: 3, spread: 3, respawn: 20}

scenarios:
  a walker goes round the swamp, and a frog straight through it:
    actors:
      hero: {player: true, at: [124, 57]}
      hopper: {mob: frog, at: [124, 57], speed: 6}
    steps:
      - {as: [hero, hopper], do: "move_to(147, 57); wait(10)"}
      - {expect: not hero.on_terrain(swamp) and hopper.y == 57, throughout: 4}
      - expect: hopper.x == 147
      - {expect: hero.x == 147 and hero.y == 57, within: 1.5}

  the swamp slows a walker to a quarter, and the road doubles his speed:
    actors:
      wader: {player: true, at: [130, 57]}
      rider: {player: true, at: [123, 67]}
    steps:
      - {as: wader, do: "move_to(134, 57)"}
      - {as: rider, do: "move_to(148, 67)"}
      - wait: 1.95
      - expect: abs(wader.x - 133.075) < 0.01 and abs(rider.x - 147) < 0.01

  the carter goes out by one way, and comes back by another:
    actors:
      carrier: {find: carter}
    steps:
      - {expect: carrier.on_terrain(road) and carrier.x > 135, within: 8}
      - {expect: carrier.inside(mill), within: 5}
      - {expect: carrier.y < 49 and carrier.x < 135, within: 8}
      - {expect: carrier.inside(farm), within: 5}
