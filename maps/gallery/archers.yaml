# Projectiles. Behind the fence, three archers shoot at a running target, each with a different
# aiming mode. In the yard, a skirmisher dodges and takes cover, and a conjurer's wisp has a brain.

projectiles:
  arrow: {speed: 18}
  wisp: {speed: 7, range: 40, turn_rate: 150, brain: wisp, look: {shape: flame, colour: orchid}}

abilities:
  true_shot: {range: 18, damage: 8, cooldown: 2, projectile: arrow, aim: exact, look: bow}
  judged_shot: {range: 18, damage: 8, cooldown: 2, projectile: arrow, aim: estimate, acceleration: true, look: bow}
  loose_shot: {range: 18, damage: 8, cooldown: 2, projectile: arrow, aim: estimate, spread: 8, look: bow}
  conjure_wisp: {range: 12, damage: 20, type: fire, area: 2.5, cooldown: 7, projectile: wisp, aim: straight}

mobs:
  marksman:
    look: {shape: bandit, colour: forestgreen}
    sight: 18
    fov: 120
    turn_rate: 120
    faction: archers
    enemies: [targets]
    abilities: [true_shot]
    brain: bowman
  yeoman: {extends: marksman, abilities: [judged_shot], look: {colour: steelblue}}
  novice: {extends: marksman, abilities: [loose_shot], look: {colour: peru}}
  straw_target: {health: 1000, speed: 0, faction: targets, brain: straw_target, look: shield}
  running_target: {extends: straw_target, speed: 3, brain: running_target}
  skirmisher:
    extends: marksman
    look: {colour: firebrick}
    speed: 5
    sight: 13
    turn_rate: 270
    enemies: [heroes]
    leash: 12
    brain: skirmisher
  conjurer:
    look: wizard
    sight: 8
    faction: archers
    enemies: [heroes]
    abilities: [conjure_wisp]
    leash: 8
    brain: bowman

brains:
  bowman:
    rules:
      - event: [enemy_spotted, attacked]
        do: attack(target)
      - when: exists(target)
        do: attack(target)

  straw_target:
    vars: {hits: 0}
    rules:
      - event: attacked
        do: hits += 1; heal(amount)
  running_target:
    extends: straw_target
    inherit: first
    rules: [{do: patrol()}]

  skirmisher:
    extends: bowman
    rules:
      - event: attacked
        when: angle_to(source) > 60
        do: say("On my left!" if side_of(source) < 0 else "On my right!")
        tasks: keep
      - event: incoming
        do: dodge()
      - when: health_pct < 40 and exists(target)
        cooldown: 15
        do: take_cover(); wait(4); heal(30)

  wisp:
    enter: fly(0.4); home_in(target)
    rules:
      - {event: touched, do: explode(), interrupt: true}

scenes:
  range:
    routes:
      rail: [[238, 2], [238, 13]]
    spawns:
      - {mob: marksman, at: [224, 3], respawn: 20}
      - {mob: yeoman, at: [224, 7.5], respawn: 20}
      - {mob: novice, at: [224, 12], respawn: 20}
      - {mob: running_target, at: [238, 2], route: rail, respawn: 5}
      - {mob: skirmisher, at: [224, 23], respawn: 20}
      - {mob: conjurer, at: [255, 19], respawn: 20}

scenarios:
  the archers on the range all hit the running target:
    actors:
      butt: {find: running_target}
      best: {find: marksman}
      middling: {find: yeoman}
      worst: {find: novice}
    steps:
      - {expect: butt.threat(best) > 0 and butt.threat(middling) > 0 and butt.threat(worst) > 0, within: 20}

  an archer does not see behind him, and must turn before he shoots:
    map: &lawn {size: [60, 60]}
    actors:
      archer: {mob: marksman, at: [30, 30], facing: [60, 30]}
      butt: {mob: straw_target, at: [25, 30]}
    steps:
      - {expect: not archer.in_combat, throughout: 2}
      - {as: butt, do: "hurt(1, archer)"}
      - {expect: archer.ready(true_shot) and not archer.faces(butt), throughout: 1.2}
      - {expect: archer.faces(butt) and butt.hits == 1, within: 1.2}

  exact aim hits one who runs away at a slant, and the estimate falls behind:
    map: &lanes {size: [60, 80], obstacles: [{rect: [0, 39, 60, 2]}]}
    routes: {north: [[18, 5], [43, 35]], south: [[18, 45], [43, 75]]}
    actors:
      exact: {mob: marksman, at: [10, 5]}
      rough: {mob: yeoman, at: [10, 45]}
      first: {mob: running_target, at: [18, 5], route: north, speed: 8}
      second: {mob: running_target, at: [18, 45], route: south, speed: 8}
    steps:
      - {expect: first.hits == 1 and not rough.ready(judged_shot), within: 2}
      - {expect: second.hits == 0, throughout: 1}

  allowing for acceleration hits one who runs in a circle more often than exact aim does:
    map: *lanes
    routes:
      north: [[35, 20], [34.7, 21.53], [33.83, 22.83], [32.53, 23.7], [31, 24], [29.47, 23.7],
              [28.17, 22.83], [27.3, 21.53], [27, 20], [27.3, 18.47], [28.17, 17.17], [29.47, 16.3],
              [31, 16], [32.53, 16.3], [33.83, 17.17], [34.7, 18.47]]
      south: [[35, 60], [34.7, 61.53], [33.83, 62.83], [32.53, 63.7], [31, 64], [29.47, 63.7],
              [28.17, 62.83], [27.3, 61.53], [27, 60], [27.3, 58.47], [28.17, 57.17], [29.47, 56.3],
              [31, 56], [32.53, 56.3], [33.83, 57.17], [34.7, 58.47]]
    actors:
      exact: {mob: marksman, at: [20, 20]}
      rough: {mob: yeoman, at: [20, 60]}
      first: {mob: running_target, at: [35, 20], route: north, speed: 5}
      second: {mob: running_target, at: [35, 60], route: south, speed: 5}
    steps:
      - wait: 30
      - expect: second.hits >= 8 and second.hits >= 2 * first.hits

  spread makes the novice miss a standing target that the marksman always hits:
    map: *lanes
    actors:
      exact: {mob: marksman, at: [10, 20]}
      wild: {mob: novice, at: [10, 60]}
      first: {mob: straw_target, at: [18, 20]}
      second: {mob: straw_target, at: [18, 60]}
    steps:
      - {expect: first.hits == 15, within: 30}
      - expect: 0 < second.hits < 14

  a wisp turns after a player who steps aside, and its burst catches a neighbour:
    map: *lawn
    actors:
      mage: {mob: conjurer, at: [20, 30]}
      hero: {player: true, at: [27.5, 30]}
      neighbour: {player: true, at: [30, 35]}
      stranger: {player: true, at: [34, 36]}
    steps:
      - {expect: not mage.ready(conjure_wisp), within: 1}
      - {as: hero, do: "move_to(29, 34)"}
      - {expect: hero.health == 300, throughout: 1}
      - {expect: hero.health == 280 and neighbour.health == 280 and stranger.health == 300, within: 2}

  the skirmisher dodges a pebble that he sees coming:
    map: *lawn
    actors:
      archer: {mob: skirmisher, at: [20, 30]}
      hero: {player: true, at: [31, 30]}
    steps:
      - {as: hero, do: "cast(sling, archer)"}
      - {expect: archer.health == 100, throughout: 2}
      - expect: abs(archer.y - 30) > 1 and hero.health < 300

  a pebble from the side hits the skirmisher, who calls out which side:
    map: *lawn
    actors:
      archer: {mob: skirmisher, at: [20, 30]}
      hero: {player: true, at: [20, 20]}
    steps:
      - {as: hero, do: "cast(sling, archer)"}
      - {expect: archer.health == 90 and archer.said("On my left"), within: 1.5}

  the wounded skirmisher hides behind a crate, and comes out mended:
    actors:
      archer: {find: skirmisher}
      hero: {player: true, at: [233, 25]}
    steps:
      - {expect: hero.health < 300 and not archer.in_cover(hero), within: 2}
      - do: hurt(70, archer)
      - {expect: archer.in_cover(hero) and not archer.moving, within: 3}
      - {expect: archer.in_cover(hero), throughout: 3}
      - {expect: archer.health == 60 and archer.sees(hero), within: 4}
