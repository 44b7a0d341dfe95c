# A world with a little of everything that a client must keep track of.
name: Conformance
tick_rate: 50
slots: [hand]
modules: [bank]
channels: {news: {}}
items:
  coin: {}
  melon: {heals: 20}
  medal: {bound: true}
  sabre: {slot: hand, properties: {edge: 5, maker: Zoë}}
projectiles: {arrow: {speed: 15}}
effects: {haste: {duration: 0.4, multiplies: {speed: 2}}}
abilities:
  shoot: {range: 20, damage: 30, projectile: arrow}
  quake: {damage: 5, area: 4, around: self, cast_time: 0.3, duration: 0.4, every: 0.2}
  rush: {effect: haste, on: ally}
player:
  speed: 12
  abilities: [shoot, quake, rush]
  items: {coin: 10, melon: 2, medal: 1, sabre: 1}
  vars:
    title: {default: Novice, seen_by: everyone}
    mana: {default: 2.5, seen_by: owner}
    is_sworn: {default: false, seen_by: everyone}
    camp: {type: place, seen_by: owner}
    laps: {type: list, of: number, seen_by: owner}
    slain: {type: map, seen_by: owner}
  rules:
    - {event: killed, do: "slain[victim.kind] += 1"}
commands:
  swear:
    args: {words: text}
    do: title = words; is_sworn = true; mana -= 3.25; camp = point(3, 4); zone.weather = "rain"
  lap:
    args: {seconds: number}
    do: laps = laps[-1:]; laps.add(seconds); zone.runners.add(name); send(self, lapped, laps=laps)
  forget: {do: slain.clear()}
  crank: {do: open_door(gate)}
  report: {args: {words: text}, do: "chat(news, words)"}
mobs:
  rat: {health: 50, speed: 3, loot: {coin: 1}, brain: scurry}
  sage: {speed: 0, dialogue: riddle}
brains:
  scurry: {rules: [{when: idle, do: wander(3)}]}
dialogues:
  riddle:
    ask: {say: "Well met, {source}.", choices: [{say: Go on., goto: tell}, {say: Goodbye.}]}
    tell: {say: That is all., choices: [{say: Goodbye.}]}
quests:
  rats: {giver: sage, steps: [{kill: rat}], rewards: {coin: 3}}
zones:
  yard:
    map: {size: [40, 20], doors: {gate: {rect: [30, 0, 1, 20]}}}
    entry: [5, 10]
    vars:
      weather: {default: fair, seen_by: everyone}
      runners: {type: set, seen_by: everyone}
    portals: [{at: [5, 17], to: cave}]
    spawns:
      - {mob: rat, at: [14, 10], respawn: 0.5}
      - {mob: sage, at: [5, 8]}
  cave:
    map: {size: [20, 20]}
    entry: [10, 10]
    spawns: [{mob: rat, at: [14, 14]}]
