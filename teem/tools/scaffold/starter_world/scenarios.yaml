# yaml-language-server: $schema=world.schema.json
# `teem test` plays these in simulated time.
scenarios:
  a wolf bites a hero, and gives up a long chase:
    map: {size: [100, 20]}          # an empty map; or name a zone, as in `zone: field`
    actors:
      grey: {mob: wolf, at: [10, 10]}
      hero: {player: true, at: [14, 10], speed: 8}    # any stat can be set
    steps:
      - expect: grey.state == fight and hero.health < 200
        within: 3
      - as: hero
        do: move_to(95, 10)
      - expect: grey.state == roam and distance(grey, grey.home) < 1
        within: 20
