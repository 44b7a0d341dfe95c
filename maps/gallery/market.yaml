# A pedlar who trades and takes partners, and a thief who is partly written in Python: market.py has
# the condition `unwatched`, the action `gloat`, and a handler for his death.

items:
  apple: {heals: 30}

mobs:
  pedlar: {sight: 6, items: {apple: 20}, brain: pedlar, look: merchant}
  thief: {health: 30, speed: 5, sight: 12, vars: {hauls: 0}, brain: thief}

brains:
  pedlar:
    rules:
      - event: received(coin)
        when: held(apple) >= amount
        do: give(source, apple, amount); whisper(source, "Mind the thief."); approach(home)
      - event: received(coin)       # if the rule above turned it down
        do: say("No sale."); drop(coin, amount)
      - event: heard
        when: source.is_player and mentions(text, "partner")
        do: invite(source)
      - event: heard
        when: source.is_player and in_party and mentions(text, "farewell")
        do: leave(); say("It was a pleasure.")

  thief:
    rules:
      - event: attacked
        do: flee(source, 6)
      - while: unwatched(nearest_item(coin))
        do: pick_up(nearest_item(coin)); gloat()
      - when: idle
        do: wander(3); wait(2)

scenes:
  market:
    spawns:
      - {mob: pedlar, at: [97, 53], respawn: 30}
      - {mob: thief, at: [112, 65], respawn: 30}

scenarios:
  the pedlar gives an apple for each coin:
    map: &square {size: [40, 20]}
    actors: &stall
      seller: {mob: pedlar, at: [10, 10]}
      hero: {player: true, at: [13, 10]}
    steps:
      - {as: hero, do: "give(seller, coin, 2)"}
      - {expect: hero.held(apple) == 2 and hero.held(coin) == 3 and seller.said("thief"), within: 2}

  a pedlar with no apples drops the coin:
    map: *square
    actors:
      seller: {mob: pedlar, at: [10, 10], items: {}}
      hero: {player: true, at: [13, 10]}
    steps:
      - {as: hero, do: "give(seller, coin)"}
      - {expect: seller.said("No sale") and any(items), within: 2}
      - {as: hero, do: pick_up(hero.nearest_item(coin))}
      - {expect: hero.held(coin) == 5, within: 2}

  the pedlar invites a partner, and leaves at a farewell:
    map: *square
    actors: *stall
    steps:
      - {as: hero, do: say("Be my partner.")}
      - wait: 0.5
      - {as: hero, do: accept(seller)}
      - expect: hero.leader == seller
      - {as: hero, do: say("Farewell.")}
      - {expect: not hero.in_party and not seller.in_party, within: 1}

  the thief takes a coin only when nobody is near it, and drops it as he dies:
    map: *square
    actors:
      sneak: {mob: thief, at: [10, 10]}
      hero: {player: true, at: [16, 10]}
    steps:
      - {as: hero, do: "drop(coin, 2)"}
      - {expect: any(items) and sneak.hauls == 0, throughout: 3}
      - {as: hero, do: "move_to(35, 10)"}
      - {expect: sneak.held(coin) == 2 and sneak.hauls == 1 and sneak.said("Haul number 1"), within: 6}
      - do: hurt(30, sneak)
      - {expect: 'sneak.said("Take them") and any(items, it.kind == coin)', within: 1}
