# Twelve rooms of about 30 by 30, six on each side of the hall.
size: [180, 72]
look: {obstacles: {shape: wall, colour: slategrey}}
obstacles:
  # The walls between the rooms.
  - rect: [30, 0, 1, 31]
  - rect: [60, 0, 1, 31]
  - rect: [90, 0, 1, 31]
  - rect: [120, 0, 1, 31]
  - rect: [150, 0, 1, 31]
  - rect: [30, 41, 1, 31]
  - rect: [60, 41, 1, 31]
  - rect: [90, 41, 1, 31]
  - rect: [120, 41, 1, 31]
  - rect: [150, 41, 1, 31]

  # The hall's two walls, with a doorway for each room.
  - rect: [0, 30, 13, 1]
  - rect: [17, 30, 26, 1]
  - rect: [47, 30, 26, 1]
  - rect: [77, 30, 26, 1]
  - rect: [107, 30, 26, 1]
  - rect: [137, 30, 26, 1]
  - rect: [167, 30, 13, 1]
  - rect: [0, 41, 13, 1]
  - rect: [17, 41, 26, 1]
  - rect: [47, 41, 26, 1]
  - rect: [77, 41, 26, 1]
  - rect: [107, 41, 26, 1]
  - rect: [137, 41, 26, 1]
  - rect: [167, 41, 13, 1]

  # A screen inside each doorway, so that no exhibit sees into the hall.
  - rect: [7, 27, 16, 1]
  - rect: [37, 27, 16, 1]
  - rect: [67, 27, 16, 1]
  - rect: [97, 27, 16, 1]
  - rect: [127, 27, 16, 1]
  - rect: [157, 27, 16, 1]
  - rect: [7, 44, 16, 1]
  - rect: [37, 44, 16, 1]
  - rect: [67, 44, 16, 1]
  - rect: [97, 44, 16, 1]
  - rect: [127, 44, 16, 1]
  - rect: [157, 44, 16, 1]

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

doors:
  portcullis: {rect: [125, 14, 3, 1]}
  postern: {rect: [144, 14, 2, 1], open: true}

terrain:
  swamp: {cost: 4, areas: [{ellipse: [135, 57, 8, 6]}]}
  road: {cost: 0.5, areas: [{rect: [122, 66, 27, 2]}]}

scenery:
  # The hall.
  - {rect: [0, 30, 180, 12], look: {shape: flagstones, colour: "#c9c2b0", trim: "#a39b88"}}
  - {rect: [2, 34, 176, 4], look: carpet}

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

  # The rooms to its south.
  - {rect: [0, 42, 30, 17], look: cobbles}
  - {rect: [0, 59, 30, 13], look: planks}
  - {ellipse: [45, 58, 11, 9], look: dirt}
  - {circle: [45, 62, 0.8], look: fire}
  - {rect: [62, 46, 27, 25], look: ferns}
  - {rect: [91, 42, 29, 30], look: cobbles}
  - {ellipse: [135, 57, 10.5, 8.5], look: reeds}
  - {ellipse: [165, 59, 12, 10], look: {shape: flowers, colour: gold}}
