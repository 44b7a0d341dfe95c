# Every way of moving, sensing and shooting, in one small zone, for random play. Nothing teleports.
format: 1
name: Wilds
player:
  {health: 150, speed: 6, respawn: 1, view: 18, faction: heroes, abilities: [sword, shoot, salve],
   vars: {din: {default: 0.8, seen_by: owner}}, noise: din, scent: 4}
effects:
  burn: {duration: 1, damage: 5}
  dazed: {duration: 1, stun: true}
  rooted: {duration: 1, speed: 0}
abilities:
  sword: {range: 2, damage: 25, cooldown: 0.5, effect: dazed}
  bite: {range: 1, damage: 4}
  shoot: {range: 20, damage: 20, cooldown: 0.5, projectile: arrow, spread: 4, effect: rooted}
  salve: {range: 20, heals: 20, projectile: arrow}
  sling: {range: 15, damage: 3, projectile: arrow, aim: estimate, acceleration: true}
  hex: {range: 15, damage: 5, area: 2, cooldown: 3, cast_time: 0.3, projectile: wisp, aim: straight}
projectiles:
  arrow: {speed: 40}
  wisp: {speed: 7, range: 30, brain: wisp}
mobs:
  beast: {health: 40, speed: 5, faction: beasts, enemies: [heroes], abilities: [bite], memory: 4}
  cub: {extends: beast, brain: cub}
  ox: {extends: beast, radius: 0.7, speed: 4}
  bird: {extends: beast, radius: 0.2, turn_rate: 360, steering: {cohesion: 2}, brain: bird}
  hawk: {extends: beast, brain: hawk, always_awake: true}
  porter: {extends: beast, gives_way: true, brain: porter}
  hunter:
    {extends: beast, abilities: [sling, hex], fov: 140, turn_rate: 270, hearing: 9, brain: hunter}
squads:
  pack:
    members: [{mob: ox, role: van}, {mob: cub, count: 3, role: wing}]
    range: 15
    memory: 4
    vars: {losses: 0}
    brain: pack
brains:
  wisp:
    enter: fly(0.2); home_in(target)
    rules: [{event: touched, interrupt: true, do: explode()}]
  bird:
    rules:
      - {when: distance(nearest_enemy) < 4, do: "evade(nearest_enemy, 6)"}
      - {do: "flock(home, 12)"}
  hawk:
    rules:
      - {when: exists(nearest_enemy), cooldown: 4, do: "pursue(nearest_enemy); make_noise(10)"}
      - {when: idle, do: "seek(point(random(0, 70), random(0, 40))); arrive(home)"}
  porter:
    rules: [{event: attacked, do: flee(source)}, {do: patrol()}]
  cub:
    rules:
      - {event: attacked, do: "tell(foe, source); squad.losses += 1"}
      - {do: obey()}
  pack:
    states:
      march:
        enter: form(wedge)
        rules:
          - {event: [enemy_spotted, told(foe)], do: goto(hunt)}
          - {event: new_leader, do: form(line)}
          - {do: patrol()}
      hunt:
        enter: focus(target, van); flank(target, wing)
        rules:
          - {when: not exists(target), do: goto(march)}
          - {event: member_died, do: "form(ring); wait(1); station(self); wait(1); focus()"}
  hunter:
    states:
      walk:
        rules:
          - {event: [enemy_spotted, attacked], do: goto(hunt)}
          - {event: noise, do: face(last_known(source))}
          - {do: patrol()}
      hunt:
        rules:
          - {when: not exists(target), do: goto(back)}
          - {event: incoming, do: dodge()}
          - {when: exists(target), cooldown: 5, do: take_cover()}
          - {when: sees(target), do: attack(target)}
          - {when: scent_of(target) > 0, do: track(target)}
          - {do: "approach(last_known(target)); turn(170)"}
      back:
        enter: forget(); retrace(); goto(walk)
zones:
  wilds:
    max_players: 4
    max_projectiles: 6
    far_mobs: {beyond: 14, sleep: true}
    map:
      size: [70, 40]
      obstacles:
        - rect: [34, 0, 0.1, 17]
        - rect: [34, 20, 0.1, 20]
        - circle: [15, 20, 3]
        - polygon: [[48, 6], [56, 8], [50, 9], [49, 15]]
      doors:
        gate: {rect: [34, 17, 0.1, 3], open: true}
      terrain:
        mud: {cost: 2, holds_scent: false, areas: [rect: [20, 0, 3, 40]]}
        lava: {hazard: burn, areas: [circle: [52, 28, 4], rect: [6, 28, 8, 0.3]]}
    attractors: {lure: {at: [52, 28], radius: 20}}
    repulsors: {stench: {at: [5, 5], radius: 10, for: bird}}
    routes:
      across: {points: [[5, 12], {at: [64, 20], face: [0, 0], do: cue(turn), pause: 1}]}
      about: {points: [[28, 5], [28, 35], [42, 35], [42, 5]], order: random}
    triggers:
      swing: {when: idle, do: "wait(9); close_door(gate); wait(2); open_door(gate)"}
    spawns:
      - {squad: pack, at: [28, 30], count: 2, spread: 4, route: [across, about], respawn: 4}
      - {mob: bird, at: [48, 22], count: 10, spread: 4, respawn: 2}
      - {mob: hawk, at: [60, 35], respawn: 2}
      - {mob: porter, at: [28, 18], count: 8, spread: 4, route: across, respawn: 2}
      - {mob: hunter, at: anywhere, count: 3, route: [across, about], respawn: 2}
