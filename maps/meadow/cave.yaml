# The second zone: a passage under the river, from the pasture to the foot of the bear's hill.

zones:
  cave:
    map:
      size: [70, 48]
      look: {ground: dirt, obstacles: {shape: cliff, colour: "#5d5a58"}}
      obstacles:
        - polygon: [[16, -1], [24, -1], [25, 12], [21, 24], [15, 20], [18, 10]]
        - polygon: [[-1, 28], [10, 30], [14, 38], [24, 42], [26, 49], [-1, 49]]
        - polygon: [[44, 49], [42, 34], [46, 22], [52, 24], [50, 36], [54, 49]]
        - polygon: [[54, -1], [71, -1], [71, 16], [62, 12]]
        - {ellipse: [34, 20, 5, 8], look: water}
      scenery:
        - {circle: [30, 36, 4], look: mushrooms}
        - {circle: [44, 8, 4], look: mushrooms}
        - {circle: [60, 21, 4], look: bones}
    entry: [9, 8]
    arrival_spread: 2
    portals:
      - {at: [4, 4], radius: 1.5, to: meadow, arrive: [34, 52]}
      - {at: [66, 44], radius: 1.5, to: meadow, arrive: [131, 108.5]}
    spawns:
      - {mob: boar, at: [32, 36], count: 2, spread: 3, respawn: 45}
      - {mob: wolf, at: [60, 19], respawn: 45}
      - {item: melon, at: [44, 8], respawn: 60}
