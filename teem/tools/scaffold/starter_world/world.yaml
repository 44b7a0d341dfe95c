# yaml-language-server: $schema=world.schema.json
# The line above lets an editor complete and check this file.
# Distances are map units, times are seconds, and y grows downwards.
format: 1
name: My world
include: [scenarios.yaml]           # other files, merged into this one

player:                             # the stats of every player
  health: 200
  speed: 5
  faction: heroes
  abilities: [sword]
  items: {melon: 2}

abilities:
  sword: {range: 2, damage: 15, cooldown: 1}
  bite: {range: 1, damage: 8, cooldown: 1.5}

items:
  melon: {heals: 40}

mobs:
  wolf:
    health: 60
    speed: 4.5
    sight: 10                       # walls block sight
    leash: 25                       # this far from home, it gives up a fight and resets
    faction: wolves
    enemies: [heroes]
    abilities: [bite]
    brain: hunter
    look: {shape: wolf, colour: slategrey}

brains:
  hunter:
    states:
      roam:                         # the first state is the starting one
        rules:                      # the first rule that holds fires
          - event: [enemy_spotted, attacked, called]
            do: goto(fight)
          - when: idle              # it has nothing to do
            do: wander(6); wait(random(1, 3))
      fight:
        enter: call_for_help(10)
        rules:
          - do: attack(target)      # whoever heads its threat list

zones:
  field:
    map:
      size: [80, 40]
      obstacles:
        - rect: [28, 0, 2, 25]      # x, y, width, height
          look: hedge
      scenery:                      # it blocks nothing
        - {line: [[5, 5], [20, 10], [24, 30], [45, 30]], look: road}
        - {circle: [9, 14, 4], look: flowers}
    entry: [5, 5]                   # where players appear
    spawns:
      - {mob: wolf, at: [15, 30], count: 2, spread: 3, respawn: 30}
