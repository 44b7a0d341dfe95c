# A squad. The pack's brain sends the van straight at one victim while the wings flank it. A wolf
# that is hit tells the others. The blackboard counts the dead, and at three the rest flee.

abilities:
  fang: {damage: 5, cooldown: 1.5, look: claw}

mobs:
  wolf:
    health: 60
    speed: 5.5
    sight: 9
    faction: wolves
    enemies: [heroes]
    abilities: [fang]
    brain: packmate
  alpha: {extends: wolf, health: 100, look: {shape: wolf, colour: "#3a3a44", size: 1.3}}
  outrunner: {extends: wolf, speed: 6.5, look: {shape: wolf, colour: "#b9a37e"}}

squads:
  pack:
    members:
      - {mob: alpha, role: van}
      - {mob: wolf, count: 2, role: van}
      - {mob: outrunner, count: 2, role: wing}
    vars: {losses: 0}
    brain: pack

brains:
  pack:
    rules:
      - event: member_died
        do: losses += 1
      - event: new_leader
        do: say("Awooo!")
        tasks: keep
    states:
      prowl:
        enter: form(wedge)
        rules:
          - event: [enemy_spotted, told(foe)]
            do: goto(hunt)
          - when: idle
            do: wander(6); wait(3)
      hunt:
        enter: losses = 0; focus(target, van); flank(target, wing)
        rules:
          - when: not exists(target) or target.distance(home) > 20
            do: goto(withdraw)
      withdraw:
        enter: forget(); regroup(); approach(home); wait(3); goto(prowl)

  packmate:
    rules:
      - event: attacked
        do: tell(foe, source)
      - when: squad.losses >= 3 and squad.state != prowl and exists(nearest_enemy)
        do: flee(nearest_enemy, 6)
      - do: obey()

scenes:
  den:
    spawns:
      - {squad: pack, at: [200, 62], respawn: 30}

scenarios:
  the pack falls on one victim, the van from the front and the wings from either side:
    map: &wood {size: [60, 40]}
    spawns: &pack [{squad: pack, at: [20, 20]}]
    actors:
      wolves: {find: pack}
      chief: {find: alpha}
      left: {find: outrunner}
      right: {find: outrunner}
      hero: {player: true, at: [50, 20]}
      bystander: {player: true, at: [38, 20]}
    steps:
      - {as: wolves, do: "move_to(24, 20); wait(2)"}      # time to form the wedge
      - wait: 3
      - do: teleport(hero, 32, 20)
      - {expect: wolves.state == hunt and wolves.target == hero, within: 1}
      - {expect: chief.distance(hero) < 2 and chief.x < hero.x, within: 2}
      - {expect: (left.y - hero.y) * (right.y - hero.y) < -4, within: 3}
      - {expect: "count(mobs, it.target == hero and it.distance(hero) < 2) == 5", within: 5}
      - {expect: bystander.health == 300, throughout: 3}

  a wolf that is struck from beyond its sight tells the pack:
    map: *wood
    spawns: *pack
    actors:
      wolves: {find: pack}
      chief: {find: alpha}
      hero: {player: true, at: [37, 20]}
    steps:
      - {as: wolves, do: wait(1.5)}
      - {expect: wolves.state == prowl, throughout: 0.3}
      - {as: chief, do: wait(1.5)}
      - {as: hero, do: "cast(sling, chief)"}
      - {expect: chief.health < 100, within: 3}
      - {expect: "count(mobs, it.target == hero) == 5", within: 2}

  the next in rank takes the lead, and at three dead the rest run:
    map: *wood
    spawns: *pack
    actors:
      wolves: {find: pack}
      chief: {find: alpha}
      second: {find: wolf}
      third: {find: wolf}
      left: {find: outrunner}
      hero: {player: true, at: [28, 20]}
    steps:
      - {expect: hero.health < 300 and second.distance(hero) < 2 and chief.leads, within: 4}
      - do: hurt(1000, chief)
      - {expect: second.leads and second.said("Awooo") and wolves.losses == 1, within: 0.5}
      - {expect: wolves.state == hunt and second.distance(hero) < 3, throughout: 2}
      - do: hurt(1000, second); hurt(1000, third)
      - {expect: left.leads and wolves.losses == 3, within: 0.5}
      - {expect: "not any(mobs, it.distance(hero) < 6)", within: 3}

  the pack does not follow a player down the hall:
    regions: {hall: {rect: [0, 31, 280, 10]}}
    actors:
      wolves: {find: pack}
      hero: {player: true, at: [200, 55]}
    steps:
      - {expect: hero.health < 300, within: 4}
      - {as: hero, do: "move_to(180, 36)"}
      - {expect: wolves.state == withdraw, within: 6}
      - {expect: wolves.state == prowl, within: 12}
      - expect: not any(mobs, within=hall) and count(mobs, it.distance(wolves) < 6) == 5
