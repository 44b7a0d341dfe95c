# Evolution. The recruit has the right rules, in the wrong order and with the wrong numbers.
# champion.yaml is the result of this command:
#
#     teem evolve gallery recruit --rules

include: champion.yaml

mobs:
  recruit: {extends: veteran, brain: recruit, look: {colour: olive}}
  champion: {extends: veteran, brain: recruit_evolved, look: {colour: gold}}

brains:
  recruit:
    think_every: 0.25
    params: {nerve: 10, safe_gap: 2, stride: 2}
    evolve:
      params: {nerve: [0, 100], safe_gap: [1, 12], stride: [1, 12]}
      conditions: [ready(salve), ready(quarterstaff), not ready(quarterstaff), health_pct < 60]
      actions: ["cast(quarterstaff, nearest_enemy)", wait(0.3)]
    rules:
      - when: health_pct < nerve and distance(nearest_enemy) < safe_gap
        do: flee(nearest_enemy, stride)
      - when: health_pct < nerve and ready(salve)
        do: cast(salve)
      - when: exists(nearest_enemy)
        do: attack(nearest_enemy)

scenes:
  pit:
    zone: academy
    spawns:
      - {mob: champion, at: [103, 57], respawn: 10}
      - {mob: troll, at: [113, 57], respawn: 10}

scenarios:
  a recruit meets a troll:
    map: &pit {size: [30, 30]}
    actors:
      nick: {mob: recruit, at: [10, 15]}
      brute: {mob: troll, at: [20, 15]}
    steps:
      - {expect: not nick.alive or not brute.alive, within: 40}
    fitness: nick.health - brute.health

  the evolved brain lasts longer, and does more harm:
    map: {size: [61, 30], obstacles: [rect: [30, 0, 1, 30]]}
    actors:
      nick: {mob: recruit, at: [10, 15]}
      brute: {mob: troll, at: [20, 15]}
      chloe: {mob: champion, at: [41, 15]}
      bruiser: {mob: troll, at: [51, 15]}
    steps:
      - {expect: not nick.alive, within: 15}
      - {expect: chloe.alive and bruiser.health < brute.health - 100, within: 25}
