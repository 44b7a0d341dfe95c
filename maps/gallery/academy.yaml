# A zone for the mobs that look ahead, plan, learn and evolve.
#
#       salle      |      inn      |    woodlot     |     beacon
#    duellist.yaml |   inn.yaml    | woodcutter.yaml| builders.yaml
#   -------   -----+------   ------+-------   ------+------   ------
#                               cloister
#   -------   -----+------   ------+-------   ------+------   ------
#       warren     |     butts     |      yard      |      pit
#     hares.yaml   |  adept.yaml   |   pupil.yaml   | recruit.yaml
include:
  - duellist.yaml
  - inn.yaml
  - woodcutter.yaml
  - builders.yaml
  - hares.yaml
  - adept.yaml
  - pupil.yaml
  - recruit.yaml

zones:
  academy:
    entry: [62, 36]
    portals: [{at: [120, 36], to: gallery, arrive: [8, 36]}]
    map:
      size: [123, 72]
      look: {obstacles: {shape: wall, colour: slategrey}}
      scenery:
        - {rect: [0, 31, 123, 10], look: flagstones}
        - {rect: [0, 0, 30, 30], look: planks}
        - {rect: [31, 0, 30, 30], look: carpet}
        - {rect: [62, 42, 61, 30], look: sand}
      obstacles:
        - rect: [30, 0, 1, 30]
        - rect: [61, 0, 1, 30]
        - rect: [92, 0, 1, 30]
        - rect: [30, 42, 1, 30]
        - rect: [61, 42, 1, 30]
        - rect: [92, 42, 1, 30]
        - rect: [0, 30, 13, 1]
        - rect: [17, 30, 27, 1]
        - rect: [48, 30, 27, 1]
        - rect: [79, 30, 27, 1]
        - rect: [110, 30, 13, 1]
        - rect: [0, 41, 13, 1]
        - rect: [17, 41, 27, 1]
        - rect: [48, 41, 27, 1]
        - rect: [79, 41, 27, 1]
        - rect: [110, 41, 13, 1]
