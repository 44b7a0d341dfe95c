# The hall. Its shrine, east of the entry, is a periodic trigger.

effects:
  blessed: {duration: 5, heals: 20}

scenes:
  hall:
    triggers:
      shrine:                       # it has no event, so it is polled and fires each time
        at: [70, 36]
        every: 2
        when: any(players, it.health_pct < 50, within=3)
        do: apply(blessed, each(players, it.health_pct < 50, within=3)); cue(chime)

scenarios:
  the shrine blesses only the badly hurt who stand near it:
    actors:
      hurt_near: {player: true, at: [71, 36], regen: 0}
      hurt_far: {player: true, at: [80, 36], regen: 0}
      well: {player: true, at: [69, 36]}
    steps:
      - do: hurt(200, hurt_near); hurt(200, hurt_far)
      - expect: hurt_near.has_effect(blessed) and cued(chime)
        within: 2.5
      - expect: not hurt_far.has_effect(blessed) and not well.has_effect(blessed)
        throughout: 3
      - expect: hurt_near.health > 140 and hurt_far.health == 100

  the exhibits keep to their rooms, and leave the hall in peace:
    regions:
      hall: {rect: [0, 31, 280, 10]}
    actors:
      west: {player: true, at: [15, 32]}
      middle: {player: true, at: [45, 32]}
      east: {player: true, at: [75, 40]}
      by_the_den: {player: true, at: [200, 40]}
      by_the_range: {player: true, at: [240, 32]}
      by_the_moor: {player: true, at: [279, 36]}
    steps:
      - expect: not any(mobs, within=hall) and not any(players, it.in_combat)
        throughout: 60
