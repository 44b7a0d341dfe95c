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
# The hall goes on eastwards, and ends at the moor.
#
#      cornfield    |     range     |   chapel    |
#     flock.yaml    | archers.yaml  | crowd.yaml  |
#   ------   -------+------   ------+-----   -----+     moor
#                         hall                       hunter.yaml
#   ------   -------+------   --------------------+
#         den       |            pass             |
#      pack.yaml    |        caravan.yaml         |
#
# Two more zones have maps from editors: cave.yaml a painted one, and cellar.yaml one from Tiled.
# A fourth, academy.yaml, has the mobs that look ahead, plan, learn and evolve. A portal at the
# hall's west end leads there.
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
  - flock.yaml
  - archers.yaml
  - crowd.yaml
  - pack.yaml
  - caravan.yaml
  - hunter.yaml
  - cave.yaml
  - cellar.yaml
  - academy.yaml
scripts: [market.py, jeweller.py, inn.py]
slots: [finger]

player:
  health: 300
  regen: 3
  speed: 6
  faction: heroes
  abilities: [sword, firebolt, kick, jeer, bandage, sling]
  items: {coin: 5, bone: 1}

abilities:
  sword: {range: 2, damage: 15}
  firebolt: {range: 12, damage: 30, type: fire, cast_time: 1.5, cooldown: 6}
  kick: {range: 2, interrupts: true, cooldown: 8}
  jeer: {range: 15, taunt: 4, cooldown: 8, look: shout}
  bandage: {range: 10, heals: 60, cast_time: 1, cooldown: 5}
  sling: {range: 16, damage: 10, cooldown: 2, projectile: pebble, look: {shape: gem, colour: silver}}

projectiles:
  pebble: {speed: 14, look: {shape: gem, colour: silver}}    # slow enough to be dodged

effects:
  scorched: {duration: 2, damage: 20, type: fire}    # from the map's embers and lava

items:
  coin: {}

zones:
  gallery:
    map: map.yaml
    entry: [60, 36]
    portals: [{at: [3, 36], to: academy, arrive: [115, 36]}]
