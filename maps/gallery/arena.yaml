# Gladiators fight each other and any visitor. Their rules are in priority order: health, safety,
# armour, and only then finding a victim.

abilities:
  gladius: {range: 1.5, damage: 10}

effects:
  plated: {duration: 30, armour: 0.5}

items:
  tonic: {heals: 60, on_pickup: eat, look: potion}
  breastplate: {effect: plated, on_pickup: eat, look: shield}

mobs:
  gladiator:
    look: {shape: knight, colour: goldenrod}
    speed: 5
    sight: 16
    regen: 5
    faction: gladiators
    enemies: [gladiators, heroes]   # a faction that lists itself as an enemy fights itself
    abilities: [gladius]
    leash: 19
    brain: gladiator

brains:
  gladiator:
    think_every: 0.25
    params: {nerve: 40}
    rules:
      - event: health_above(nerve)
        do: say("Back for more!")
        tasks: keep
      - event: task_failed(cornered)
        do: say("Then I die fighting!"); attack(nearest_enemy)
      - while: health_pct < nerve and exists(nearest_item(tonic))
        do: pick_up(nearest_item(tonic))
      - while: health_pct < nerve and exists(nearest_enemy)
        do: flee(nearest_enemy)
      - while: count(enemies, it.health_pct > 50, within=5) >= 3
        do: flee(nearest_enemy)
      - while: not has_effect(plated) and exists(nearest_item(breastplate))
        do: pick_up(nearest_item(breastplate))
      - when: exists(weakest_enemy)
        do: attack(weakest_enemy)
      - when: idle
        do: wander(6); wait(1)

scenes:
  arena:
    spawns:
      - {mob: gladiator, at: [70, 12], respawn: 10}
      - {mob: gladiator, at: [81, 12], respawn: 10}
      - {item: tonic, at: [75, 4], respawn: 20}
      - {item: breastplate, at: [75, 18], respawn: 30}

scenarios:
  a gladiator arms himself, and then picks on the weakest:
    map: &sand {size: [40, 30]}
    spawns: [{item: breastplate, at: [14, 15]}]
    actors:
      rufus: {mob: gladiator, at: [20, 15]}
      strong: {player: true, at: [23, 15]}
      weak: {player: true, at: [27, 15], regen: 0}
    steps:
      - do: hurt(100, weak)
      - {expect: rufus.has_effect(plated) and weak.health == 200, within: 2}
      - {expect: weak.health < 200 and strong.health == 300, within: 4}
      - {as: weak, do: "cast(sword, rufus)"}
      - {expect: rufus.health > 90 and rufus.health < 95, within: 1}

  a hurt gladiator breaks off for a tonic, and comes back:
    map: *sand
    spawns: [{item: tonic, at: [12, 15]}]
    actors: &bout
      rufus: {mob: gladiator, at: [20, 15]}
      hero: {player: true, at: [22, 15]}
    steps:
      - {expect: hero.health < 300, within: 1}
      - do: hurt(70, rufus)
      - {expect: rufus.health == 90 and rufus.said("Back for more"), within: 3}
      - {expect: rufus.distance(hero) < 3, within: 3}

  with no tonic, a hurt gladiator runs:
    map: *sand
    actors: *bout
    steps:
      - {expect: hero.health < 300, within: 1}
      - do: hurt(70, rufus)
      - {expect: rufus.distance(hero) > 10, within: 3}

  a gladiator runs from three fit foes, but not from two:
    map: *sand
    actors:
      rufus: {mob: gladiator, at: [20, 15]}
      first: {player: true, at: [22, 15]}
      second: {player: true, at: [22, 16]}
      third: {player: true, at: [39, 29]}
    steps:
      - {expect: rufus.distance(first) < 3, throughout: 2}
      - do: teleport(third, 22, 14)
      - {expect: rufus.distance(first) > 4.5, within: 2}

  a cornered gladiator fights on:
    map: {size: [4, 1]}
    actors:
      rufus: {mob: gladiator, at: [0.5, 0.5]}
      hero: {player: true, at: [2, 0.5]}
    steps:
      - do: hurt(70, rufus)
      - {expect: rufus.said("die fighting") and hero.health <= 270, within: 5}
