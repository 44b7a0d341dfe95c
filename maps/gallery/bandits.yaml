# A gang that works together. The lookout patrols and calls for help, the bandit avenges his friends,
# and the surgeon patches up whoever is worst off. The two specialists extend the bandit's brain.

abilities:
  dagger: {damage: 6}
  stitch: {range: 8, heals: 20, cast_time: 1, cooldown: 4}

mobs:
  bandit:
    look: bandit
    health: 80
    sight: 7
    faction: bandits
    enemies: [heroes]
    abilities: [dagger]
    brain: bandit
  lookout: {extends: bandit, speed: 3, brain: lookout, look: {colour: darkolivegreen}}
  bandit_surgeon: {extends: bandit, abilities: [dagger, stitch], brain: surgeon, look: {trim: white}}

brains:
  bandit:
    rules:
      - event: spawn
        do: say("Reporting for duty.")
      - event: got_home
        do: say("Must have been the wind.")
    states:
      post:
        rules:
          - event: [enemy_spotted, attacked, called]
            do: goto(brawl)
          - event: ally_hurt
            do: hate(attacker); say("Hands off my friend!"); goto(brawl)
      brawl:
        rules:
          - when: not exists(target) or distance(home) > 14
            do: go_home(); goto(post)
          - event: enemy_lost
            do: say("Where did you go?")
            tasks: keep
          - when: health_pct < 30 and exists(nearest_ally) and distance(nearest_ally) > 3
            once: true              # once per fight
            do: say("Cover me!"); approach(nearest_ally, 1)
          - do: attack(target)

  lookout:
    extends: bandit
    states:
      post:
        inherit: first              # otherwise the bandit's rules would follow the endless patrol
        rules:
          - event: waypoint(3)
            tasks: front            # the patrol resumes afterwards
            choose:
              - {weight: 3, do: say("All is well."); wait(1)}
              - {weight: 1, do: say("All is dull."); wait(3)}
          - do: patrol()
      brawl:
        enter: say("Intruder!"); call_for_help(16)

  surgeon:
    extends: bandit
    states:
      brawl:
        rules:
          - when: weakest_ally.health_pct < 60 and ready(stitch)
            do: cast(stitch, weakest_ally)

scenes:
  hideout:
    routes:
      rounds: [[66, 56], [84, 56], [84, 66], [66, 66]]
    spawns:
      - {mob: lookout, at: [66, 56], route: rounds, respawn: 30}
      - {mob: bandit, at: [75, 63], respawn: 30}
      - {mob: bandit_surgeon, at: [77, 64], respawn: 30}

scenarios:
  the lookout reports, and walks on after a remark at the third corner:
    actors:
      scout: {find: lookout}
    steps:
      - {expect: scout.said("Reporting"), within: 1}
      - {expect: scout.said("All is"), within: 12}
      - expect: scout.distance(point(84, 66)) < 1
      - {expect: "scout.distance(point(66, 66)) < 1", within: 11}

  the lookout calls the gang, misses his foe and goes back:
    map: &den {size: [70, 20]}
    routes: {beat: [[20, 10], [22, 10]]}
    actors:
      scout: {mob: lookout, at: [20, 10], route: beat}
      thug: {mob: bandit, at: [10, 10]}
      hero: {player: true, at: [25, 10]}
    steps:
      - {expect: scout.said("Intruder") and thug.target == hero, within: 1}
      - wait: 1
      - do: teleport(hero, 65, 10)
      - {expect: scout.said("Where did you go"), within: 1}
      - {expect: scout.said("the wind") and scout.state == post, within: 15}

  a bandit avenges a friend who is struck from afar:
    map: *den
    actors:
      victim: {mob: bandit, at: [20, 10]}
      thug: {mob: bandit, at: [16, 10]}
      hero: {player: true, at: [30, 10]}
    steps:
      - {as: hero, do: "cast(firebolt, victim)"}
      - {expect: thug.said("Hands off") and thug.target == hero, within: 2.5}

  the surgeon heals the weakest of the gang:
    map: *den
    actors:
      doctor: {mob: bandit_surgeon, at: [20, 10]}
      scratched: {mob: bandit, at: [21, 10]}
      wounded: {mob: bandit, at: [22, 12]}
      hero: {player: true, at: [24, 10]}
    steps:
      - do: hurt(35, scratched); hurt(50, wounded)
      - {expect: wounded.health == 50 and scratched.health == 45, within: 3}

  a beaten bandit runs to his nearest friend, once:
    map: *den
    actors:
      thug: {mob: bandit, at: [20, 10]}
      friend: {mob: bandit, at: [14, 10], speed: 0, sight: 0}
      hero: {player: true, at: [21, 10]}
    steps:
      - {expect: thug.state == brawl, within: 1}
      - do: hurt(60, thug)
      - {expect: thug.distance(friend) < 2.5, within: 3}
      - {expect: thug.distance(hero) < 2, within: 3}
      - {expect: thug.times_said("Cover me") == 1 and thug.distance(hero) < 2, throughout: 3}
