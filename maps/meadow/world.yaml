# The demo world. Distances are map units, times are seconds, and y grows downwards.
#
#   village . . . . pasture . . | . . . wood . . . . wolves' ravine
#      |                      bridge
#   hedge maze . . pond . . . .  ford . . . ruined keep . . bear's cave
#
# A second zone, cave.yaml, lies below. Enter it by the pasture's sinkhole or south of the keep.
# The third, barrow.yaml, is a dungeon for five. Its door is south of the village.
format: 1
name: Meadow
tick_rate: 20
include: [creatures.yaml, brains.yaml, scenarios.yaml, village.yaml, birds.yaml, caravan.yaml, pack.yaml, keep.yaml,
          cave.yaml, classes.yaml, barrow.yaml, barrow_king.yaml, society.yaml, patches.yaml]
slots: [hand, back]

rewards: {credit: first_hit, party_loot: round_robin, reserved_for: 120}

player:
  health: 200
  regen: 4
  speed: 5
  radius: 0.4
  view: 40
  respawn: 5
  faction: villagers
  abilities: [sword, firebolt]
  items: {melon: 3, coin: 10}
  bind_items: true                                    # stops players farming new guests' items
  stats:
    might: {default: 0, seen_by: owner}
    max_mana: {default: 50, seen_by: owner}
  vars:
    mana: {default: 50, min: 0, max: max_mana, regen: 2, seen_by: owner}
    xp: {default: 0, seen_by: owner}
    level: {default: 1, seen_by: everyone}
    reputation: {default: 0, seen_by: owner}
    hunt: {default: open, one_of: [open, taken, done], seen_by: owner}
    hunt_kills: {default: 0, max: 10, seen_by: owner, was: wolves_slain}
  rules:
    - event: killed
      when: not victim.is_player
      do: xp += floor(victim.max_health / 8)
    - event: killed(wolf)                             # and every kind that extends it
      when: hunt == "taken"
      do: hunt_kills += 1; send(self, quest, title="Ten wolves", slain=hunt_kills, needed=10)
    - event: killed(barrow_king)
      do: lock_out(barrow, 600)
    - event: used(honey)
      do: mana = max_mana
    - event: equipped(wolf_cloak)
      once: true
      do: send(self, hint, words="Wolves will take you for one of their own.")
    - event: got_item(venison)
      do: send(self, hint, words="With a melon, that would make a stew.")
    - event: entered(hearth)
      when: has(venison)
      do: send(self, hint, words="You can craft a stew here.")
    - event: died                                     # or the guards would kill a thief again
      when: reputation < 0
      do: reputation = 0; send(self, hint, words="The guards count your debt as paid.")
    - event: died
      do: exchange(destroy(coin, held(coin) / 10))    # the healer's tithe
    - when: xp >= 100 * level
      do: level += 1; max_health += 10; max_mana += 10; cue(level_up)

zones:
  meadow:
    map: meadow.yaml
    entry: [20, 20]
    arrival_spread: 2
    portals:
      - {at: [34, 56], radius: 1.5, to: cave, arrive: [9, 8]}
      - {at: [135.5, 108.5], radius: 1.2, to: cave, arrive: [60, 40]}
    routes:
      palisade: [[39, 3], [39, 37], [3, 37], [39, 37]]
      road: [[24, 20], [50, 24], [72, 30], [50, 24]]
      ramparts: [[106, 66], [134, 66], [134, 94], [106, 94]]
    spawns:
      - {mob: elder, at: [18, 14]}
      - {mob: hen, at: [24, 26], count: 5, spread: 4, respawn: 15}
      - {mob: guard, at: [39, 3], route: palisade, respawn: 30}
      - {mob: guard, at: [24, 20], route: road, respawn: 30}
      - {mob: rabbit, at: [54, 20], count: 8, spread: 14, respawn: 10}
      - {mob: rabbit, at: anywhere, count: 16, respawn: 10}
      - {mob: deer, at: [52, 48], count: 7, spread: 10, respawn: 20}
      - {mob: deer, at: [106, 30], count: 6, spread: 12, respawn: 20}
      - {mob: boar, at: [56, 92], count: 3, spread: 6, respawn: 30}
      - {mob: boar, at: [19, 79], respawn: 60}          # at the heart of the maze
      - {mob: wolf, at: [100, 42], respawn: 30}         # the first that a traveller meets
      - {mob: bandit, at: [120, 80], count: 2, spread: 3, respawn: 45}
      - {mob: bandit, at: [106, 66], route: ramparts, respawn: 45}
      - {mob: bear, at: [151, 100], respawn: 120}
