# The ravine's wolves hunt as a pack: two come straight on, and two go round. When three are dead,
# the last one runs.

mobs:
  pack_wolf: {extends: wolf, regen: 8, brain: packmate}
  alpha_wolf: {extends: pack_wolf, health: 110, look: {shape: wolf, colour: "#3a3a44", size: 1.25}}

squads:
  pack:
    members:
      - {mob: alpha_wolf, role: van}
      - {mob: pack_wolf, role: van}
      - {mob: pack_wolf, count: 2, role: wing}
    brain: pack

brains:
  pack:
    states:
      prowl:
        rules:
          - event: [enemy_spotted, told(foe)]
            do: goto(hunt)
          - when: idle
            do: wander(6); wait(random(2, 5))
      hunt:
        enter: say("Awooo!"); focus(target, van); flank(target, wing)
        rules:
          - when: not exists(target) or distance(home) > 30
            do: goto(withdraw)
      withdraw:
        enter: forget(); regroup(); approach(home); goto(prowl)

  packmate:
    rules:
      - event: attacked
        do: tell(foe, source)
      - when: squad.count(members) == 1 and exists(nearest_enemy)
        do: flee(nearest_enemy)
      - do: obey()

scenes:
  ravine:
    spawns:
      - {squad: pack, at: [146, 14], respawn: 30}

scenarios:
  the ravine's wolves attack together, and count towards the elder's ten:
    actors:
      wolves: {find: pack}
      chief: {find: alpha_wolf}
      second: {find: pack_wolf}
      hero: {player: true, at: [150, 20], vars: {hunt: taken}}
    steps:
      - {expect: "count(mobs, it.target == hero and it.distance(hero) < 2) == 4", within: 8}
      - {as: hero, do: "hurt(1000, chief)"}
      - {expect: second.leads and hero.hunt_kills == 1, within: 0.5}
      - {as: hero, do: "hurt(1000, second)"}
      - {expect: hero.hunt_kills == 2, within: 0.5}

  the pack gives up on one who runs, and is whole again at home:
    map: &glen {size: [100, 40]}
    spawns: &pack [{squad: pack, at: [15, 20]}]
    actors:
      wolves: {find: pack}
      chief: {find: alpha_wolf}
      hero: {player: true, at: [25, 20]}
    steps:
      - {expect: wolves.state == hunt, within: 1}
      - do: hurt(50, chief)
      - {as: hero, do: "move_to(95, 20)"}
      - {expect: wolves.state == withdraw, within: 10}
      - {expect: wolves.state == prowl and chief.x < 20 and chief.health_pct == 100, within: 20}

  the pack leaves the wearer of the cloak in peace:
    map: *glen
    spawns: *pack
    actors:
      hero: {player: true, at: [18, 20], wears: [wolf_cloak]}
    steps:
      - {expect: "not any(mobs, it.in_combat)", throughout: 3}
