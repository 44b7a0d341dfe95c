# Doors, and the rooms that the engine finds in a map. The keep is the room behind the wall. Its
# portcullis starts shut and its postern open; map.yaml has both.

mobs:
  sentry: {health: 300, speed: 5, faction: garrison, brain: sentry}
  page: {health: 200, regen: 10, speed: 6, faction: garrison, brain: page, look: {shape: person, colour: firebrick}}

brains:
  sentry:
    rules:
      - event: [door_opened, heard]
        when: source.is_player and not same_room(source)
        do: say("Who goes there?"); approach(entrance(home, source)); wait(8)
      - when: idle
        do: approach(entrance(home)); wait(2)
  page:
    rules:
      - event: attacked
        do: approach(nearest_exit(source)); wait(10); go_home()

commands:
  crank:
    help: Open or shut a door that you stand by.
    args: {door: door}
    rules:
      - {when: "not in_reach(door, 4)", do: refuse(too_far)}
      - {when: is_open(door), do: close_door(door)}
      - do: open_door(door)

scenes:
  keep:
    spawns:
      - {mob: sentry, at: [140, 5], respawn: 20}
      - {mob: page, at: [131, 8], respawn: 20}
    triggers:
      counterweight:                # closes the portcullis again automatically
        event: door_opened(portcullis)
        do: wait(15); close_door(portcullis)

scenarios:
  a shut door stops sight, and a route goes round by the open one:
    actors:
      hero: {player: true, at: [126.5, 18]}
      inside: {mob: page, at: [126.5, 10]}
    steps:
      - expect: not is_open(portcullis) and not inside.sees(hero)
      - {as: hero, do: "move_to(126.5, 12)"}
      - {expect: hero.distance(postern) < 1.5, within: 4}
      - {expect: hero.y < 14 and hero.x < 127, within: 4}

  a player cranks the portcullis up, and it falls again:
    actors:
      hero: {player: true, at: [126.5, 18]}
      inside: {mob: page, at: [126.5, 10]}
    steps:
      - {as: hero, do: crank(portcullis)}
      - expect: is_open(portcullis) and inside.sees(hero)
      - {as: hero, do: "move_to(126.5, 12)"}
      - {expect: hero.y < 12.1, within: 1.1}
      - {expect: not is_open(portcullis), within: 15}

  one who is under way turns when a door shuts ahead, and again when it opens:
    actors:
      hero: {player: true, at: [126.5, 24]}
    steps:
      - do: open_door(portcullis)
      - {as: hero, do: "move_to(126.5, 5)"}
      - {expect: hero.y < 19 and hero.x == 126.5, within: 1}
      - do: close_door(portcullis)
      - {expect: hero.y > 15, throughout: 0.7}
      - expect: hero.x > 130
      - do: open_door(portcullis)
      - {expect: hero.y < 13 and hero.x < 129, within: 1.5}

  the sentry guards the nearest entrance, or the one that a stranger calls at:
    actors:
      guard: {find: sentry}
      hero: {player: true, at: [126.5, 17]}
    steps:
      - {expect: guard.distance(postern) < 3 and guard.y < 14, within: 4}
      - do: open_door(portcullis)
      - {as: hero, do: shout("Hello?")}
      - {expect: guard.distance(portcullis) < 3 and guard.y < 14, within: 8}

  a page who is struck runs out by the nearest exit that is open:
    actors:
      boy: {find: page}
      hero: {player: true, at: [131, 6]}
    steps:
      - {as: hero, do: "cast(sword, boy)"}
      - {expect: not boy.same_room(hero) and boy.distance(postern) < 3, within: 4}
      - {expect: boy.y < 14 and not boy.moving, within: 16}
      - do: open_door(portcullis)
      - {as: hero, do: "cast(sword, boy)"}
      - {expect: not boy.same_room(hero) and boy.distance(portcullis) < 3, within: 3}
