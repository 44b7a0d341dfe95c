brains:
  living:
    rules:
      - event: spawn
        do: start_timer(pulse, 2, repeat=true, keep=true); cue(wind)
      - event: timer(pulse)
        do: cue(beat)

  hunter:
    extends: living
    vars: {blows: 0, prey: {default: nobody, seen_by: everyone}}
    infer:
      - {for: players, when: it.has(pelt), assert: marked(it)}
      - {for: players, when: it.health_pct < 20, assert: marked(it)}
    states:
      calm:
        rules:
          - event: [enemy_spotted, attacked, called]
            interrupt: true
            do: prey = source; goto(fight)
          - {event: signal(hunt), when: zone.feud, do: "wander(6)"}
        states:
          roam: {enter: wander(5); goto(rest)}
          rest: {enter: "wait(random(0.5, 2)); goto(roam)"}
      fight:
        enter: call_for_help(8)
        exit: blows = 0
        rules:
          - {event: attacked, do: blows += 1}
          - {when: marked(target), once: true, do: cue(marked)}
          - {when: not exists(target), do: goto(calm)}
          - {when: health_pct < 50 and has(melon), do: eat(melon), tasks: front}
          - {do: attack(target)}

  healer:
    extends: living
    rules:
      - {event: interrupted, do: cue(foiled)}
      - {event: ally_hurt, do: "hate(attacker, 1)"}
      - {when: "weakest_ally.health_pct < 60 and ready(mend)", do: "cast(mend, weakest_ally)"}
      - {when: in_combat and ready(chant), do: cast(chant)}
      - {when: target.casting and ready(kick), do: cast(kick)}
      - {when: distance(target) < 3 and ready(snare), do: "cast(snare); flee(target, 4)"}
      - {event: [enemy_spotted, called], do: "attack(target, using=[bolt])"}
      - {when: exists(target), do: "attack(target, using=[bolt])"}

  boss:
    extends: living
    rules:
      - {event: enemy_spotted, do: cue(roar)}
      - {event: health_below(60), do: apply(enraged)}
    states:
      desperate:
        when: in_combat and health_pct < 40
        enter: shout("To me!")
        rules:
          - {do: "summon(imp, 3)", cooldown: 3, continue: true}
          - {do: attack(target)}
      battle:
        when: in_combat
        rules:
          - {once: true, do: "summon(imp, 2)", continue: true}
          - {when: "count(enemies, within=4) >= 1 and ready(stomp)", do: cast(stomp)}
          - {when: exists(random_threat) and ready(blast), do: "cast(blast, random_threat)"}
          - {do: "attack(target, using=[bite])"}
      lair:
        pick: random
        rules:
          - {when: idle, do: wander(4)}
          - {when: idle, weight: 2, choose: [{do: wait(1)}, {do: 'say("Hrm."); wait(1)'}]}

  brawler:
    extends: living
    rules:
      - {event: [enemy_spotted, called], do: attack(target)}
      - {while: exists(target), do: attack(target)}

  splitter:
    extends: brawler
    rules:
      - {event: death, do: "summon(imp, 2, seconds=5); cue(split); apply(poison, each(enemies, within=3))"}

  guard:
    extends: living
    rules:
      - {event: waypoint, do: cue(waypoint)}
      - {event: got_home, do: cue(back)}
      - {event: enemy_spotted, do: attack(target)}
      - {when: exists(target), do: attack(target)}
      - {do: patrol()}

  companion:
    extends: living
    rules:
      - {event: invited, do: accept(source)}
      - {event: interact, do: "talk(source, gossip)"}
      - {event: received, do: cue(thanks)}
      - {event: heard, when: 'source.is_player and contains(text, "join")', do: invite(source)}
      - {event: heard, when: 'source.is_player and contains(text, "pay") and has(coin)', do: "give(source, coin)"}
      - {when: has(melon), cooldown: 3, do: drop(melon)}
    states:
      helping:
        when: exists(target)
        rules: [{do: attack(target)}]
      following:
        when: exists(leader)
        rules: [{do: follow(leader)}]
      loafing:
        rules:
          - {when: exists(nearest_item(coin)), do: pick_up(nearest_item(coin))}
          - {when: idle, do: wander(6); wait(1)}

  familiar:
    extends: living
    vars:
      charge: {default: 5, min: 0, regen: -1, seen_by: owner}
      mood: {default: meek, seen_by: owner}
      roused: {default: false, seen_by: everyone}
      quarry: {default: nobody, seen_by: owner}
      perch: {type: place, seen_by: owner}
      toy: {type: item, seen_by: owner}
      pulse_rate: 60
    rules:
      - when: exists(target)
        do: 'roused = true; quarry = target; mood = "after {target}"; attack(target)'
      - {when: idle, do: "perch = self; toy = worn(hand); wander(3)"}

  timid:
    extends: living
    vars: {frights: 0}
    rules:
      - {when: jumpy, do: "startle(); flee(nearest_enemy, 6)"}
      - {when: idle, do: wander(10)}
