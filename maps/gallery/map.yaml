# Seventeen rooms, 30 deep, on the two sides of the hall, and the moor at its east end.
size: [330, 72]
look: {obstacles: {shape: wall, colour: slategrey}}
obstacles:
  # The walls between the rooms.
  - rect: [30, 0, 1, 31]
  - rect: [60, 0, 1, 31]
  - rect: [90, 0, 1, 31]
  - rect: [120, 0, 1, 31]
  - rect: [150, 0, 1, 31]
  - rect: [180, 0, 1, 31]
  - rect: [220, 0, 1, 31]
  - rect: [260, 0, 1, 31]
  - rect: [30, 41, 1, 31]
  - rect: [60, 41, 1, 31]
  - rect: [90, 41, 1, 31]
  - rect: [120, 41, 1, 31]
  - rect: [150, 41, 1, 31]
  - rect: [180, 41, 1, 31]
  - rect: [220, 41, 1, 31]
  - rect: [280, 0, 1, 34]
  - rect: [280, 38, 1, 34]

  # The hall's two walls, with a doorway for each room.
  - rect: [0, 30, 13, 1]
  - rect: [17, 30, 26, 1]
  - rect: [47, 30, 26, 1]
  - rect: [77, 30, 26, 1]
  - rect: [107, 30, 26, 1]
  - rect: [137, 30, 26, 1]
  - rect: [167, 30, 31, 1]
  - rect: [202, 30, 36, 1]
  - rect: [242, 30, 26, 1]
  - rect: [272, 30, 8, 1]
  - rect: [0, 41, 13, 1]
  - rect: [17, 41, 26, 1]
  - rect: [47, 41, 26, 1]
  - rect: [77, 41, 26, 1]
  - rect: [107, 41, 26, 1]
  - rect: [137, 41, 26, 1]
  - rect: [167, 41, 31, 1]
  - rect: [202, 41, 36, 1]
  - rect: [242, 41, 38, 1]

  # A screen inside each doorway, so that no exhibit sees into the hall.
  - rect: [7, 27, 16, 1]
  - rect: [37, 27, 16, 1]
  - rect: [67, 27, 16, 1]
  - rect: [97, 27, 16, 1]
  - rect: [127, 27, 16, 1]
  - rect: [157, 27, 16, 1]
  - rect: [192, 27, 16, 1]
  - rect: [232, 27, 16, 1]
  - rect: [264, 27, 12, 1]
  - rect: [7, 44, 16, 1]
  - rect: [37, 44, 16, 1]
  - rect: [67, 44, 16, 1]
  - rect: [97, 44, 16, 1]
  - rect: [127, 44, 16, 1]
  - rect: [157, 44, 16, 1]
  - rect: [192, 44, 16, 1]
  - rect: [232, 44, 16, 1]
  - rect: [283, 28, 1, 16]

  # The maze's blocks.
  - {rect: [36, 7, 6, 3], look: hedge}
  - {rect: [49, 7, 6, 3], look: hedge}
  - {rect: [36, 16, 6, 3], look: hedge}
  - {rect: [49, 16, 6, 3], look: hedge}

  # The gate.
  - rect: [0, 58, 13, 1]
  - rect: [17, 58, 13, 1]

  # The keep's wall, with a doorway for each of its doors.
  - rect: [121, 14, 4, 1]
  - rect: [128, 14, 16, 1]
  - rect: [146, 14, 4, 1]

  # The burrow's wall, with a hole 1 wide.
  - rect: [151, 8, 14, 1]
  - rect: [166, 8, 14, 1]

  # The cornfield's trees. The hawk perches by the first.
  - {circle: [184, 25, 1.4], look: tree}
  - {circle: [216, 4, 1.6], look: &autumn {shape: tree, colour: "#c98a2e", trim: "#f2cf5a"}}

  # The range's fence, which separates the lanes from the yard, and the yard's crates.
  - {rect: [221, 15, 35, 0.6], look: palisade}
  - {rect: [227, 18.5, 2, 3], look: crate}
  - {rect: [234, 21.5, 2, 2], look: crate}

  # The chapel's wall, with a doorway 3 wide.
  - rect: [261, 13, 8, 1]
  - rect: [272, 13, 8, 1]

  # The den's pines and rocks.
  - {circle: [185, 49, 1.6], look: pine}
  - {circle: [215, 48, 1.8], look: pine}
  - {circle: [216, 66, 1.5], look: pine}
  - {polygon: [[181, 63], [185, 65], [187, 69], [192, 72], [181, 72]], look: cliff}

  # The pass, 2.4 wide, and the well at the road's end.
  - {polygon: [[249, 42], [257, 42], [255, 52], [254, 57.8], [250, 57.8], [249, 51]], look: cliff}
  - {polygon: [[250, 60.2], [254, 60.2], [256, 66], [257, 72], [247, 72], [248, 66]], look: cliff}
  - {circle: [274, 52, 1], look: well}
  - {rect: [222, 47, 6, 4], look: house}

  # The moor's crags and pines.
  - {polygon: [[298, 22], [312, 21], [313, 25], [299, 26]], look: cliff}
  - {polygon: [[297, 42], [314, 41], [315, 45], [298, 46]], look: cliff}
  - {circle: [288, 6, 1.6], look: pine}
  - {circle: [326, 4, 1.8], look: pine}
  - {circle: [287, 66, 1.8], look: pine}
  - {circle: [325, 68, 1.5], look: pine}

doors:
  portcullis: {rect: [125, 14, 3, 1]}
  postern: {rect: [144, 14, 2, 1], open: true}

terrain:
  swamp: {cost: 4, areas: [{ellipse: [135, 57, 8, 6]}]}
  road: {cost: 0.5, areas: [{rect: [122, 66, 27, 2]}]}
  embers: {hazard: scorched, areas: [{ellipse: [200, 6, 4, 2.5]}]}
  lava: {hazard: scorched, areas: [{ellipse: [322, 33, 3.5, 3]}, {ellipse: [305, 33, 5, 2.5]}]}
  stream:
    holds_scent: false
    look: shallows
    areas:
      - polygon: [[281, 54], [296, 52], [312, 54], [330, 52], [330, 58], [312, 60], [296, 58], [281, 60]]

scenery:
  # The hall.
  - {rect: [0, 30, 281, 12], look: {shape: flagstones, colour: "#c9c2b0", trim: "#a39b88"}}
  - {rect: [2, 34, 276, 4], look: carpet}

  # The rooms to its north.
  - {rect: [0, 0, 30, 30], look: {shape: flagstones, colour: "#5f5a6b", trim: "#45414f"}}
  - {circle: [15, 13, 11], look: bones}
  - {circle: [4, 4, 0.8], look: &cold {shape: fire, colour: "#4fc9a0", trim: "#d6ffe8"}}
  - {circle: [26, 4, 0.8], look: *cold}
  - {rect: [31, 0, 29, 30], look: cobbles}
  - {rect: [61, 0, 29, 30], look: sand}
  - {ellipse: [105, 12, 11, 8], look: flowers}
  - {rect: [121, 0, 29, 14], look: planks}
  - {rect: [121, 14, 29, 16], look: flagstones}
  - {rect: [151, 0, 29, 30], look: dirt}
  - {rect: [152, 1, 27, 6], look: mushrooms}
  - {rect: [186, 9, 10, 9], look: crops}
  - {rect: [206, 11, 10, 9], look: {shape: crops, colour: "#6fb548"}}
  - {ellipse: [200, 6, 5.2, 3.5], look: {shape: dirt, colour: "#4a403a"}}
  - {ellipse: [201, 22, 6, 2.5], look: {shape: flowers, colour: "#ec4f3d"}}
  - {rect: [221, 15, 39, 15], look: dirt}
  - {rect: [222, 1, 4, 13], look: planks}
  - {line: [[238, 2], [238, 13]], width: 1.6, look: sand}
  - {rect: [261, 0, 19, 13], look: {shape: flagstones, colour: "#d8d2c4", trim: "#b0a894"}}
  - {rect: [261, 13, 19, 17], look: cobbles}
  - {rect: [269.5, 3, 2, 11], look: {shape: carpet, colour: "#3f5fa8"}}
  - {circle: [264, 2, 0.6], look: fire}
  - {circle: [277, 2, 0.6], look: fire}

  # The rooms to its south.
  - {rect: [0, 42, 30, 17], look: cobbles}
  - {rect: [0, 59, 30, 13], look: planks}
  - {ellipse: [45, 58, 11, 9], look: dirt}
  - {circle: [45, 62, 0.8], look: fire}
  - {rect: [62, 46, 27, 25], look: ferns}
  - {rect: [91, 42, 29, 30], look: cobbles}
  - {ellipse: [135, 57, 10.5, 8.5], look: reeds}
  - {ellipse: [165, 59, 12, 10], look: {shape: flowers, colour: gold}}
  - {rect: [181, 46, 39, 26], look: ferns}
  - {ellipse: [199, 62, 9, 6], look: dirt}
  - {circle: [199, 63, 4], look: bones}
  - {rect: [221, 42, 59, 30], look: sand}
  - {line: [[223, 59], [240, 59], [262, 59], [278, 59]], width: 2.4, look: road}
  - {circle: [274, 52, 4], look: grass}
  - {circle: [259, 67, 2.5], look: rubble}

  # The moor.
  - {ellipse: [306, 12, 19, 8], look: &heather {shape: flowers, colour: "#b07cc6"}}
  - {ellipse: [305, 66, 13, 4], look: *heather}
  - {ellipse: [322, 33, 5, 4.5], look: &ash {shape: dirt, colour: "#4a403a"}}
  - {ellipse: [305, 33, 7, 4], look: *ash}
  - {line: [[282, 53], [296, 51], [312, 53], [329, 51]], width: 1.6, look: reeds}
