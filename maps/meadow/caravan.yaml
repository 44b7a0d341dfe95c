# A drover, his sheep and their escort go between the east gate and the bridge. They close ranks
# against a wolf or a bandit, so a traveller who is chased can run to them.

mobs:
  drover: {speed: 3, faction: villagers, enemies: [wolves, bandits], regen: 5, look: merchant}
  ewe: {extends: drover, radius: 0.5, look: sheep}
  escort: {extends: drover, health: 200, speed: 4, abilities: [spear], look: {shape: guard, colour: darkgreen}}

squads:
  caravan:
    members:
      - {mob: drover}
      - {mob: escort, count: 2, role: spears}
      - {mob: ewe, count: 2}
    spacing: 1.6
    brain: convoy

brains:
  convoy:
    states:
      travel:
        enter: form(wedge)
        rules:
          - event: enemy_spotted
            do: goto(defend)
          - do: patrol()
      defend:
        enter: say("Stand close!"); form(ring); focus(target, spears)
        rules:
          - when: not exists(target) or distance(target) > 15
            do: forget(); goto(travel)

scenes:
  east_road:
    routes:
      haul:
        order: back_and_forth
        points:
          - {at: [41, 21.5], pause: 8}
          - [50, 23]
          - [66, 30]
          - {at: [72, 30], do: say("No further. There are wolves beyond the bridge."), pause: 6}
    spawns:
      - {squad: caravan, at: [41, 21.5], route: haul, respawn: 45}

scenarios:
  the caravan goes to the bridge and back, and its escort kills a wolf on the way:
    actors:
      train: {find: caravan}
      driver: {find: drover}
    steps:
      - {expect: driver.said("No further") and driver.x > 70, within: 30}
      - {expect: "train.count(members, it.distance(driver) < 5) == 5", within: 2}
      - {expect: driver.x < 62, within: 15}
      - do: spawn(wolf, at=point(58, 22))
      - {expect: train.state == defend and driver.said("Stand close"), within: 2}
      - {expect: kills(wolf) == 1, within: 12}
      - {expect: train.state == travel and driver.x < 42, within: 15}
