# A zone drawn in Tiled. Its walls, its water, its door, the entry, the cellarer's spawn and round,
# and the region before the door are all in cellar.tmx.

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
