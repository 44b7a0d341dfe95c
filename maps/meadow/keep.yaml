# The ruined keep's archers watch the road, and can be crept up on from behind. Their hound follows a
# scent round corners, and retraces its steps when that ends.

mobs:
  bandit_archer:
    extends: bandit
    look: {shape: bandit, colour: darkolivegreen}
    health: 50
    fov: 150
    turn_rate: 180
    abilities: [bow]
    leash: 20
    brain: archer
  hound:
    look: {shape: dog, colour: "#5a4030"}
    health: 45
    speed: 4.6                      # slower than a player
    sight: 8
    hearing: 6
    faction: bandits
    enemies: [villagers]
    abilities: [bite]
    regen: 5
    brain: tracker

brains:
  archer:
    rules:
      - when: health_pct < 40 and exists(target)
        cooldown: 15
        do: take_cover(); wait(3)
      - event: [enemy_spotted, attacked, called]
        do: attack(target)
      - when: exists(target)
        do: attack(target)

  tracker:
    states:
      kennel:
        rules:
          - event: [enemy_spotted, attacked, called]
            do: goto(chase)
          - event: noise
            do: hate(source); goto(chase)
          - when: idle
            do: wander(3); wait(random(2, 5))
      chase:
        enter: say("Woof!")
        rules:
          - when: not exists(target) or distance(home) > 35
            do: goto(slink)
          - event: task_failed(no_scent)
            do: goto(slink)
          - while: sees(target)
            do: attack(target)
          - do: approach(last_known(target)); cue(sniff); track(target)
      slink:
        enter: forget(); retrace(); goto(kennel)

scenes:
  keep:
    spawns:
      - {mob: bandit_archer, at: [115.5, 68], facing: [112, 58], respawn: 45}
      - {mob: bandit_archer, at: [132, 78], facing: [150, 78], respawn: 45}
      - {mob: hound, at: [124, 84], respawn: 45}

scenarios:
  an archer's arrow takes time to land, and misses one who steps aside:
    map: {size: [60, 40]}
    actors:
      bowman: {mob: bandit_archer, at: [20, 20]}
      hero: {player: true, at: [31, 20]}
    steps:
      - {expect: not bowman.ready(bow), within: 1}
      - {expect: hero.health == 200, throughout: 0.3}
      - {expect: hero.health == 191, within: 0.5}
      - wait: 2.15                  # until the next arrow has just left the bow
      - {as: hero, do: "move_to(31, 23)"}
      - {expect: hero.health == 191, throughout: 1.5}

  an archer does not notice one who stands behind him:
    map: {size: [60, 40]}
    actors:
      bowman: {mob: bandit_archer, at: [20, 20]}
      hero: {player: true, at: [16, 20]}
    steps:
      - {expect: not bowman.in_combat, throughout: 3}

  the hound follows a scent round a wall, and goes back when it ends:
    map: {size: [60, 40], obstacles: [{rect: [18, 0, 2, 22]}, {rect: [28, 6, 2, 34]}]}
    actors:
      dog: {mob: hound, at: [10, 20]}
      hero: {player: true, at: [17, 23], speed: 8}
    steps:
      - {expect: dog.state == chase, within: 1}
      - {as: hero, do: "move_to(22, 23); move_to(26, 4); move_to(33, 4); move_to(33, 12)"}
      - {expect: dog.cued(sniff) and dog.x > 22 and dog.y < 12 and not dog.sees(hero), within: 8}
      - {expect: not hero.moving, within: 2}
      - do: teleport(hero, 58, 38)
      - {expect: dog.state == slink and dog.x > 29, within: 8}
      - {expect: dog.state == kennel and dog.distance(dog.home) < 1, within: 15}
