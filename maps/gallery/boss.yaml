# A boss in three phases, with summons and an enrage timer.
#
# To win: burn him, kick his frost bolt, kill the acolyte who heals him, step out of the quake, and
# be done in 90 seconds.

abilities:
  scythe: {range: 2, damage: 12, cooldown: 1.5}
  frost_bolt: {range: 20, damage: 30, type: frost, effect: chilled, cast_time: 2, cooldown: 10}
  blight: {range: 20, effect: poisoned, cooldown: 8, look: {shape: potion, colour: yellowgreen}}
  quake:
    {area: 5, around: self, damage: 25, effect: dazed, cast_time: 1.5, interruptible: false, cooldown: 10}
  rake: {damage: 4, cooldown: 1.5}
  dark_mending: {range: 12, heals: 25, cast_time: 1.5, cooldown: 3}

effects:
  chilled: {duration: 4, speed: 0.5}
  poisoned: {duration: 5, damage: 3, type: nature}
  dazed: {duration: 2, stun: true}
  enraged: {duration: 600, power: 4, speed: 1.5}

mobs:
  lich:
    look: {shape: wizard, colour: indigo, trim: palegreen, size: 1.3}
    name: The Lich
    health: 1000
    radius: 0.8
    sight: 14
    armour: {physical: 0.2, frost: 1, fire: -0.5}       # a negative armour is a weakness
    faction: monsters
    enemies: [heroes]
    abilities: [scythe, frost_bolt, blight, quake]
    leash: 20                       # he resets if he is drawn this far from home,
    leash_time: 12                  # or if nobody lands a hit for this long
    brain: lich
  skeleton: {health: 30, faction: monsters, enemies: [heroes], abilities: [rake], brain: minion}
  acolyte: {extends: skeleton, health: 60, abilities: [rake, dark_mending], brain: acolyte, look: {shape: skeleton, colour: thistle}}

brains:
  lich:
    vars: {kicks: 0}                # a reset clears this, the timer and the summons
    rules:
      - event: death
        do: say("Dust, at last.")
    states:
      waiting:
        rules:
          - event: [enemy_spotted, attacked]
            do: goto(fighting)
      fighting:
        enter: say("Who disturbs my rest?"); start_timer(enrage, 90)
        rules:                      # these apply in all three phases
          - event: enemy_spotted    # he notices latecomers only because a rule handles this event
            do: hate(source)
          - event: timer(enrage)
            do: apply(enraged); shout("Your time is up!")
          - event: interrupted(frost_bolt)
            do: kicks += 1; hate(source, 20 * kicks); say("Insolent {source}!")
          - event: health_below(10)
            do: shout("This cannot be!")
          - event: kill
            do: heal(50); say("Rest, {source}.")
        states:
          duel:
            rules:
              - event: health_below(70)
                do: goto(legion)
              - when: ready(frost_bolt)
                do: cast(frost_bolt, second_threat if exists(second_threat) else target)
              - do: attack(target, using=scythe)
          legion:
            enter: shout("Rise, my servants!"); summon(skeleton, 2); summon(acolyte)
            exit: despawn(each(summons)); say("Useless bones!")
            rules:
              - event: health_below(30)
                do: goto(last_stand)
              - when: ready(blight)
                do: cast(blight, random_threat)
              - do: attack(target, using=scythe)
          last_stand:
            rules:
              - when: ready(quake) and any(enemies, within=4)
                do: cast(quake)
              - do: attack(target, using=scythe)

  minion:                           # a summon starts with its summoner's target
    rules:
      - while: any(enemies, it.casting)
        do: attack(nearest(enemies, it.casting))
      - when: exists(target)
        do: attack(target)

  acolyte:                          # its own rule comes before the minion's
    extends: minion
    rules:
      - when: summoner.health_pct < 100 and ready(dark_mending)
        do: cast(dark_mending, summoner)

scenes:
  crypt:
    regions: {crypt: {rect: [0, 0, 30, 30]}}
    spawns: [{mob: lich, at: [15, 8], respawn: 60}]
    vars: {visitors: 0}
    triggers:
      crypt_warning:
        event: entered(crypt)
        do: visitors += 1; whisper(source, "Turn back, visitor number {visitors}.")
      first_victory:
        event: died(lich)
        once: true
        do: shout("{attacker} is the first to lay the lich to rest!"); cue(fanfare)

scenarios:
  the lich shrugs off steel and fears fire:
    map: &floor {size: [60, 30]}
    actors: &duel
      boss: {mob: lich, at: [10, 15]}
      hero: {player: true, at: [12, 15]}
    steps:
      - {as: hero, do: "cast(sword, boss)"}
      - {expect: boss.health == 1000 - 12, within: 1}
      - {as: hero, do: "cast(firebolt, boss)"}
      - {expect: boss.health == 1000 - 12 - 45, within: 2}

  a frost bolt takes time, and slows the second on the threat list:
    map: *floor
    actors:
      boss: {mob: lich, at: [10, 15]}
      tank: {player: true, at: [12, 15]}
      mage: {player: true, at: [18, 15]}
    steps:
      - {as: tank, do: "attack(boss, using=sword)"}
      - {expect: boss.casting, within: 1}
      - {as: mage, do: "cast(firebolt, boss)"}
      - {expect: not boss.casting, within: 2.5}
      - {as: tank, do: "cast(jeer, boss)"}
      - {as: tank, do: "attack(boss, using=sword)"}
      - wait: 5
      - {expect: boss.casting, within: 6}
      - {expect: boss.second_threat == mage and not mage.has_effect(chilled), throughout: 1.5}
      - {expect: mage.has_effect(chilled) and mage.speed == 3, within: 1}

  a kick interrupts the frost bolt, and angers him:
    map: *floor
    actors: *duel
    steps:
      - {expect: boss.casting, within: 1}
      - {as: hero, do: "cast(kick, boss)"}
      - {expect: boss.said("Insolent") and boss.kicks == 1 and boss.threat(hero) >= 20, within: 0.5}
      - {expect: not hero.has_effect(chilled), throughout: 5}

  a player's healing draws the lich, and a taunt takes him back:
    map: *floor
    actors:
      boss: {mob: lich, at: [10, 15]}
      tank: {player: true, at: [12, 15]}
      healer: {player: true, at: [18, 15]}
    steps:
      - {as: tank, do: "cast(sword, boss)"}
      - {expect: boss.target == tank, within: 1}
      - do: hurt(100, tank)
      - {as: healer, do: "cast(bandage, tank)"}
      - {expect: boss.target == healer and boss.threat(healer) == 30, within: 2}
      - {as: tank, do: "cast(jeer, boss)"}
      - {expect: boss.target == tank, within: 0.5}
      - {expect: boss.target == tank, throughout: 3}

  in his second phase he summons, poisons and is healed:
    map: *floor
    actors: *duel
    steps:
      - {expect: boss.state == duel, within: 1}
      - do: hurt(350, boss)
      - {expect: boss.state == legion and boss.count(summons) == 3, within: 1}
      - {expect: hero.has_effect(poisoned), within: 2}
      - {expect: boss.health > 650, within: 3}
      - expect: count(mobs, it.summoner == boss and it.target == hero) == 3

  his blight falls on anyone in the fight, and not just on his target:
    map: *floor
    actors:
      boss: {mob: lich, at: [10, 15]}
      tank: {player: true, at: [12, 15], health: 5000}
      second: {player: true, at: [18, 15], health: 5000}
      third: {player: true, at: [18, 18], health: 5000}
    steps:
      - {as: tank, do: "cast(sword, boss)"}
      - do: hurt(350, boss)
      - {expect: boss.state == legion and boss.target == tank, within: 1}
      - {expect: second.has_effect(poisoned) or third.has_effect(poisoned), within: 80}

  a skeleton goes for the nearest caster:
    map: *floor
    actors:
      bones: {mob: skeleton, at: [10, 15]}
      idler: {player: true, at: [8, 15]}
      mage: {player: true, at: [14, 15]}
    steps:
      - {as: mage, do: "cast(firebolt, bones)"}
      - {expect: mage.health < 300 and idler.health == 300, within: 1.4}

  the acolyte's healing draws the threat of those who fight the lich:
    map: *floor
    actors:
      boss: {mob: lich, at: [10, 15]}
      tobin: {mob: follower, at: [12, 15], health: 1000}
    steps:
      - {expect: boss.state == duel, within: 1}
      - do: hurt(350, boss)
      - expect: any(mobs, it.kind == acolyte and it.health_pct == 100 and tobin.threat(it) >= 12)
        within: 4

  in his last phase he dismisses his servants, and stuns those who stay near:
    map: *floor
    actors:
      boss: {mob: lich, at: [10, 15]}
      slow: {player: true, at: [12, 15]}
      quick: {player: true, at: [10, 18]}
    steps:
      - {expect: boss.state == duel, within: 1}
      - do: hurt(750, boss)         # one hit crosses both health thresholds
      - {expect: boss.state == last_stand and boss.casting, within: 1}
      - expect: boss.said("Rise") and boss.said("Useless") and count(mobs) == 1
      - {as: quick, do: "move_to(10, 28)"}
      - {as: slow, do: "cast(kick, boss)"}      # fails to stop him
      - {expect: slow.stunned, within: 2}
      - expect: not quick.stunned and quick.health_pct == 100
      - do: hurt(200, boss)
      - {expect: boss.said("cannot be"), within: 1}

  he is enraged after 90 seconds, and gloats over a kill:
    map: *floor
    actors:
      boss: {mob: lich, at: [10, 15]}
      hero: {player: true, at: [12, 15], health: 1300}
    steps:
      - {expect: not boss.has_effect(enraged), throughout: 89}
      - {expect: boss.has_effect(enraged) and boss.said("time is up"), within: 2}
      - {expect: 'not hero.alive and boss.said("Rest, ")', within: 15}

  drawn too far, he resets his variables, timer and summons:
    map: *floor
    actors: *duel
    steps:
      - {expect: boss.casting, within: 1}
      - {as: hero, do: "cast(kick, boss)"}
      - do: hurt(350, boss)
      - {expect: boss.count(summons) == 3 and boss.kicks == 1 and boss.time_left(enrage) > 0, within: 1}
      - {as: hero, do: "move_to(36, 15)"}
      - {expect: boss.distance(boss.home) > 19, within: 9}
      - {expect: count(mobs) == 1 and boss.kicks == 0 and boss.time_left(enrage) == 0, within: 1}
      - {expect: boss.state == waiting and boss.health == 1000 and boss.x < 11, within: 8}

  he resets when no blow lands for a while:
    map: *floor
    actors:
      boss: {mob: lich, at: [10, 15], speed: 1, abilities: [scythe]}      # too slow to catch up
      hero: {player: true, at: [12, 15]}
    steps:
      - {as: hero, do: "cast(sword, boss)"}
      - {as: hero, do: "move_to(50, 15)"}
      - {expect: boss.in_combat, throughout: 11.5}
      - {expect: not boss.in_combat and boss.distance(boss.home) < 15, within: 1}
      - {expect: boss.health == 1000 and boss.state == waiting, within: 14}

  the crypt warns each visitor, and hails only the first victory:
    actors:
      boss: {find: lich}
      hero: {player: true, at: [15, 33]}
    steps:
      - {as: hero, do: "move_to(15, 29)"}
      - {expect: said("visitor number 1"), within: 2}
      - do: hurt(995, boss); teleport(hero, 15, 10)
      - {as: hero, do: attack(boss)}
      - {expect: boss.said("Dust") and said("first to lay") and cued(fanfare), within: 3}
      - do: spawn(lich, at=point(15, 8))
      - do: hurt(1000, each(mobs, it.kind == lich))
      - wait: 1
      - expect: kills(lich) == 2 and zone.times_said("first to lay") == 1
