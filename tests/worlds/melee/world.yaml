# A small, crowded world that uses nearly every feature, for random play.
#
# tests/invariants.py relies on three habits of it. A teleport comes with cue(blink). A repeating
# timer comes with cue(wind) as it starts and cue(beat) as it fires. Eating takes several ticks.
format: 1
name: Melee
include: [creatures.yaml, brains.yaml]
scripts: [tricks.py]
route_budget: 150 # so that some have to wait

player:
  health: 90
  regen: 2
  speed: 5
  view: 18
  respawn: 1
  faction: heroes
  abilities: [sword, dart, blast, kick, jeer, mend, bash, snare]
  items: {melon: 3, coin: 5, tonic: 1}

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
    vars: {waves: 0}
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
      - {item: melon, at: anywhere, count: 2, respawn: 3}
      - {item: spark, at: anywhere, count: 2, respawn: 2}
    triggers:
      clock:
        event: [spawn, timer(bell)]
        do: start_timer(bell, 3); cue(toll)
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
        do: teleport(nearest(players), 14.2, 10); cue(blink)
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
