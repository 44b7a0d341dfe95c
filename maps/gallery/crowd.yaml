# Local avoidance. Two groups of pilgrims swap places through one doorway, stepping round each other
# and waiting their turn. The verger visits the chapel's corners in random order.

mobs:
  pilgrim: {speed: 3, gives_way: true, faction: pilgrims, brain: pilgrim, look: {shape: person, colour: tan}}
  friar: {extends: pilgrim, params: {first: porch, then: altar}, look: {shape: elder, colour: saddlebrown}}
  verger: {speed: 3, gives_way: true, faction: pilgrims, brain: verger, look: {shape: elder, colour: navy}}

brains:
  pilgrim:
    params: {first: altar, then: porch}
    rules:
      - do: approach(first); wait(3); approach(then); wait(3)
  verger:
    rules: [{do: patrol()}]

scenes:
  chapel:
    regions:
      altar: {circle: [270.5, 5, 4]}
      porch: {circle: [270.5, 21, 4]}
    routes:
      candles:
        order: random
        points:
          - {at: [263, 3], do: cue(candle), pause: 1}
          - {at: [278, 3], do: cue(candle), pause: 1}
          - [278, 11]
          - [263, 11]
    spawns:
      - {mob: pilgrim, at: [270.5, 21], count: 6, spread: 4, respawn: 20}
      - {mob: friar, at: [270.5, 5], count: 4, spread: 4, respawn: 20}
      - {mob: verger, at: [263, 11], route: candles, respawn: 20}

scenarios:
  pilgrims file through a narrow doorway, and nobody walks through another:
    map: {size: [20, 24], obstacles: [{rect: [0, 12, 9.2, 1]}, {rect: [10.8, 12, 9.2, 1]}]}
    regions: {altar: {circle: [10, 4, 3]}, porch: {circle: [10, 20, 3]}}
    actors:                         # each pair would reach the doorway at the same time
      a: {mob: pilgrim, at: [6, 18]}
      b: {mob: pilgrim, at: [14, 18]}
      c: {mob: pilgrim, at: [8, 19]}
      d: {mob: pilgrim, at: [12, 19]}
      e: {mob: pilgrim, at: [10, 20]}
    steps:
      - {expect: "not any(mobs, it.distance(it.nearest_ally) < 0.6)", throughout: 7}
      - {expect: "count(mobs, within=altar) == 5", within: 2}

  two bands change places through one doorway:
    steps:
      - {expect: "count(mobs, it.kind == pilgrim and it.y < 13) == 6", within: 10}
      - {expect: "count(mobs, it.kind == friar and it.y > 14) == 4", within: 3}

  a player who stands in the doorway does not block it:
    actors:
      hero: {player: true, at: [270.5, 13.5]}
    steps:
      - {expect: "count(mobs, it.kind == pilgrim and it.y < 13) == 6", within: 20}

  the verger crosses the floor, as a round of the corners never would:
    map: {size: [12, 12]}
    routes: {corners: {order: random, points: [[2, 2], [10, 2], [10, 10], [2, 10]]}}
    actors:
      keeper: {mob: verger, at: [2, 2], route: corners, speed: 8}
    steps:
      - {expect: "keeper.distance(point(6, 6)) < 1", within: 40}
      - {expect: "keeper.distance(point(6, 2)) < 1", within: 60}
