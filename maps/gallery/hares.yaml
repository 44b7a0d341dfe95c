# Fuzzy logic. A hare's fear depends on how near an enemy is and how hurt the hare is. That one
# number chooses its state, and pulls the group together as it flees.

mobs:
  hare:
    look: {shape: rabbit, colour: tan}
    health: 40
    regen: 1
    speed: 7
    radius: 0.3
    sight: 14
    faction: hares
    enemies: [heroes]
    steering: {cohesion: fear / 25, separation: 2 - fear / 100}
    brain: hare

brains:
  hare:
    think_every: 0.25
    fuzzy:
      gap: {of: distance(nearest_enemy), sets: {near: [7, 2], middling: [2, 7, 13], far: [7, 13]}}
      health_pct: {sets: {low: [80, 30]}}
      fear:
        sets: {calm: [40, 0], uneasy: [20, 50, 80], terrified: [60, 100]}
        rules:
          - {when: gap is far, then: calm}
          - {when: gap is middling and health_pct is not low, then: uneasy}
          - {when: gap is near or (gap is middling and health_pct is low), then: terrified}
    states:
      bolting:
        when: fear > 62
        rules: [do: "evade(nearest_enemy, 10)"]
      milling:
        when: fear is uneasy
        rules: [do: "flock(home, 8)"]
      grazing:
        rules: [{when: idle, do: wander(5); wait(3)}]

scenes:
  warren:
    zone: academy
    spawns: [{mob: hare, at: [15, 58], count: 8, spread: 4, respawn: 15}]

scenarios:
  at one distance, a fit hare is uneasy and a hurt one bolts:
    map: {size: [60, 40]}
    actors:
      fit: {mob: hare, at: [23, 20], speed: 0.01}
      lame: {mob: hare, at: [37, 20], speed: 0.01, regen: 0}
      hero: {player: true, at: [30, 38]}
    steps:
      - do: hurt(30, lame)
      - {expect: fit.state == grazing and lame.state == grazing and lame.fear < 20, throughout: 1}
      - do: teleport(hero, 30, 20)
      - {expect: fit.state == milling and lame.state == bolting, within: 1}
      - expect: lame.fear > fit.fear + 25
