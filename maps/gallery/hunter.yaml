# Perception. The hunter patrols one of two routes and turns towards noises. He shoots what he sees
# and dodges projectiles. When he loses sight he follows the scent. Where the stream breaks it, he
# searches by pathfinding, then gives up and retraces his steps. He never walks on lava.

abilities:
  hunting_bow: {range: 8, damage: 10, cooldown: 2, projectile: arrow, spread: 2, look: bow}

mobs:
  hunter:
    look: {shape: bandit, colour: "#6b4f2a", trim: darkolivegreen}
    health: 200
    speed: 4.5
    sight: 12
    fov: 140
    turn_rate: 270
    hearing: 8
    memory: 20
    faction: hunters
    enemies: [heroes]
    abilities: [hunting_bow]
    brain: hunter

brains:
  hunter:
    think_every: 0.25
    states:
      calm:
        rules:
          - event: [enemy_spotted, attacked]
            interrupt: true
            do: goto(shooting)
        states:
          patrolling:
            rules:
              - event: noise
                do: say("Who goes there?"); face(last_known(source)); wait(1)
              - do: patrol()
          returning:
            enter: retrace(); goto(patrolling)
      hunting:
        rules:
          - when: not exists(target) or not target.inside(moor)
            interrupt: true
            do: goto(giving_up)
          - when: sees(target)
            interrupt: true
            do: goto(shooting)
        states:
          tracking:
            enter: approach(last_known(target))
            rules:
              - event: task_failed
                do: goto(searching)
              - do: track(target); face(target)
          searching:
            enter: say("The trail ends here.")
            rules:
              - when: state_time > 6
                do: goto(giving_up)
              - do: wander(5, last_known(target)); turn(120); turn(120)
      shooting:
        rules:
          - when: not exists(target) or not target.inside(moor)
            do: goto(giving_up)
          - event: incoming
            do: cue(sidestep); dodge()
          - when: lost_for(target) > 0.7
            do: goto(tracking)
          - while: sees(target)
            do: attack(target)
          - do: face(last_known(target)); wait(0.25)
      giving_up:
        enter: say("Another day."); forget(); goto(returning)

scenes:
  moor:
    regions:
      moor: {rect: [284, 0, 46, 72]}
    routes:
      ridge: [[294, 16], [318, 16]]
      heath: [[294, 16], [318, 16], [318, 7], [294, 7]]
    spawns:
      - {mob: hunter, at: [294, 16], route: [ridge, heath], respawn: 30}

scenarios:
  the hunter hears, shoots, sidesteps, tracks, searches, gives up and retraces his steps:
    vars: {burnt: false}
    triggers:
      lava_watch: {every: 0.05, when: "any(mobs, it.on_terrain(lava))", do: burnt = true}
    actors:
      tracker: {find: hunter}
      hero: {player: true, at: [311, 26]}
    steps:
      - {expect: tracker.state == patrolling and tracker.x > 309, within: 6}
      - {as: hero, do: "move_to(314, 26); move_to(314, 22)"}
      - {expect: tracker.said("Who goes there") and not tracker.sees(hero), within: 1.5}
      - {expect: tracker.state == shooting, within: 1}
      - {expect: hero.health < 300, within: 2}
      - {as: hero, do: "cast(sling, tracker)"}
      - {expect: tracker.health == 200, throughout: 1.2}
      - expect: tracker.cued(sidestep)
      # Round the crags, past the lava, and away down the stream.
      - as: hero
        do:
          - move_to(314, 28); move_to(297, 28); move_to(295, 47); move_to(306, 49)
          - move_to(306, 56); move_to(328, 55); move_to(328, 70)
      - {expect: tracker.state == tracking, within: 8}
      - {expect: tracker.state == tracking and tracker.x < 298 and tracker.y > 40, within: 12}
      - {expect: tracker.state == searching and tracker.y > 49, within: 6}
      - {expect: tracker.state == returning and tracker.said("Another day"), within: 10}
      - {expect: tracker.x < 298 and tracker.y < 40, within: 12}
      - {expect: tracker.state == patrolling and tracker.y < 17, within: 12}
      - expect: not burnt

  the hunter will not follow a trail through lava:
    map:
      size: [60, 30]
      obstacles: [{rect: [14, 0, 1, 14]}]
      terrain: {lava: {hazard: scorched, areas: [{rect: [22, 0, 4, 30]}]}}
    regions: {moor: {rect: [0, 0, 60, 30]}}
    routes: {beat: [[4, 16], [5, 16]]}
    actors:
      tracker: {mob: hunter, at: [4, 16], route: beat}
      hero: {player: true, at: [13, 16], speed: 12}
    steps:
      - {expect: tracker.state == shooting, within: 1}
      - {as: hero, do: "move_to(17, 16); move_to(17, 5); move_to(55, 5)"}
      - {expect: hero.has_effect(scorched), within: 3}
      - {expect: tracker.state == searching and tracker.x > 19, within: 8}
      - {expect: not tracker.on_terrain(lava), throughout: 6}
      - {expect: tracker.state == patrolling, within: 15}
