# The meadow's gameplay: a shop, a quest, a stew, and a guard with a long memory.
refusals:
  no_fire: Stew needs a fire. There is one by the village well.
  no_ingredients: Stew needs one venison and one melon.
  out_of_reach: You are not near enough to reach it.

commands:
  craft:
    help: Cook at the village fire. A stew needs one venison and one melon.
    args: {recipe: {type: item, one_of: [stew]}}
    rules:
      - when: not inside(hearth)
        do: refuse(no_fire)
      - when: not (has(venison) and has(melon))       # so that nobody stirs an empty pot
        do: refuse(no_ingredients)
      - do:
          - wait(2)
          - exchange(destroy(venison), destroy(melon), create(recipe))
          - xp += 5

  steal:
    help: Take a melon from the shopkeeper's stall. The guards do not forget it.
    args: {keeper: entity}
    cooldown: 5
    rules:
      - when: keeper.kind != shopkeeper or distance(keeper) > 4
        do: refuse(out_of_reach)
      - do: exchange(move(melon, giver=keeper)); reputation -= 10; signal(robbed, keeper)

dialogues:
  shop:
    caught:
      when: source.reputation < 0
      say: You again! Five coins for what you took, and I will call off the guards.
      choices:
        - say: Here are five coins.
          do: exchange(destroy(coin, 5, giver=source)); source.reputation = 0
          goto: start
        - say: Never.
    counter:
      say: "What will it be, {source}? You have {source.held(coin)} coins."
      choices:
        - say: "A melon, for {melon.price} coins."
          when: has(melon)
          do: exchange(move(coin, melon.price, giver=source), move(melon, to=source))
          goto: counter
          otherwise: too_dear
        - say: "An iron sword, for {iron_sword.price} coins."
          do:
            - exchange(move(coin, iron_sword.price, giver=source), create(iron_sword, to=source))
            - source.newest(iron_sword).made_for = source.name
          goto: counter
          otherwise: too_dear
        - say: Put a better edge on this sword, for 5 coins.
          when: source.worn(hand) == iron_sword and source.worn(hand).edge < 15
          do: exchange(destroy(coin, 5, giver=source)); source.worn(hand).edge += 1
          goto: counter
          otherwise: too_dear
        - say: "I have a pelt to sell, for {pelt.price} coins."
          when: source.has(pelt)
          do: exchange(destroy(pelt, giver=source), create(coin, pelt.price, to=source))
          goto: counter
        - say: Nothing more.
    too_dear:
      say: Come back when you can pay for it.
      choices:
        - {say: Show me the rest., goto: counter}
        - say: Goodbye.

  wolf_hunt:
    done:
      when: source.hunt == "done"
      say: The flocks sleep soundly, thanks to you.
    reward:
      when: source.hunt == "taken" and source.hunt_kills >= 10
      say: Ten wolves! The village owes you this.
      choices:
        - say: Take the reward.
          do:
            - exchange(create(coin, 30, to=source), create(wolf_cloak, to=source), create(honey, to=source))
            - source.hunt = "done"
            - source.xp += 100
            - source.reputation += 20
          goto: done
    waiting:
      when: source.hunt == "taken"
      say: "That is {source.hunt_kills} of ten. Their den is in the ravine, beyond the wood."
    offer:
      say: Wolves are at our flocks. Will you kill ten of them?
      choices:
        - {say: I will., do: source.hunt = "taken", goto: waiting}
        - say: Not now.

mobs:
  shopkeeper: {speed: 0, faction: villagers, items: {melon: 20}, dialogue: shop, brain: keeper, look: merchant}

brains:
  keeper:
    enter: start_timer(restock, 30, repeat=true, keep=true)
    rules:
      - event: signal(robbed)
        do: shout("Stop, thief! Guards, it was {source}!")
      - event: interact
        do: cue(bell)
      - event: timer(restock)
        when: held(melon) < 20
        do: exchange(create(melon))

scenes:
  market:
    regions:
      hearth: {circle: [28, 17, 3]}
    spawns:
      - {mob: shopkeeper, at: [23, 23]}

scenarios:
  two customers who come in one tick are both served:
    map: &square {size: [60, 20]}
    actors:
      keeper: {mob: shopkeeper, at: [10, 10]}
      ada: {player: true, at: [8, 10]}
      bo: {player: true, at: [12, 10], bind_items: false}
    steps:
      - {as: [ada, bo], do: interact(keeper)}
      - expect: ada.told("What will it be, ada?") and bo.told("What will it be, bo?")
      - {as: [ada, bo], do: choose("A melon")}
      - expect: ada.held(melon) == 4 and bo.held(melon) == 4 and keeper.held(melon) == 18
      - expect: ada.held(coin) == 7 and bo.held(coin) == 7 and keeper.held(coin) == 3  # bo's coins

  a buyer who cannot pay, dies or leaves loses nothing:
    map: *square
    actors:
      keeper: {mob: shopkeeper, at: [10, 10]}
      poor: {player: true, at: [8, 10]}
      frail: {player: true, at: [12, 10]}
      busy: {player: true, at: [10, 12]}
    steps:
      - {as: [poor, frail, busy], do: interact(keeper)}
      - {as: poor, do: "drop(coin, 9); choose('A melon')"}
      - expect: poor.told("when you can pay") and poor.held(coin) == 1 and poor.held(melon) == 3
      - do: hurt(1000, frail)
      - {as: frail, do: choose("A melon")}
      - expect: frail.refused(no_conversation) and frail.held(coin) == 10 - 1    # the tithe
      - {as: busy, do: rejoin()}
      - expect: not busy.in_dialogue and busy.held(coin) == 10
      - expect: keeper.held(melon) == 20 and not keeper.has(coin)

  an iron sword raises damage, and more when it is honed:
    map: *square
    actors:
      keeper: {mob: shopkeeper, at: [10, 10]}
      post: {mob: hen, at: [13, 10], health: 1000, speed: 0}
      hero: {player: true, at: [12, 10], items: {coin: 30}}
    steps:
      - {as: hero, do: "cast(sword, post)"}
      - expect: post.health == 985
      - {as: hero, do: interact(keeper)}
      - {as: hero, do: "choose('iron sword'); equip(iron_sword)"}
      - expect: hero.might == 10 and hero.worn(hand).made_for == "hero"
      - {as: hero, do: interact(keeper)}
      - {as: hero, do: choose("better edge")}
      - {wait: 1}
      - {as: hero, do: "cast(sword, post)"}
      - expect: post.health == 985 - 26 and hero.held(coin) == 0

  ten wolves earn the reward once, and a party shares the credit:
    map: *square
    actors:
      sage: {mob: elder, at: [10, 10]}
      ada: {player: true, at: [8, 10]}
      bo: {player: true, at: [12, 10]}
    steps:
      - {as: [ada, bo], do: interact(sage)}
      - {as: [ada, bo], do: choose("I will")}
      - {as: ada, do: invite(bo)}
      - {as: bo, do: accept()}
      - do: spawn(wolf, 9, at=point(40, 10))
      - {as: ada, do: "hurt(1000, zone.each(mobs, it.kind == wolf))"}
      - {as: bo, do: interact(sage)}
      - expect: bo.told("9 of ten") and bo.message_field(quest, slain) == "9"
      - do: spawn(wolf, at=point(40, 10))
      - {as: ada, do: "hurt(1000, zone.each(mobs, it.kind == wolf))"}
      - {as: bo, do: interact(sage)}
      - {as: bo, do: choose("reward")}
      - expect: bo.held(coin) == 40 and bo.has(wolf_cloak)
      - {expect: bo.level == 3, within: 1.5}
      - {as: bo, do: rejoin()}
      - {do: "teleport(bo, 12, 10)"}
      - {as: bo, do: interact(sage)}
      - expect: bo.told("sleep soundly") and not bo.can_choose("reward") and bo.level == 3
      - expect: bo.max_health == 220

  wolves leave the wearer of the cloak in peace:
    map: *square
    actors:
      grey: {mob: wolf, at: [10, 10]}
      hero: {player: true, at: [12, 10], wears: [wolf_cloak]}
    steps:
      - {expect: grey.state == roam and hero.speed == 5.5, throughout: 1}
      - {as: hero, do: unequip(wolf_cloak)}
      - {expect: grey.target == hero, within: 0.5}
      - {as: hero, do: equip(wolf_cloak)}
      - expect: hero.got_message(hint)

  stew is cooked at the fire, and a cook who walks off keeps the ingredients:
    map: *square
    regions: {hearth: {circle: [10, 10, 3]}}
    actors:
      cook: {player: true, at: [20, 10], items: {venison: 1}}
    steps:
      - {as: cook, do: craft(stew)}
      - expect: cook.refused(no_fire)
      - do: teleport(cook, 10, 10)
      - {expect: 'contains(cook.message_field(hint, words), "craft a stew here")', within: 0.1}
      - {as: cook, do: craft(stew)}
      - {wait: 1}
      - {as: cook, do: "move_to(11, 10)"}
      - {expect: cook.has(venison) and not cook.has(stew), throughout: 2}
      - {as: cook, do: craft(recipe=stew)}
      - {expect: cook.has(stew) and not cook.has(venison) and cook.held(melon) == 2, within: 2}
      - {as: cook, do: craft(stew)}
      - expect: cook.refused(no_ingredients)
      - {as: cook, do: use(stew)}
      - {expect: cook.might == 3 and cook.max_health == 220, within: 2}

  a firebolt costs mana, which comes back:
    map: *square
    actors:
      post: {mob: hen, at: [18, 10], health: 1000, speed: 0}
      mage: {player: true, at: [10, 10], vars: {mana: 35}}
    steps:
      - {as: mage, do: "cast(firebolt, post)"}
      - {expect: post.health == 975, within: 1.1}
      - {expect: not mage.ready(firebolt), throughout: 1.5}
      - {as: mage, do: "cast(firebolt, post)"}
      - expect: mage.refused(cannot_pay) and mage.mana < 15
      - {expect: mage.ready(firebolt), within: 12}
      - {expect: mage.mana == 50, within: 12}
      - {expect: mage.mana == 50, throughout: 2}
      - {as: mage, do: "mana = 0; exchange(create(honey)); use(honey)"}
      - {expect: mage.mana == 50, within: 1.1}

  a guard hunts the thief alone, remembers him, and lets him be once he has paid:
    map: *square
    routes: {beat: [[50, 10], [52, 10]]}
    actors:
      keeper: {mob: shopkeeper, at: [10, 10]}
      watchman: {mob: guard, at: [50, 10], route: beat}
      thief: {player: true, at: [12, 10]}
      honest: {player: true, at: [48, 10]}
    steps:
      - {as: thief, do: steal(keeper)}
      - expect: thief.held(melon) == 4 and keeper.said("it was thief")
      - {as: thief, do: rejoin()}
      - do: teleport(thief, 45, 10)
      - {expect: watchman.target == thief and thief.health < 200, within: 3}
      - do: teleport(thief, 12, 10)
      - {as: thief, do: interact(keeper)}
      - {as: thief, do: choose("five coins")}
      - {expect: watchman.target == nobody, within: 0.5}
      - {expect: watchman.state == walk, within: 5}
      - do: teleport(thief, 48, 10)
      - {expect: watchman.state == walk and honest.health == 200, throughout: 3}

  a thief who cannot pay is killed once, and is then left in peace:
    map: *square
    entry: [48, 10]
    routes: {beat: [[50, 10], [52, 10]]}
    actors:
      watchman: {mob: guard, at: [50, 10], route: beat}
      thief: {player: true, at: [48, 10], health: 30, regen: 0, vars: {reputation: -10}}
    steps:
      - {expect: not thief.alive, within: 5}
      - {expect: thief.alive, within: 6}
      - {expect: thief.health == 30 and watchman.target == nobody, throughout: 5}
      - expect: thief.held(coin) == 9 and thief.got_message(hint)

  two players trade, and a changed offer must be agreed to afresh:
    map: *square
    actors:
      ada: {player: true, at: [10, 10], wears: [iron_sword], bind_items: false}
      bo: {player: true, at: [12, 10], bind_items: false}
    steps:
      - {as: ada, do: "trade(bo, iron_sword)"}
      - {as: bo, do: "trade(ada, coin, 10)"}
      - {as: ada, do: confirm_trade()}
      - {as: bo, do: "trade(ada, coin, 1); confirm_trade()"}
      - expect: ada.in_trade and ada.might == 10
      - {as: bo, do: "trade(ada, coin, 8); confirm_trade()"}
      - {as: ada, do: confirm_trade()}
      - expect: bo.has(iron_sword) and ada.held(coin) == 18 and ada.might == 0 and not bo.in_trade

  a newcomer can pass on neither its coins nor what they buy, but can what it earns:
    map: *square
    actors:
      keeper: {mob: shopkeeper, at: [10, 10]}
      guest: {player: true, at: [12, 10]}
      fence: {player: true, at: [13, 10]}
    steps:
      - {as: guest, do: "give(fence, coin, 10)"}
      - expect: guest.refused(item_bound)
      - {as: guest, do: "drop(coin, 4)"}
      - {as: fence, do: "pick_up(guest.nearest_item(coin))"}
      - expect: fence.refused(kept_for_another)
      - {as: guest, do: interact(keeper)}
      - {as: guest, do: choose("A melon")}
      - expect: guest.held_bound(melon) == 4 and guest.held(coin) == 3
      - {as: guest, do: "exchange(create(pelt)); choose('A melon')"}
      - {as: guest, do: choose("a pelt to sell")}
      - {as: guest, do: "trade(fence, melon)"}
      - expect: guest.refused(item_bound) and guest.held(coin) == 4
      - {as: guest, do: "give(fence, coin, 4)"}
      - {expect: fence.held(coin) == 14 and fence.held_bound(coin) == 10, within: 1}
