# A jeweller in the market. His brain opens his dialogue, each ring that he sells is an item
# instance, and jeweller.py handles the command `engrave`.

items:
  ring:
    slot: finger
    properties: {lustre: 1, motto: ""}
    multiplies: {power: lustre}

abilities:
  toss: {range: 8, damage: 10 * held(coin), cost: {coin: 1}}        # more coins, more damage

refusals:
  engraved: That ring has a motto already.

commands:
  engrave:
    help: Have a motto cut into a ring, for a coin.
    args:
      ring: {type: own_item, one_of: [ring]}
      motto: {type: text, min: 1, max: 30}

dialogues:
  rings:
    counter:
      say: A ring for two coins? No two are alike.
      choices:
        - say: I will have one.
          do:
            - exchange(move(coin, 2, giver=source), create(ring, to=source))
            - source.newest(ring).lustre = 1 + floor(random(1, 6)) / 10
            - zone.rings_sold += 1
        - say: Not today.

mobs:
  jeweller: {speed: 0, abilities: [toss], brain: jeweller, look: {shape: merchant, colour: purple}}

brains:
  jeweller:
    rules:
      - event: attacked
        when: ready(toss)
        do: cast(toss, source)
      - event: interact
        when: threat(source) == 0
        do: talk(source, rings)

scenes:
  jewellers:
    vars: {rings_sold: {default: 0, seen_by: everyone}}
    spawns: [{mob: jeweller, at: [116, 50], respawn: 30}]

scenarios:
  the jeweller sells a ring of its own lustre, which can be engraved once:
    map: &shop {size: [20, 20]}
    vars: {rings_sold: 0}
    actors:
      seller: {mob: jeweller, at: [10, 10]}
      hero: {player: true, at: [12, 10]}
    steps:
      - {as: hero, do: interact(seller)}
      - {expect: hero.told("No two are alike"), within: 0.2}
      - {as: hero, do: choose("have one")}
      - expect: hero.newest(ring).lustre > 1 and rings_sold == 1
      - {as: hero, do: "engrave(newest(ring), 'Ever on')"}
      - expect: hero.newest(ring).motto == "Ever on" and hero.held(coin) == 2
      - {as: hero, do: "engrave(ring, 'Never')"}
      - expect: hero.refused(engraved) and hero.held(coin) == 2

  the jeweller pelts an attacker with his takings, and will not serve him:
    map: *shop
    actors:
      seller: {mob: jeweller, at: [10, 10], items: {coin: 2}}
      hero: {player: true, at: [12, 10]}
    steps:
      - {as: hero, do: attack(seller)}
      - {expect: hero.health == 300 - 20 - 10 and not seller.has(coin), within: 3}
      - {as: hero, do: interact(seller)}
      - {expect: not hero.in_dialogue, throughout: 1}
