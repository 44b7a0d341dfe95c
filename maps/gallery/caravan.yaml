# A squad on a patrol route. The caravan travels between the depot and the well, and goes through
# the pass in file. When attacked, it forms a line against a distant enemy and a ring against a near
# one. If it loses two members, it flees in a column.

abilities:
  pike: {range: 2, damage: 8, cooldown: 1.5, look: spear}

mobs:
  drover: {speed: 4, faction: traders, sight: 14, brain: traveller, look: merchant}
  ewe: {extends: drover, radius: 0.5, look: sheep}
  escort: {extends: drover, health: 150, abilities: [pike], brain: escort, look: guard}

squads:
  caravan:
    members:
      - {mob: drover}
      - {mob: escort, count: 4, role: guard}
      - {mob: ewe, count: 2, role: beast}
    vars: {lost: 0}
    brain: caravan

brains:
  caravan:
    rules:
      - event: member_died
        do: lost += 1
    states:
      march:
        enter: form(wedge, 2)
        rules:
          - event: told(ambush)
            do: goto(alarm)
          - do: patrol()
      alarm:
        enter: lost = 0
        rules:
          - when: not exists(target) or distance(target) > 20
            do: forget(); goto(march)
        states:
          rout:
            when: lost >= 2
            enter: say("Run for it!"); form(column, 1.5); approach(depot)
          circled:
            when: distance(target) < 7
            enter: say("Close the ring!"); form(ring, 2)
          lined:
            enter: say("Form a line!"); form(line, 1.5); approach(target, seconds=0.5)

  traveller:
    rules:
      - event: attacked
        do: tell(ambush, source)
      - do: obey()

  escort:                           # attacks enemies within reach, but does not chase them
    extends: traveller
    rules:
      - while: squad.state == circled and distance(squad.target) < 3
        do: attack(squad.target)

scenes:
  pass:
    regions:
      depot: {circle: [228, 59, 3]}
      waterhole: {circle: [274, 52, 4]}
    routes:
      trade_road:
        order: back_and_forth
        points:
          - {at: [228, 59], do: say("Load up!"), pause: 4}
          - [252, 59]
          - at: [273, 59]
            do: say("Water the sheep."); station(waterhole, beast); wait(6); regroup()
            pause: 3
    spawns:
      - {squad: caravan, at: [228, 59], route: trade_road, respawn: 30}

scenarios:
  the caravan files through the pass, waters its sheep and turns back:
    regions:
      gap: {rect: [250, 57, 4, 4]}
    actors:
      train: {find: caravan}
      boss: {find: drover}
      molly: {find: ewe}
    steps:
      - {expect: boss.said("Load up"), within: 1}
      - {expect: train.x < 229, throughout: 3}
      - {expect: train.x > 240, within: 7}
      - expect: &spread_out train.any(members, it.y < 57.5) and train.any(members, it.y > 60.5)
      - {expect: "train.count(members, abs(it.y - 59) < 0.8) == 7 and any(mobs, within=gap)", within: 8}
      - {expect: train.x > 270, within: 10}
      - expect: *spread_out
      - {expect: boss.said("Water the sheep"), within: 3}
      - {expect: "count(mobs, it.has_role(beast), within=waterhole) == 2", within: 6}
      - expect: not any(mobs, it.has_role(guard), within=waterhole)
      - {expect: not molly.inside(waterhole), within: 8}
      - {expect: train.x < 262 and boss.x < 264, within: 10}

  the caravan meets a far foe in a line and a near one in a ring, and runs in a column:
    map: {size: [80, 40]}
    regions: {depot: {circle: [5, 20, 3]}}
    routes: {road: [[30, 20], [75, 20]]}
    spawns: [{squad: caravan, at: [30, 20], route: road}]
    actors:
      train: {find: caravan}
      boss: {find: drover}
      first: {find: escort}
      second: {find: escort}
      hero: {player: true, at: [48, 20]}
    steps:
      - wait: 1
      - {as: hero, do: "cast(sling, boss)"}
      - {expect: train.state == lined, within: 2}
      - {expect: "count(mobs, abs(it.x - boss.x) < 0.5) == 7", within: 4}
      - {as: hero, do: "approach(boss, 4)"}
      - {expect: train.state == circled, within: 3}
      - {expect: "count(mobs, abs(it.distance(boss) - 2) < 0.5) >= 5", within: 3}
      - {as: hero, do: "approach(boss, 2)"}
      - {expect: hero.health < 300, within: 3}
      - do: hurt(1000, first); hurt(1000, second)
      - {expect: train.state == rout and boss.said("Run for it"), within: 1}
      - {expect: "count(mobs, abs(it.y - 20) < 0.5 and it.x < 28) == 5", within: 8}
      - {expect: train.state == march, within: 8}
