# A zone drawn in Tiled. cellar.tmx has its walls, water, door and entry, the cellarer's spawn and
# patrol route, and the region in front of the door. The cellarer sleeps when no player is near.

mobs:
  cellarer: {speed: 3, brain: cellarer, look: merchant}

brains:
  cellarer:
    rules: [{do: patrol()}]

zones:
  cellar:
    map:
      file: cellar.tmx
      look: {ground: flagstones, obstacles: wall}
      doors: {grille: {look: bars}}
    far_mobs: {beyond: 50, sleep: true}
    triggers:
      latch: {event: entered(threshold), do: open_door(grille)}

scenarios:
  all that is drawn in the cellar is in play:
    zone: cellar
    actors:
      keeper: {find: cellarer}
      hero: {player: true}
    steps:
      - expect: "hero.x == 2 and not is_open(grille) and on_terrain(water, point(16, 2))"
      - {as: hero, do: "move_to(20, 5)"}
      - {expect: is_open(grille), within: 2}
      - {expect: hero.x == 20, within: 2}
      - {expect: keeper.x > 20 and keeper.y > 9, within: 2}

  the cellarer stands still while nobody is there, and then goes on:
    zone: cellar
    vars: {spot: {type: place}}
    actors:
      keeper: {find: cellarer}
      hero: {player: true}
    steps:
      - {expect: keeper.moving, within: 1}
      - {as: hero, do: leave_game()}
      - {expect: not keeper.moving, within: 1}
      - do: spot = keeper
      - {expect: keeper.distance(spot) < 0.01, throughout: 5}
      - {as: hero, do: rejoin()}
      - {expect: keeper.distance(spot) > 1, within: 1.5}
