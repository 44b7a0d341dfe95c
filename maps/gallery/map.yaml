# Twelve rooms of about 30 by 30, six on each side of the hall.
size: [180, 72]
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
  - rect: [36, 7, 6, 3]
  - rect: [49, 7, 6, 3]
  - rect: [36, 16, 6, 3]
  - rect: [49, 16, 6, 3]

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
