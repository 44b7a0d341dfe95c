# Life in the village: quests, a stall, and the modules that connect players to each other.
modules: [bank, friends, guilds, mail, leaderboards, market]

params:
  main_leaderboard: wolves
  bank_is_open: inside(village)
  guild_vault_is_open: inside(village)

calendar: {reset_hour: 4, day_length: 1200}

channels:
  trade:
    when: not "trade" in muted_channels
  omens: {}

player:
  vars:
    muted_channels: {type: set}
    bestiary: {type: map, limit: 50, seen_by: owner}      # kills, by kind
    wishes: {default: 0, resets: daily}
  rules:
    - event: killed
      when: not victim.is_player
      do: bestiary[victim.kind] += 1
    - event: killed(wolf)
      when: has_account
      do: add_score("wolves", 1)

commands:
  trade_say:
    help: Speak to every player who listens to the trade channel.
    args: {words: {type: text, min: 1}}
    do: chat(trade, words)
  trade_mute:
    help: Stop hearing the trade channel, or start again.
    rules:
      - when: '"trade" in muted_channels'
        do: muted_channels.remove("trade")
      - do: muted_channels.add("trade")
  wish:
    help: Wish at the village well, three times a day, and at most once an hour.
    zone: meadow
    cooldown: 3600
    real_time: true
    rules:
      - when: distance(point(25, 16.5)) > 4
        do: refuse(out_of_reach)
      - when: wishes < 3
        do: exchange(create(one_of(melon=3, honey=1))); wishes += 1

mobs:
  reeve: {speed: 0, faction: villagers, look: {shape: person, colour: "#7a3f8f"}}
  furrier: {speed: 0, faction: villagers, look: {shape: merchant, colour: "#8a5a34"}}
  pilgrim: {health: 60, speed: 5, faction: villagers, brain: pilgrim, look: {shape: person, colour: "#c9c2b0"}}

brains:
  pilgrim:
    rules:
      - when: not summoner.on_quest(pilgrimage)
        do: despawn()
      - do: follow(summoner)

quests:
  boars:
    title: Boars in the pasture
    text: The boars have rooted up the far pasture. Thin them out.
    giver: reeve
    steps:
      - {kill: boar, count: 2, text: Kill boars}
    rewards: {coin: 12}
    on_finish: xp += 40
  winter_coats:
    title: Winter coats
    text: The furrier is short of pelts. Find two, and take them to her.
    giver: reeve
    turn_in: furrier
    repeats: daily
    steps:
      - {collect: pelt, count: 2, text: Collect pelts}
    rewards: {coin: 15}
  scout_the_ford:
    title: Scout the ford
    text: See whether the ford can be crossed, and tell the elder.
    giver: reeve
    turn_in: nobody
    after: boars
    steps:
      - {reach: ford, text: Reach the ford}
      - {talk: elder, text: Report to the elder}
    rewards: {honey: 1}
  pilgrimage:
    title: The pilgrim
    text: A pilgrim wants company as far as the ford. Keep him alive.
    giver: reeve
    turn_in: nobody
    requires: level >= 2
    repeats: weekly
    steps:
      - escort: pilgrim
        to: ford
        text: Take the pilgrim to the ford
        on_start: summon(pilgrim)
        fails_when: not any(summons, it.kind == pilgrim)
    rewards: {coin: 25}

shops:
  furs:
    title: The furrier's stall
    keeper: furrier
    sells:
      venison: 8
      wolf_cloak: {price: "120 - min(reputation, 40)", requires: level >= 3}
    buys: {pelt: pelt.price, venison: 3, iron_sword: 8}

scenes:
  society:
    regions:
      village: {rect: [6, 6, 29, 27]}
      ford: {circle: [76, 79, 5]}
    spawns:
      - {mob: reeve, at: [15, 23]}
      - {mob: furrier, at: [26, 28]}
    vars:
      is_night: {default: false, seen_by: everyone}
    triggers:
      dusk_and_dawn:
        when: is_night != (time_of_day < 5 or time_of_day >= 21)
        do: is_night = not is_night
      bear_falls:
        event: died(bear)
        do: send(omens, hint, words="A roar echoes through the hills, and stops.")

scenarios:
  the reeve's quests lead from the boars to the ford and back:
    map: &green {size: [60, 20]}
    regions: {ford: {circle: [50, 10, 3]}, village: {rect: [0, 0, 20, 20]}}
    actors:
      reeve: {mob: reeve, at: [10, 10]}
      sage: {mob: elder, at: [14, 10]}
      ada: {player: true, at: [9, 10]}
    steps:
      - {as: ada, do: take_quest(scout_the_ford)}
      - expect: ada.refused(quest_not_open)
      - {as: ada, do: take_quest(boars)}
      - do: spawn(boar, 2, at=point(30, 10))
      - {as: ada, do: "hurt(1000, zone.each(mobs, it.kind == boar))"}
      - expect: ada.quest_ready(boars) and ada.bestiary["boar"] == 2
      - {as: ada, do: finish_quest(boars); take_quest(scout_the_ford)}
      - {as: ada, do: "move_to(50, 10)"}
      - {expect: "ada.quest_progress(scout_the_ford) == 1", within: 10}
      - {as: ada, do: interact(sage)}
      - {expect: ada.quest_done(scout_the_ford) and ada.has(honey) and ada.held(coin) == 22, within: 10}

  the pilgrim is escorted once a week:
    map: *green
    regions: {ford: {circle: [50, 10, 5]}}
    actors:
      reeve: {mob: reeve, at: [10, 10]}
      ada: {player: true, at: [9, 10], vars: {level: 2}}
    steps:
      - {as: ada, do: take_quest(pilgrimage)}
      - {as: ada, do: "move_to(52, 10)"}
      - {expect: ada.quest_done(pilgrimage), within: 12}
      - {expect: "count(mobs, it.kind == pilgrim) == 0", within: 2}
      - skip_to: 2030-01-14 03:59
      - expect: not ada.can_take(pilgrimage)
      - skip: 60
      - expect: ada.can_take(pilgrimage)

  a hunter sells a pelt on the market while offline, and tops the leaderboard:
    map: *green
    regions: {village: {rect: [0, 0, 20, 20]}}
    actors:
      furrier: {mob: furrier, at: [10, 10]}
      ada: {player: true, at: [9, 10], items: {pelt: 2}, bind_items: false}
      bo: {player: true, at: [9, 12], bind_items: false}
    steps:
      - {as: ada, do: "sell_item(furs, pelt); market_sell(pelt, 9); bank_deposit(coin, 14)"}
      - do: spawn(wolf, at=point(40, 10))
      - {as: ada, do: "hurt(1000, zone.each(mobs, it.kind == wolf))"}
      - {as: ada, do: leave_game()}
      - {as: bo, do: "market_buy(cheapest_listings(pelt)[0].key)"}
      - {as: ada, do: rejoin()}
      - {as: ada, do: market_collect()}
      - expect: bo.has(pelt) and ada.held(coin) == 9 and ada.bank.held(coin) == 14
      - {expect: 'leaders("wolves")[0].player == ada', within: 0.1}

  the well grants a wish an hour, even while the player is away:
    actors:
      ada: {player: true, at: [25, 19]}
    steps:
      - {as: ada, do: wish(); wish()}
      - expect: ada.refused(cooldown) and ada.wishes == 1
      - {as: ada, do: leave_game()}
      - skip: 3600
      - {as: ada, do: rejoin()}
      - {as: ada, do: wish()}
      - expect: ada.wishes == 2
      - skip: 86400
      - expect: ada.wishes == 0

  trade chat reaches other zones, but not one who has muted it:
    actors:
      ada: {player: true}
      bo: {player: true, zone: cave}
      cy: {player: true}
    steps:
      - {as: cy, do: trade_mute()}
      - {as: ada, do: trade_say("Pelts wanted")}
      - {expect: 'bo.heard_chat("Pelts wanted")', within: 0.1}
      - expect: not cy.heard_chat()
