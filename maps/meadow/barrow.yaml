# The barrow: a dungeon of which each party gets its own copy. Its boss is in barrow_king.yaml.
#
#   stairs . . hall of the dead . . gallery . . |seal| . . tomb . . stairs
zones:
  barrow:
    instance: {per: party, empty_for: 300}
    max_players: 5
    map:
      size: [92, 36]
      look: {ground: {shape: cobbles, colour: "#5b5a63"}, obstacles: {shape: wall, colour: "#26242e"}}
      obstacles:
        - {rect: [0, 0, 14, 12]}
        - {rect: [0, 24, 14, 12]}
        - {rect: [14, 0, 22, 6]}
        - {rect: [14, 30, 22, 6]}
        - {rect: [36, 0, 22, 13]}
        - {rect: [36, 23, 22, 13]}
        - {rect: [56, 13, 2, 2.5]}
        - {rect: [56, 20.5, 2, 2.5]}
        - {circle: [21, 10, 1], look: rock}
        - {circle: [29, 10, 1], look: rock}
        - {circle: [21, 26, 1], look: rock}
        - {circle: [29, 26, 1], look: rock}
      doors:
        seal: {rect: [56.5, 15.5, 1, 5], open: true}
      scenery:
        - {circle: [25, 18, 4], look: bones}
        - {rect: [60, 16, 20, 4], look: {shape: carpet, colour: "#5a2a3a"}}
    entry: [8, 18]
    arrival_spread: 2
    portals:
      - {at: [2, 18], radius: 1.5, to: meadow, arrive: [11, 52]}
    regions:
      far_stairs: {rect: [89, 15, 3, 6]}
    spawns:
      - {mob: barrow_wight, at: [26, 18], count: 3, spread: 3}
      - {mob: barrow_wight, at: [46, 18], count: 2, spread: 2}
      - {mob: barrow_archer, at: [50, 18], count: 2, spread: 2}
      - {mob: barrow_king, at: [75, 18], facing: [58, 18]}
    triggers:
      victory:
        event: died(barrow_king)
        do: shout("The barrow is still. The far stairs lead home.")
      way_home:
        event: entered(far_stairs)
        when: kills(barrow_king) > 0
        do: leave_instance(source)

scenes:
  barrow_door:
    portals:
      - {at: [9, 54], radius: 1.5, to: barrow, when: {level >= 2: Only the blooded may enter. Ask the sexton.}}
    spawns:
      - {mob: sexton, at: [12, 50]}

mobs:
  sexton:
    look: {shape: elder, colour: "#55505e"}
    speed: 0
    faction: villagers
    dialogue: sexton
  barrow_wight:
    look: skeleton
    health: 150
    speed: 4
    sight: 9
    faction: undead
    enemies: [villagers]
    abilities: [rusty_blade]
    loot: {coin: 1}
    leash: 30
    brain: wight
  barrow_archer:
    extends: barrow_wight
    look: {shape: skeleton, colour: "#b9c4a8"}
    health: 100
    abilities: [bow]

abilities:
  rusty_blade: {range: 1.5, damage: 7, miss_chance: 0.2, cooldown: 1.5, look: sword}

brains:
  wight:
    rules:
      - event: warned               # it will not stand in a blizzard
        cooldown: 3
        do: step_out()
      - event: [enemy_spotted, attacked, called]
        do: call_for_help(7); attack(target)
      - when: exists(target)
        do: attack(target)

dialogues:
  sexton:
    door:
      say: The king below sleeps badly. Go down as five, and do not stand where he points.
      choices:
        - say: Train me.
          when: source.level < 2
          do: source.xp = max(source.xp, 100); source.level = 2
          goto: door
        - say: Teach me the whirlwind.
          when: source.player_class == warrior and not source.has_ability(whirlwind)
          do: learn(whirlwind, source)
          goto: door
        - say: Lead me down.
          when: source.level >= 2
          do: send_to_zone(barrow, source)
        - say: Seal the barrow, and let the dead rise again.
          when: not source.in_party or source.leader == source
          do: reset_instance(barrow, source)
        - say: Goodbye.

scenarios:
  the barrow's door turns away the untrained, until the sexton has trained them:
    actors:
      old: {find: sexton}
      ada: {player: true, at: [12, 54]}
    steps:
      - {as: ada, do: "move_to(9, 54)"}
      - {expect: ada.refused(unmet_requirement) and ada.in_zone(meadow), within: 1}
      - {as: ada, do: interact(old)}
      - {expect: ada.can_choose("Train"), within: 2}
      - {as: ada, do: choose("Train")}
      - {as: ada, do: "move_to(9, 54)"}
      - {expect: ada.in_zone(barrow), within: 2}

  a party shares a copy of the barrow, and a stranger gets another:
    actors: &visitors
      ada: {player: true, at: [12, 54]}
      bo: {player: true, at: [12, 55]}
      cy: {player: true, at: [12, 53]}
    steps:
      - {as: ada, do: invite(bo)}
      - {as: bo, do: accept()}
      - do: send_to_zone(barrow, each(players))
      - {expect: ada.in_zone(barrow) and bo.in_zone(barrow) and cy.in_zone(barrow), within: 0.2}
      - expect: count(players, it.distance(ada) < 5) == 2
      - expect: count(players, it.distance(cy) < 5) == 1

  a slain king stays dead until a reset, and his slayer is then locked out for a time:
    actors:
      king: {find: barrow_king, zone: barrow}
      ada: {player: true, at: [12, 54]}
    steps:
      - do: send_to_zone(barrow, ada)
      - {expect: ada.in_zone(barrow), within: 0.2}
      - do: teleport(ada, 73, 18); ada.might = 9000
      - {as: ada, do: "cast(sword, king)"}
      - {expect: ada.lockout(barrow) > 599, within: 0.2}
      - {as: ada, do: rejoin()}
      - expect: ada.in_zone(barrow) and kills(barrow_king) == 1
      - do: teleport(ada, 90, 18)
      - {expect: ada.in_zone(meadow) and ada.x == 12 and ada.y == 54, within: 0.3}
      - do: reset_instance(barrow, ada)
      - do: send_to_zone(barrow, ada)
      - {expect: ada.refused(locked_out), within: 0.2}
      - do: lock_out(barrow, 0, ada); send_to_zone(barrow, ada)
      - {expect: ada.in_zone(barrow) and kills(barrow_king) == 0, within: 0.2}

  a wight steps out of a blizzard:
    map: {size: [40, 30]}
    actors:
      bones: {mob: barrow_wight, at: [20, 15], sight: 0, abilities: []}
      maud: {player: true, class: mage, at: [8, 15]}
    steps:
      - do: maud.level = 2
      - {as: maud, do: "cast(blizzard, point(20, 15))"}
      - {expect: bones.in_danger, within: 0.2}
      - {expect: not bones.in_danger, within: 2.5}
