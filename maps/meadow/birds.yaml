# Finches flock over the poppies outside the east gate, and scatter from whoever walks among them.

mobs:
  finch:
    look: {shape: bird, colour: "#c9973a", trim: "#d8412f", size: 1.4}
    health: 5
    speed: 5.5
    radius: 0.2
    faction: finches
    enemies: [villagers, wolves]
    steering: {separation: 1.5, alignment: 2, cohesion: 1.5, spacing: 0.7, neighbours: 10}
    brain: flocker

brains:
  flocker:
    think_every: 0.3
    rules:
      - when: distance(nearest_enemy) < 3.5
        do: evade(nearest_enemy, 7)
      - do: flock(home, 6)

scenes:
  poppies:
    attractors:
      seeds: {at: [46, 15], radius: 14, strength: 0.8, for: finch}
    spawns:
      - {mob: finch, at: [48, 17], count: 10, spread: 2, respawn: 15}

scenarios:
  finches scatter from a player, and flock again:
    map: {size: [60, 60]}
    spawns: [{mob: finch, at: [30, 30], count: 7, spread: 1.5}]
    actors:
      one: {find: finch}
      hero: {player: true, at: [30, 30]}
    steps:
      - {expect: "not any(mobs, it.distance(hero) < 4)", within: 3}
      - do: teleport(hero, 2, 2)
      - {expect: "count(mobs, it.distance(one) < 5 and it.moving) >= 6", within: 25}
