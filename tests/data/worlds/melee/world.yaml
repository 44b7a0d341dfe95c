# A small, crowded world that uses nearly every feature, for random play.
#
# The invariant checker relies on these habits of it. A teleport comes with cue(blink). A repeating
# timer comes with cue(wind) as it starts and cue(beat) as it fires. Eating takes several ticks.
# `create` comes with the message `made`, `destroy` with `spent`, and a new property with `altered`.
format: 1
name: Melee
include: [creatures.yaml, brains.yaml, dealings.yaml]
scripts: [tricks.py]
route_budget: 150 # so that some have to wait

player:
  health: 90
  regen: 2
  speed: 5
  view: 18
  respawn: 1
  faction: heroes
  abilities: [sword, dart, blast, kick, jeer, mend, bash, snare, sling]
  items: {melon: 3, coin: 5, tonic: 1, pebble: 6, boots: 1, token: 2}
  wears: [sabre]
  stats:
    strength: {default: 10, min: 1, max: 16, seen_by: owner}
    max_mana: {default: 30, seen_by: everyone}
    spirit: 3
  vars:
    mana: {default: 30, min: 0, max: max_mana, regen: spirit, seen_by: owner}
    infamy: {default: 0, min: 0, max: 9, regen: -0.5, seen_by: everyone}
    xp: {default: 0, seen_by: owner}
    level: {default: 1, seen_by: everyone}
    title: {default: Novice, seen_by: everyone}
    motto: {default: "", seen_by: owner}
    secret: unsaid
    proud: {default: false, seen_by: everyone}
    sheltered: {default: false, seen_by: owner}
    rival: {default: nobody, seen_by: everyone}
    slayer: {default: nobody, seen_by: owner}
    tent: {type: place, seen_by: everyone}
    cache: {type: place, seen_by: owner}
    favourite: {type: item, seen_by: everyone}
    heirloom: {type: item, seen_by: owner}
    deaths: 0
  rules:
    - {event: joined, do: 'motto = "I am {self}"; send(self, hello, level=level)'}
    - {event: left_game, do: "zone.crier = self; exchange(move(token, to=zone)); send(self, farewell)"}
    - {event: died, do: "slayer = attacker; deaths += 1; xp *= 0.9; send(self, mourned)"}
    - {event: died, when: attacker.is_player, do: "exchange(move(worn(hand), to=attacker))"}
    - {event: revived, do: "mana = 1000; send(self, risen)"}
    - {event: killed, do: "xp += victim.max_health / 3; rival = victim; send(self, credited)"}
    - {event: killed(wolf), do: "exchange(create(token)); send(self, made, what=token, many=1)"}
    - {event: entered(den), do: "sheltered = true; send(self, came)"}
    - {event: left(den), do: "sheltered = false; send(self, went)"}
    - {event: got_item, do: "heirloom = item; send(self, got, what=item)"}
    - {event: got_item(charm), do: equip(charm)}
    - {when: xp >= 5 * level, do: "level += 1; spirit += 1; send(self, promoted)"}

zones:
  pit:
    map:
      size: [44, 30]
      obstacles:
        - rect: [14, 4, 0.5, 14]
        - rect: [14.5, 17.5, 9, 0.5]
        - circle: [31, 9, 2]
        - polygon: [[4, 22], [11, 21], [7, 24], [10, 27]]
        - rect: [37, 23, 7, 0.5] # these two seal off the corner
        - rect: [37, 23, 0.5, 7]
    entry: anywhere
    max_players: 6
    max_summons: 8
    max_drops: 5
    routes:
      beat: [[11, 2], [18, 2], [18, 14], [26, 21], [11, 19]]
    regions:
      den: {circle: [20, 10, 5]}
      trap: {rect: [26, 14, 5, 5]}
      shrine: {polygon: [[1, 1], [9, 1], [5, 9]]}
    vars:
      waves: {default: 0, seen_by: everyone}
      news: {default: nothing new, seen_by: everyone}
      stormy: {default: false, seen_by: everyone}
      crier: {default: nobody, seen_by: everyone}
      beacon: {type: place, seen_by: everyone}
      fashion: {type: item, seen_by: everyone}
      tolls: {default: 0, max: 5}
    infer:
      - {when: kills(wolf) + kills(hare) >= 1, assert: feud}
    spawns:
      - {mob: wolf, at: [18, 10], count: 3, spread: 3, respawn: 3}
      - {mob: shaman, at: [20, 13], respawn: 3}
      - {mob: drake, at: [32, 16], respawn: 4}
      - {mob: slime, at: anywhere, count: 2, respawn: 2}
      - {mob: sentry, at: [11, 2], route: beat, respawn: 2}
      - {mob: squire, at: [10, 12], count: 3, spread: 8, respawn: 1}
      - {mob: hare, at: anywhere, count: 2, respawn: 0}
      - {mob: dummy, at: [12, 10], respawn: 2}
      - {mob: pedlar, at: anywhere, count: 2, respawn: 2}
      - {mob: warden, at: [5, 15], respawn: 3}
      - {item: charm, at: anywhere, respawn: 4}
      - {item: melon, at: anywhere, count: 2, respawn: 3}
      - {item: spark, at: anywhere, count: 2, respawn: 2}
    triggers:
      clock:
        event: [spawn, timer(bell)]
        do: start_timer(bell, 3); cue(toll); tolls += 1; stormy = not stormy
      warning:
        event: entered(den)
        do: whisper(source, "Something growls."); signal(hunt)
      pitfall:
        event: entered(trap)
        cooldown: 4
        do: teleport(source, 40, 27); cue(blink)
      rescue:
        at: [40, 27]
        every: 5
        when: any(players, it.x > 37 and it.y > 23)
        # Into a wall, on purpose. The checker would object to a plain number.
        do: teleport(nearest(players), abs(14.2), 10); cue(blink)
      blessing:
        every: 2
        when: any(players, within=shrine)
        do: heal(10, each(players, within=shrine)); heal(1, each(mobs))
      revenge:
        event: [died(wolf), died(hare)]
        when: feud
        cooldown: 6
        do: waves += 1; cue(wave); spawn(imp, 2, at=point(20, 10), seconds=6)
      tithe:
        event: taken
        do: cue(taken); wait(1); say("{source} took {amount}.")
      peace:
        event: heard
        when: contains(text, "sorry")
        cooldown: 10
        do: forget_kills(wolf); retract(feud); despawn(each(mobs, it.kind == imp))
