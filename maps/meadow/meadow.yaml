size: [160, 110]
obstacles:
  # The village: a palisade with gates to the east and south, five houses and a well.
  - rect: [5, 5, 31, 1]
  - rect: [5, 5, 1, 29]
  - rect: [35, 5, 1, 13]
  - rect: [35, 23, 1, 11]
  - rect: [5, 33, 12, 1]
  - rect: [21, 33, 15, 1]
  - rect: [9, 8, 6, 5]
  - rect: [21, 8, 9, 5]
  - rect: [8, 17, 5, 6]
  - polygon: [[8, 26], [15, 26], [15, 31], [12, 31], [12, 29], [8, 29]]
  - rect: [28, 26, 5, 5]
  - circle: [25, 16.5, 1]

  # The river, in three reaches: the bridge is at y = 30, and the ford at y = 78.
  - polygon: [[70, -1], [77, -1], [80, 8], [79, 18], [82, 28], [76, 28], [73, 19], [73, 9]]
  - polygon: [[76, 32], [82, 32], [86, 42], [86, 54], [82, 64], [83, 74], [80, 76], [76, 73],
              [75, 63], [79, 53], [79, 43]]
  - circle: [80, 78.5, 0.6]         # a stone in the ford
  - polygon: [[77, 83], [81, 81], [85, 84], [90, 94], [91, 103], [96, 111], [86, 111], [83, 104],
              [82, 95]]

  # The pasture: a pond with a spit of land, a broken field wall, and oaks.
  - polygon: [[46, 64], [53, 60], [62, 62], [66, 69], [63, 77], [57, 79], [58, 72], [56, 68],
              [53, 71], [52, 79], [46, 76], [43, 70]]
  - polygon: [[46, 10], [62, 8], [62.1, 9], [46.1, 11]]
  - rect: [46, 32, 9, 1]
  - rect: [58, 32, 8, 1]
  - circle: [44, 46, 1.8]
  - circle: [62, 43, 2.2]
  - circle: [28, 48, 2]
  - circle: [14, 52, 1.5]
  - circle: [66, 98, 2]
  - circle: [47, 99, 1.6]

  # The hedge maze. Its way in is at the top.
  - rect: [6, 66, 11, 1]
  - rect: [19, 66, 14, 1]
  - rect: [6, 66, 1, 27]
  - rect: [32, 66, 1, 27]
  - rect: [6, 92, 27, 1]
  - rect: [9, 69, 21, 1]
  - rect: [9, 69, 1, 21]
  - rect: [29, 69, 1, 21]
  - rect: [9, 89, 14, 1]
  - rect: [25, 89, 5, 1]
  - rect: [7, 80, 2, 1]
  - rect: [12, 72, 15, 1]
  - rect: [12, 72, 1, 4]
  - rect: [12, 78, 1, 9]
  - rect: [26, 72, 1, 15]
  - rect: [12, 86, 15, 1]
  - rect: [20, 87, 1, 2]

  # The wood.
  - circle: [92, 10, 1.6]
  - circle: [98, 17, 2]
  - circle: [91, 21, 1.3]
  - circle: [105, 8, 1.8]
  - circle: [108, 20, 1.5]
  - circle: [114, 13, 2.1]
  - circle: [99, 27, 1.4]
  - circle: [113, 28, 1.7]
  - circle: [94, 37, 1.8]
  - circle: [106, 37, 2]
  - circle: [117, 40, 1.5]
  - circle: [98, 50, 2.2]
  - circle: [110, 49, 1.4]
  - circle: [123, 50, 1.9]
  - circle: [92, 62, 1.6]

  # The wolves' ravine, which opens to the south-west.
  - polygon: [[124, -1], [161, -1], [161, 42], [150, 44], [138, 40], [135, 34], [141, 30], [150, 29],
              [156, 22], [156, 10], [149, 5], [140, 7], [135, 14], [136, 23], [130, 29], [125, 24],
              [127, 12]]
  - polygon: [[143, 20], [146, 22], [144, 25], [141, 23]]

  # The ruined keep: round towers, a gate to the north, and a narrow postern to the east.
  - circle: [111, 71, 2.5]
  - circle: [129, 71, 2.5]
  - circle: [111, 89, 2.5]
  - circle: [129, 89, 2.5]
  - rect: [111, 70, 7, 1.5]
  - rect: [120.2, 70, 8.8, 1.5]
  - rect: [110, 71, 1.5, 18]
  - rect: [128.5, 71, 1.5, 9]
  - rect: [128.5, 81.4, 1.5, 7.6]
  - rect: [111, 88.5, 18, 1.5]
  - polygon: [[114, 83], [117, 82], [118, 85], [115, 86]]

  # The bear's cave.
  - polygon: [[161, 82], [150, 84], [143, 91], [146, 95], [152, 93], [157, 97], [156, 105],
              [148, 106], [143, 102], [139, 105], [138, 111], [161, 111]]
