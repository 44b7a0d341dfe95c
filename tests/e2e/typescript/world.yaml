name: Yard
tick_rate: 50
slots: [hand]
classes: {fighter: {}, healer: {}}
items:
  coin: {}
  melon: {heals: 20}
  stew: {heals: 50}
  sabre: {slot: hand}
abilities:
  sword: {range: 2, damage: 30, cooldown: 0.1}
player:
  health: 200
  speed: 15
  abilities: [sword]
  items: {coin: 10, melon: 2, sabre: 1}
  vars:
    level: {default: 1, seen_by: everyone}
    bumps: {default: 0, seen_by: owner}
    cooked: {type: list, of: item, seen_by: owner}
  rules:
    - {event: joined, do: "send(self, greeting, level=level)"}
commands:
  bump: {rate: 50, burst: 100, do: bumps += 1}
  craft:
    args:
      recipe: {type: item, one_of: [stew]}
      count: {type: whole, min: 1, max: 10, default: 1}
    do: exchange(create(recipe, count)); cooked.add(recipe); send(self, crafted, what=recipe, many=count)
mobs:
  rat: {health: 50, speed: 0}
  sage: {speed: 0, dialogue: riddle}
dialogues:
  riddle:
    ask: {say: Well met., choices: [{say: Goodbye.}, {say: Go on., goto: tell}]}
    tell: {say: That is all., choices: [{say: Goodbye.}]}
quests:
  rats: {giver: sage, steps: [{kill: rat}], rewards: {coin: 3}}
zones:
  yard:
    map: {size: [50, 30]}
    entry: [5, 10]
    vars: {weather: {default: fair, seen_by: everyone}}
    portals: [{at: [5, 17], to: cave}]
    spawns:
      - {mob: rat, at: [14, 10], respawn: 600}
      - {mob: sage, at: [8, 8]}
  cave:
    map: {size: [12, 12]}
    entry: [3, 3]
