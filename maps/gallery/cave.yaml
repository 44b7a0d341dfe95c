# The pathfinding methods, on a painted map. One courier for each method runs between the cave's
# mouth and its pool. Their radii differ but fall into one size class, so they share one graph.

mobs:
  courier: {speed: 12, radius: 0.3, brain: courier, look: person}    # by `auto`
  hub_courier: {extends: courier, routing: hubs, radius: 0.35, look: {colour: crimson}}
  astar_courier: {extends: courier, routing: astar, radius: 0.45, look: {colour: gold}}
  dijkstra_courier: {extends: courier, routing: dijkstra, look: {colour: teal}}
  idastar_courier: {extends: courier, routing: idastar, look: {colour: orchid}}
  tiered_courier: {extends: courier, routing: tiered, look: {colour: coral}}
  navmesh_courier: {extends: courier, routing: navmesh, look: {colour: skyblue}}
  grid_courier: {extends: courier, routing: grid, look: {colour: olive}}
  octile_courier: {extends: courier, routing: octile, look: {colour: white}}
  waypoint_courier: {extends: courier, routing: waypoints, look: {colour: navy}}

brains:
  courier:
    rules:
      - do: approach(pool); wait(5); approach(mouth); wait(5)

zones:
  cave:
    map:
      file: cave.png
      scale: 0.5                    # two pixels to a unit
      simplify: 0.4
      look: {ground: dirt, obstacles: cliff}
      scenery: [{circle: [170, 110, 7], look: shallows}]
      waypoints:                    # in pixels, like everything under `map`
        - [[20, 20], [70, 20], [120, 20], [170, 20], [170, 65], [170, 110]]
        - {points: [[170, 110], [120, 110], [70, 110], [20, 110], [20, 65], [20, 20]], one_way: true}
    routing: {sizes: [0.5, 1.2], outline: hexagon}
    entry: [10, 10]
    regions:
      mouth: {circle: [10, 10, 2]}
      pool: {circle: [85, 55, 2]}
    spawns:
      - {mob: courier, at: [10, 10]}
      - {mob: hub_courier, at: [10, 10]}
      - {mob: astar_courier, at: [10, 10]}
      - {mob: dijkstra_courier, at: [10, 10]}
      - {mob: idastar_courier, at: [10, 10]}
      - {mob: tiered_courier, at: [10, 10]}
      - {mob: navmesh_courier, at: [10, 10]}
      - {mob: grid_courier, at: [10, 10]}
      - {mob: octile_courier, at: [10, 10]}
      - {mob: waypoint_courier, at: [10, 10]}

scenarios:
  the exact methods arrive together, and the others soon after:
    zone: cave
    actors:
      first: {find: courier}
      by_hubs: {find: hub_courier}
      by_astar: {find: astar_courier}
      by_dijkstra: {find: dijkstra_courier}
      by_idastar: {find: idastar_courier}
    steps:
      - {as: [first, by_hubs, by_astar, by_dijkstra, by_idastar], do: approach(pool); wait(5)}
      - {expect: first.inside(pool) and not first.moving, within: 10}
      - expect: not (by_hubs.moving or by_astar.moving or by_dijkstra.moving or by_idastar.moving)
      - {expect: "count(mobs, within=pool) == 10", within: 3}

  a courier keeps to the waypoints, and takes the one-way line only on the way back:
    zone: cave
    actors:
      runner: {find: waypoint_courier}
    steps:
      - {expect: runner.x > 84 and runner.y < 11, within: 8}
      - {expect: runner.inside(pool), within: 5}
      - {as: runner, do: "move_to(10, 32)"}
      - {expect: runner.x < 11 and runner.y > 54, within: 8}
