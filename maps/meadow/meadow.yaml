size: [160, 110]
look: {ground: grass, obstacles: {shape: tree, colour: "#2f7040"}}
obstacles:
  # The village: a palisade with gates to the east and south, five houses and a well.
  - {rect: [5, 5, 31, 1], look: palisade}
  - {rect: [5, 5, 1, 29], look: palisade}
  - {rect: [35, 5, 1, 13], look: palisade}
  - {rect: [35, 23, 1, 11], look: palisade}
  - {rect: [5, 33, 12, 1], look: palisade}
  - {rect: [21, 33, 15, 1], look: palisade}
  - {rect: [9, 8, 6, 5], look: house}
  - {rect: [21, 8, 9, 5], look: {shape: house, colour: "#5f7fa6"}}
  - {rect: [8, 17, 5, 6], look: {shape: house, colour: "#d1a94f"}}
  - polygon: [[8, 26], [15, 26], [15, 31], [12, 31], [12, 29], [8, 29]]
    look: house
  - {rect: [28, 26, 5, 5], look: {shape: house, colour: "#d1a94f"}}
  - {circle: [25, 16.5, 1], look: well}

  # The river, in three sections: the bridge is at y = 30, and the ford at y = 78.
  - polygon: [[70, -1], [77, -1], [80, 8], [79, 18], [82, 28], [76, 28], [73, 19], [73, 9]]
    look: water
  - polygon: [[76, 32], [82, 32], [86, 42], [86, 54], [82, 64], [83, 74], [80, 76], [76, 73],
              [75, 63], [79, 53], [79, 43]]
    look: water
  - {circle: [80, 78.5, 0.6], look: rock}    # a stone in the ford
  - polygon: [[77, 83], [81, 81], [85, 84], [90, 94], [91, 103], [96, 111], [86, 111], [83, 104],
              [82, 95]]
    look: water

  # The pasture: a pond with a spit of land, a broken field wall, and oaks.
  - polygon: [[46, 64], [53, 60], [62, 62], [66, 69], [63, 77], [57, 79], [58, 72], [56, 68],
              [53, 71], [52, 79], [46, 76], [43, 70]]
    look: water
  - polygon: [[46, 10], [62, 8], [62.1, 9], [46.1, 11]]
    look: wall
  - {rect: [46, 32, 9, 1], look: wall}
  - {rect: [58, 32, 8, 1], look: wall}
  - {circle: [44, 46, 1.8], look: tree}
  - {circle: [62, 43, 2.2], look: &autumn {shape: tree, colour: "#c98a2e", trim: "#f2cf5a"}}
  - {circle: [28, 48, 2], look: tree}
  - {circle: [14, 52, 1.5], look: tree}
  - {circle: [66, 98, 2], look: tree}
  - {circle: [47, 99, 1.6], look: *autumn}

  # The hedge maze. Its way in is at the top.
  - {rect: [6, 66, 11, 1], look: hedge}
  - {rect: [19, 66, 14, 1], look: hedge}
  - {rect: [6, 66, 1, 27], look: hedge}
  - {rect: [32, 66, 1, 27], look: hedge}
  - {rect: [6, 92, 27, 1], look: hedge}
  - {rect: [9, 69, 21, 1], look: hedge}
  - {rect: [9, 69, 1, 21], look: hedge}
  - {rect: [29, 69, 1, 21], look: hedge}
  - {rect: [9, 89, 14, 1], look: hedge}
  - {rect: [25, 89, 5, 1], look: hedge}
  - {rect: [7, 80, 2, 1], look: hedge}
  - {rect: [12, 72, 15, 1], look: hedge}
  - {rect: [12, 72, 1, 4], look: hedge}
  - {rect: [12, 78, 1, 9], look: hedge}
  - {rect: [26, 72, 1, 15], look: hedge}
  - {rect: [12, 86, 15, 1], look: hedge}
  - {rect: [20, 87, 1, 2], look: hedge}

  # The wood.
  - {circle: [92, 10, 1.6], look: pine}
  - {circle: [98, 17, 2], look: tree}
  - {circle: [91, 21, 1.3], look: tree}
  - {circle: [105, 8, 1.8], look: pine}
  - {circle: [108, 20, 1.5], look: *autumn}
  - {circle: [114, 13, 2.1], look: pine}
  - {circle: [99, 27, 1.4], look: tree}
  - {circle: [113, 28, 1.7], look: pine}
  - {circle: [94, 37, 1.8], look: tree}
  - {circle: [106, 37, 2], look: tree}
  - {circle: [117, 40, 1.5], look: pine}
  - {circle: [98, 50, 2.2], look: tree}
  - {circle: [110, 49, 1.4], look: *autumn}
  - {circle: [123, 50, 1.9], look: pine}
  - {circle: [92, 62, 1.6], look: tree}

  # The wolves' ravine, which opens to the south-west.
  - polygon: [[124, -1], [161, -1], [161, 42], [150, 44], [138, 40], [135, 34], [141, 30], [150, 29],
              [156, 22], [156, 10], [149, 5], [140, 7], [135, 14], [136, 23], [130, 29], [125, 24],
              [127, 12]]
    look: cliff
  - polygon: [[143, 20], [146, 22], [144, 25], [141, 23]]
    look: rock

  # The ruined keep: round towers, a gate to the north, and a narrow postern to the east.
  - {circle: [111, 71, 2.5], look: tower}
  - {circle: [129, 71, 2.5], look: tower}
  - {circle: [111, 89, 2.5], look: tower}
  - {circle: [129, 89, 2.5], look: tower}
  - {rect: [111, 70, 7, 1.5], look: wall}
  - {rect: [120.2, 70, 8.8, 1.5], look: wall}
  - {rect: [110, 71, 1.5, 18], look: wall}
  - {rect: [128.5, 71, 1.5, 9], look: wall}
  - {rect: [128.5, 81.4, 1.5, 7.6], look: wall}
  - {rect: [111, 88.5, 18, 1.5], look: wall}
  - polygon: [[114, 83], [117, 82], [118, 85], [115, 86]]
    look: rock

  # The bear's cave.
  - polygon: [[161, 82], [150, 84], [143, 91], [146, 95], [152, 93], [157, 97], [156, 105],
              [148, 106], [143, 102], [139, 105], [138, 111], [161, 111]]

    look: {shape: cliff, colour: "#77736f"}

# Scenery is decoration, and blocks nothing.
scenery:
  # The floors of the wood and the cave.
  - polygon: [[88, 0], [126, 0], [128, 34], [128, 52], [114, 57], [98, 57], [90, 48], [89, 28]]
    look: ferns
  - polygon: [[141, 95], [147, 90], [159, 92], [159, 108], [146, 108], [140, 101]]
    look: {shape: dirt, colour: "#7d6f5c"}
  - {ellipse: [24, 28.5, 3, 2.4], look: {shape: sand, colour: "#cdb86e"}}    # the hens' yard

  # The roads.
  - {line: [[20, 20], [36, 20.5], [50, 23], [66, 30], [76, 30]], width: 3, look: road}
  - line: [[82, 30], [92, 30], [102, 33], [103, 46], [112, 58], [119, 63], [119, 71]]
    width: 2.6
    look: road
  - {line: [[19, 20], [19, 36], [22, 48], [18, 58], [18, 66]], width: 2.6, look: road}
  - {line: [[21, 45], [34, 55], [38, 74], [48, 86], [66, 83], [76, 79]], width: 1.8, look: road}
  - {line: [[82, 78.5], [96, 74], [104, 62], [112, 58]], width: 1.8, look: road}
  - {line: [[100, 34], [112, 34], [122, 35], [133, 32]], width: 1.4, look: road}
  - {line: [[12, 13], [13, 15.5], [19, 17]], width: 1.4, look: road}
  - {line: [[13, 20], [19, 20]], width: 1.4, look: road}
  - polygon: [[133, 4], [158, 3], [158, 31], [140, 33], [135, 35], [131, 33.5], [129, 28], [131, 22]]
    look: dirt                                      # the ravine
  - {rect: [74.5, 28, 9, 4], look: bridge}
  - {polygon: [[76, 73], [83, 74], [83.6, 79], [85, 84], [77, 83.5], [76, 78]], look: shallows}

  # The village.
  - {ellipse: [23.5, 18, 7, 4.4], look: cobbles}
  - {rect: [21.4, 22, 3.2, 2.2], look: carpet}      # the shopkeeper's
  - {circle: [28, 17, 0.8], look: fire}
  - {rect: [31, 7, 3.4, 8], look: crops}
  - {rect: [7, 37.5, 9, 7], look: crops}
  - {rect: [24, 38, 12, 5], look: {shape: crops, colour: "#6fb548"}}
  - {rect: [15.6, 7, 4.8, 4], look: flowers}
  - {rect: [6.5, 23.5, 7, 2], look: &bluebells {shape: flowers, colour: "#8f9bf5"}}
  - {rect: [6.5, 29.5, 5, 3], look: flowers}

  # The pasture and the maze.
  - {ellipse: [46, 15, 6, 3], look: &poppies {shape: flowers, colour: "#ec4f3d"}}
  - {ellipse: [63, 18, 6, 5], look: &buttercups {shape: flowers, colour: "#ffd84a"}}
  - {ellipse: [43, 29, 4, 3], look: *buttercups}
  - {ellipse: [53, 41, 6, 4], look: flowers}
  - {ellipse: [68, 52, 5, 6], look: *poppies}
  - {ellipse: [10, 59, 6, 3], look: *bluebells}
  - {ellipse: [39, 93, 4, 7], look: *buttercups}
  - {line: [[42, 72], [44, 63], [53, 58.6]], width: 2.4, look: reeds}
  - {line: [[67, 68], [65, 77], [59, 80]], width: 2.4, look: reeds}
  - {line: [[71.5, 8], [71.5, 19], [73.5, 25]], width: 2, look: reeds}
  - {line: [[77.5, 42], [77.5, 53], [74, 62]], width: 2, look: reeds}
  - {ellipse: [56, 93, 5, 3], look: swamp}          # the boars' wallow
  - {rect: [13, 73, 13, 13], look: flowers}
  - {circle: [19.5, 79.5, 3], look: cobbles}

  # The wood, the keep and the dens.
  - {ellipse: [102, 13, 5, 3], look: *bluebells}
  - {ellipse: [116, 46, 5, 3], look: *bluebells}
  - {circle: [96, 22, 2.5], look: mushrooms}
  - {circle: [110, 41, 2.5], look: mushrooms}
  - {circle: [95, 46, 2], look: mushrooms}
  - {rect: [111, 70, 18.5, 19], look: flagstones}
  - {circle: [116, 84, 3.5], look: rubble}
  - {circle: [131.5, 81, 2.5], look: rubble}
  - {circle: [122.5, 77, 0.8], look: fire}
  - {circle: [147, 14, 6], look: bones}
  - {circle: [151, 100, 4.5], look: bones}
