# The rats in the camp's far corner. Kill three, and a trigger sends their king, who
# stays for as long as a player does.

abilities:
  nip: {damage: 2}

mobs:
  rat:
    health: 24
    radius: 0.25
    sight: 4
    faction: monsters
    enemies: [heroes]
    abilities: [nip]
    leash: 10
    brain: rat
  rat_king: {extends: rat, name: The Rat King, health: 150, loot: {coin: 1}, look: {colour: dimgrey, size: 1.6}}

brains:
  rat:
    states:
      calm:
        rules:
          - event: [enemy_spotted, attacked]
            interrupt: true         # without waiting for the entry tasks below
            do: goto(biting)
        states:
          scurrying:                # a weighted random choice picks the next state
            enter: wander(2); goto(one_of(scurrying=2, grooming=1))
          grooming:
            enter: wait(random(1, 3)); goto(scurrying)
      biting:                       # the leash ends this state once no enemy is left
        rules: [{do: attack(target)}]

scenes:
  nest:
    regions: {camp: {rect: [31, 42, 29, 30]}}
    spawns: [{mob: rat, at: [54, 66], count: 3, spread: 2, respawn: 20}]
    infer:
      - {when: kills(rat) >= 3, assert: rats_angry}
    triggers:
      rat_king:
        when: rats_angry and any(players, within=camp) and not any(mobs, it.kind == rat_king)
        do:
          - forget_kills(rat); retract(rats_angry)
          - spawn(rat_king, at=point(54, 66)); cue(squeal)
      rat_king_leaves:
        event: left(camp)
        when: not any(players, within=camp)
        do: despawn(each(mobs, it.kind == rat_king))

scenarios:
  a rat scurries and grooms by chance, and bites whoever comes near:
    map: {size: [30, 20]}
    actors:
      vermin: {mob: rat, at: [10, 10]}
      hero: {player: true, at: [25, 10]}
    steps:
      - {expect: vermin.state == grooming, within: 30}
      - {expect: vermin.state == scurrying and vermin.moving, within: 4}
      - do: teleport(hero, 10, 10)
      - {expect: hero.health < 300, within: 2}

  three dead rats bring their king, who leaves with the last player:
    actors:
      hero: {player: true, at: [40, 68]}
    steps:
      - {expect: "not any(mobs, it.kind == rat_king)", throughout: 1}
      - do: hurt(100, each(mobs, it.kind == rat))
      - {expect: "any(mobs, it.kind == rat_king) and cued(squeal)", within: 1.5}
      - {expect: "count(mobs, it.kind == rat_king) == 1 and not rats_angry", throughout: 2}
      - do: teleport(hero, 45, 36)
      - {expect: "not any(mobs, it.kind == rat_king)", within: 1}
