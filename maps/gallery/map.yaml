# Eight rooms of about 30 by 30, four on each side of the hall.
size: [120, 72]
obstacles:
  # The walls between the rooms.
  - rect: [30, 0, 1, 31]
  - rect: [60, 0, 1, 31]
  - rect: [90, 0, 1, 31]
  - rect: [30, 41, 1, 31]
  - rect: [60, 41, 1, 31]
  - rect: [90, 41, 1, 31]

  # The hall's two walls, with a doorway for each room.
  - rect: [0, 30, 13, 1]
  - rect: [17, 30, 26, 1]
  - rect: [47, 30, 26, 1]
  - rect: [77, 30, 26, 1]
  - rect: [107, 30, 13, 1]
  - rect: [0, 41, 13, 1]
  - rect: [17, 41, 26, 1]
  - rect: [47, 41, 26, 1]
  - rect: [77, 41, 26, 1]
  - rect: [107, 41, 13, 1]

  # A screen inside each doorway, so that no exhibit sees into the hall.
  - rect: [7, 27, 16, 1]
  - rect: [37, 27, 16, 1]
  - rect: [67, 27, 16, 1]
  - rect: [97, 27, 16, 1]
  - rect: [7, 44, 16, 1]
  - rect: [37, 44, 16, 1]
  - rect: [67, 44, 16, 1]
  - rect: [97, 44, 16, 1]

  # The maze's blocks.
  - rect: [36, 7, 6, 3]
  - rect: [49, 7, 6, 3]
  - rect: [36, 16, 6, 3]
  - rect: [49, 16, 6, 3]

  # The gate.
  - rect: [0, 58, 13, 1]
  - rect: [17, 58, 13, 1]
