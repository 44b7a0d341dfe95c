brains:
  greeter:                          # "enemies" are just the entities that a mob watches for
    rules:
      - event: enemy_spotted
        when: distance(source) < 7
        do: say("The gate is east. Wolves hunt beyond the bridge, so take a melon."); wait(10)

  pecker:
    rules:
      - event: attacked
        do: flee(source, 4)
      - when: idle
        do: wander(4); wait(random(0.5, 2))

  grazer:
    think_every: 0.3
    rules:
      - event: task_failed          # cornered: flee in any direction
        do: wander(12)
      - when: exists(nearest_enemy)
        do: flee(nearest_enemy)
      - when: idle
        do: wander(12); wait(random(1, 5))

  sentry:
    states:
      walk:
        rules:
          - event: [enemy_spotted, attacked, called]
            do: goto(fight)
          - do: patrol()
      fight:
        enter: say("To arms!"); call_for_help(20)
        rules:
          - when: not exists(target) or distance(home) > 25
            do: go_home(); goto(walk)
          - do: attack(target)

  rooter:                           # peaceful until one of them is hurt
    states:
      root:
        enter: wait(random(2, 6))
        rules:
          - event: [attacked, called]
            interrupt: true         # without waiting for the entry task
            do: goto(charge)
          - when: idle
            do: wander(5); wait(random(2, 6))
      charge:
        enter: call_for_help(10)
        rules:
          - when: not exists(target) or distance(home) > 25
            do: go_home(); goto(root)
          - do: attack(target)

  hunter:
    states:
      roam:
        rules:
          - event: [enemy_spotted, attacked, called]
            do: goto(fight)
          - when: idle
            do: wander(8); wait(random(1, 3))
      fight:
        enter: call_for_help(10)
        rules:
          - when: not exists(target) or distance(home) > 35
            do: goto(retreat)
          - when: health_pct < 50 and has(melon)
            do: eat(melon)
            tasks: front
          - when: health_pct < 20
            do: flee(target)
          - do: attack(target)
      retreat:
        enter: go_home(); goto(roam)

  outlaw:
    states:
      watch:
        rules:
          - event: [enemy_spotted, attacked, called]
            do: goto(fight)
          - event: task_failed      # a mob with no patrol route loiters
            do: wander(4); wait(random(2, 5))
          - do: patrol()
      fight:
        enter: say("Your purse or your life!"); call_for_help(15)
        rules:
          - when: not exists(target) or distance(home) > 30
            do: go_home(); goto(watch)
          - when: distance(target) < 3 and random(0, 1) < 0.1
            do: flee(target, 5)
          - do: attack(target)

  sleeper:
    states:
      doze:
        enter: wait(4)              # entry tasks finish first, which leaves time to slip away
        rules:
          - event: [enemy_spotted, attacked]
            do: say("Grrr."); goto(rage)
            tasks: back
      rage:
        rules:
          - when: not exists(target) or distance(home) > 50
            do: go_home(); goto(doze)
          - do: attack(target)
