# The barrow's boss, in three phases. Each of his heavy blows is drawn on the ground before it lands.
#
#   1. The duel.   Keep out of his cleave, and kick his grave bolt.
#   2. The guard.  Kill his honour guard, leave the spear's line and the blight, and lift his curse.
#   3. The knell.  He drags everyone in for a quake. Run out, and then back in before the knell.
mobs:
  barrow_king:
    name: The Barrow King
    look: {shape: knight, colour: "#6f7f78", trim: gold, size: 1.2}
    health: 4200
    speed: 4
    radius: 1
    sight: 8
    faction: undead
    enemies: [villagers]
    immune: [knockback, stun, slow]
    abilities: [kings_blade, cleave, grave_bolt, bone_spear, blight, kings_curse, deaths_grip, quake, knell, siphon]
    credit: all
    loot: {barrow_blade: 1, honey: 1, coin: 1}
    leash: 30
    memory: 60
    brain: barrow_king
  honour_guard:
    extends: barrow_wight
    look: {shape: guard, colour: "#5d6b66"}
    health: 110
    sight: 30
    loot: {}

squads:
  kings_guard:
    members: [{mob: honour_guard, count: 3}]

items:
  barrow_blade:
    slot: hand
    properties: {price: 60, edge: 20}
    adds: {might: edge}
    requires: level >= 3
    look: {shape: sword, colour: "#8fe0c8"}

abilities:
  kings_blade: {range: 2, damage: 12, crit_chance: 0.1, effect: sundered, cooldown: 2, look: sword}
  cleave: {area: 8, around: self, cone: 90, cast_time: 1.8, damage: 110, knockback: 6, interruptible: false, cooldown: 9}
  grave_bolt: {range: 30, damage: 45, type: shadow, cast_time: 2.5, cooldown: 14}
  bone_spear: {area: 30, around: self, line: 3, cast_time: 1.8, damage: 110, interruptible: false, cooldown: 8}
  blight: {range: 30, area: 3, cast_time: 1.5, duration: 10, damage: 30, type: shadow, interruptible: false, cooldown: 11}
  kings_curse: {range: 30, effect: withering, cooldown: 12}
  deaths_grip: {area: 30, around: self, pull: 30, cooldown: 18}
  quake: {area: 6, around: self, cast_time: 2.5, damage: 150, interruptible: false, cooldown: 0}
  knell: {area: 40, ring: 5, around: self, cast_time: 3, damage: 150, interruptible: false, cooldown: 0}
  siphon: {range: 30, channel: 4, damage: 10, heals: 20, type: shadow, cooldown: 16}

effects:
  sundered: {duration: 5, max_stacks: 5, armour: -0.08}
  withering: {duration: 15, damage: 5, type: shadow, tags: curse}
  bone_armour: {duration: 600, absorbs: 300}

brains:
  barrow_king:
    rules:
      - event: death
        do: open_door(seal); despawn(zone.each(mobs, it.kind == honour_guard)); say("Let me... sleep.")
    states:
      asleep:                       # a reset brings him back here
        enter: open_door(seal); despawn(zone.each(mobs, it.kind == honour_guard))
        rules:
          - event: [enemy_spotted, attacked]
            do: goto(awake)
      awake:
        enter: close_door(seal); shout("Who wakes me?"); hate(zone.each(players, it.x > 58), 1)
        states:
          duel:
            rules:
              - event: health_below(70)
                do: goto(guarded)
              - when: ready(cleave) and distance(target) < 5
                do: cast(cleave, target)
              - when: ready(grave_bolt) and not casting
                do: cast(grave_bolt, random_threat)
              - do: attack(target, using=kings_blade)
          guarded:
            enter: shout("Guards!"); spawn(kings_guard, at=point(84, 18))
            rules:
              - event: health_below(35)
                do: goto(tolling)
              - when: ready(bone_spear) and not casting
                do: cast(bone_spear, random_threat)
              - when: ready(blight) and not casting
                do: cast(blight, random_threat)
              - when: ready(kings_curse)
                do: cast(kings_curse, random_threat)
              - do: attack(target, using=kings_blade)
          tolling:
            enter: shout("The bell tolls for you!"); apply(bone_armour)
            rules:
              - when: ready(deaths_grip) and not casting
                do: cast(deaths_grip); cast(quake); cast(knell)
              - when: ready(siphon)
                do: cast(siphon, random_threat)
              - do: attack(target, using=kings_blade)

scenarios:
  his cleave hits only those in front, and the shut seal stops its knockback:
    zone: barrow
    actors:
      king: {find: barrow_king}
      front: {player: true, at: [60, 18]}
      behind: {player: true, at: [66, 18]}
    steps:
      - do: teleport(king, 62.5, 18)
      - {as: front, do: "cast(sword, king)"}
      - {expect: king.casting and front.in_danger and not behind.in_danger, within: 1}
      - {expect: front.health < 100, within: 2}
      - wait: 0.5
      - expect: 57.5 < front.x < 58.2 and behind.x == 66 and not is_open(seal)

  a shield wall absorbs most of a cleave, and stands its ground:
    zone: barrow
    actors:
      king: {find: barrow_king}
      wat: {player: true, at: [72, 18]}
    steps:
      - do: wat.level = 2
      - {as: wat, do: cast(shield_wall)}
      - {expect: king.casting and wat.absorption == 80, within: 1}
      - {expect: not wat.has_effect(braced), within: 2}
      - expect: wat.health == 200 - 30

  his blade's wounds stack, and he cannot be dazed or pulled:
    zone: barrow
    actors:
      king: {find: barrow_king}
      wat: {player: true, at: [68, 18], health: 5000, immune: knockback}
    steps:
      - do: wat.level = 2
      - {as: wat, do: "cast(challenge, king); cast(rush, king)"}
      - {expect: not king.stunned, throughout: 2}
      - {expect: wat.stacks(sundered) == 3, within: 15}

  in his second phase he calls his guard, and a cleric lifts his curse:
    zone: barrow
    actors:
      king: {find: barrow_king}
      cecily: {player: true, class: cleric, at: [70, 18], health: 5000}
    steps:
      - do: cecily.level = 2
      - {expect: king.state == duel, within: 1}
      - do: hurt(1400, king)
      - {expect: "count(mobs, it.kind == honour_guard) == 3", within: 3}
      - {expect: cecily.has_effect(withering), within: 6}
      - {as: cecily, do: cast(cleanse)}
      - {expect: not cecily.has_effect(withering), within: 0.2}

  in his last phase he drags everyone in, quakes, and then spares only those who are near:
    zone: barrow
    actors:
      king: {find: barrow_king}
      quick: {player: true, at: [70, 18], health: 5000}
      slow: {player: true, at: [75, 30], health: 5000}
    steps:
      - {expect: king.state == duel, within: 1}
      - do: hurt(3000, king)
      - {expect: king.state == tolling and king.absorption == 300, within: 3}
      - {expect: slow.distance(king) < 2 and not quick.stunned and slow.in_danger, within: 3}
      - {as: quick, do: "move_to(king.x - 8, king.y)"}
      - {expect: slow.health <= 4850, within: 3}
      - {expect: quick.health > 4900 and quick.in_danger and not slow.in_danger, within: 0.2}
      - {expect: quick.health <= 4850, within: 3.2}

  everyone who helped gets the credit, and his blade needs a level:
    zone: barrow
    actors:
      king: {find: barrow_king}
      first: {player: true, at: [73, 18]}
      last: {player: true, at: [77, 18]}
      idler: {player: true, at: [8, 18], items: {barrow_blade: 1}}
    steps:
      - {as: first, do: "cast(sword, king)"}
      - {as: last, do: "cast(sword, king)"}
      - do: hurt(4200, king)
      - {expect: not king.alive and first.xp == 525 and last.xp == 525 and idler.xp == 0, within: 1}
      - {as: idler, do: equip(barrow_blade)}
      - expect: idler.refused(unmet_requirement) and idler.worn(hand) == nothing
