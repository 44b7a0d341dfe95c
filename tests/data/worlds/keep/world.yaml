# A little of all that is saved and recorded.
format: 1
name: Keep
scripts: [tricks.py]
slots: [hand]

player:
  health: 200
  regen: 0
  speed: 5
  faction: heroes
  abilities: [sword, smite]
  items: {coin: 10, sabre: 1}
  stats: {strength: 10}
  vars:
    xp: 0
    title: Novice
    proud: false
    tent: {type: place}
    favourite: {type: item}
    rival: nobody
    mood: {default: calm, saved: false}
    rung: 0
    luck: 0
  rules:
    - {event: timer(egg), do: rung += 1}

abilities:
  sword: {range: 2, damage: 3, cooldown: 0.5}
  smite: {heals: 1, cooldown: 40}
  bite: {range: 1.5, damage: 2, cooldown: 0.5, effect: poison}

effects:
  poison: {duration: 2, damage: 1, every: 0.5}

items:
  coin: {lasts: 600}
  sabre: {slot: hand, lasts: 600, properties: {edge: 2, maker: ""}, adds: {strength: edge}}
  ring: {single: true, lasts: 600}
  gem: {lasts: 600}
  idol: {single: true, properties: {age: 1}}

commands:
  train:
    args: {words: {type: text, max: 40}}
    do:
      - xp += 2.5; title = words; proud = true; tent = point(3, 4); rival = self; mood = words
      - strength += 3; max_health += 20; favourite = newest(sabre)
      - newest(sabre).edge = 7; newest(sabre).maker = words; hurt(50)
  boil: {do: "start_timer(egg, 60, keep=true)"}
  toll: {do: 'zone.tolls += 1; zone.news = "paid by {self}"'}
  buy:
    args: {whom: entity}
    do: exchange(move(coin, 2, to=whom), move(ring, giver=whom))
  dig: {do: "exchange(create(gem, 100), create(idol)); newest(idol).age = 900; luck = 7"}
  perish: {do: hurt(1000)}

mobs:
  wolf:
    health: 300
    speed: 6
    sight: 6
    faction: wolves
    enemies: [heroes]
    abilities: [bite]
    brain: wolf
  pedlar: {health: 40, speed: 0, items: {ring: 3}}

brains:
  wolf:
    vars: {howls: 0}
    states:
      fight:
        when: in_combat
        enter: howl()
        rules: [{do: attack(target)}]
      roam:
        rules:
          - {event: enemy_spotted, do: attack(target)}
          - {when: idle, do: "wander(2); wait(random(0.2, 0.6))"}

zones:
  yard:
    map: {size: [40, 20]}
    entry: [5, 5]
    max_players: 8
    max_summons: 8
    max_drops: 16
    max_singles: 200
    vars: {tolls: 0, news: none yet}
    spawns:
      - {mob: wolf, at: [25, 10], respawn: 30}
      - {mob: pedlar, at: [7, 5]}
      - {item: ring, at: [5, 6], respawn: 20}
  cellar:
    map: {size: [10, 10]}
    max_players: 1
    max_summons: 0
    max_drops: 1
    spawns: [{mob: wolf, at: [5, 5]}]
