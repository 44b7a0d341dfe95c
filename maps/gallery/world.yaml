# One room for each exhibit, round the hall where players appear. Each exhibit's file has its mobs,
# its brains, the scene that places them, and the scenarios that show them at work.
#
#      crypt    |    maze     |    arena    |   kennel      |    keep     |    burrow
#    boss.yaml  | ghosts.yaml | arena.yaml  |  dog.yaml     |  keep.yaml  | burrow.yaml
#   ----   -----+-----   -----+-----   -----+------   ------+-----   -----+-----   ----
#                                     hall: hall.yaml
#   ----   -----+-----   -----+-----   -----+------   ------+-----   -----+-----   ----
#    gatehouse  |    camp     |   hideout   |   market      |    marsh    |   pasture
#    gate.yaml  |  camp.yaml  |bandits.yaml | market.yaml   | marsh.yaml  | pasture.yaml
#               |  rats.yaml  |             | jeweller.yaml |             |
#
# Two more zones have maps from editors: cave.yaml a painted one, and cellar.yaml one from Tiled.
format: 1
name: Gallery
include:
  - hall.yaml
  - boss.yaml
  - ghosts.yaml
  - arena.yaml
  - dog.yaml
  - gate.yaml
  - camp.yaml
  - rats.yaml
  - bandits.yaml
  - market.yaml
  - jeweller.yaml
  - keep.yaml
  - burrow.yaml
  - marsh.yaml
  - pasture.yaml
  - cave.yaml
  - cellar.yaml
scripts: [market.py, jeweller.py]
slots: [finger]

player:
  health: 300
  regen: 3
  speed: 6
  faction: heroes
  abilities: [sword, firebolt, kick, jeer, bandage]
  items: {coin: 5, bone: 1}

abilities:
  sword: {range: 2, damage: 15}
  firebolt: {range: 12, damage: 30, type: fire, cast_time: 1.5, cooldown: 6}
  kick: {range: 2, interrupts: true, cooldown: 8}
  jeer: {range: 15, taunt: 4, cooldown: 8, look: shout}
  bandage: {range: 10, heals: 60, cast_time: 1, cooldown: 5}

items:
  coin: {}

zones:
  gallery:
    map: map.yaml
    entry: [60, 36]
