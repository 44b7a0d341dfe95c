# One room for each exhibit, round the hall where players appear. Each exhibit's file has its mobs,
# its brains and the scenarios that show them at work. This file places them, and has the triggers.
#
#      crypt    |    maze     |    arena    |   kennel
#    boss.yaml  | ghosts.yaml | arena.yaml  |  dog.yaml
#   ----   -----+-----   -----+-----   -----+-----   ----
#                       hall: hall.yaml
#   ----   -----+-----   -----+-----   -----+-----   ----
#    gatehouse  |    camp     |   hideout   |   market
#    gate.yaml  |  camp.yaml  |bandits.yaml | market.yaml
#               |  rats.yaml  |             |
format: 1
name: Gallery
include:
  - hall.yaml
  - boss.yaml
  - ghosts.yaml
  - arena.yaml
  - dog.yaml
  - gate.yaml
  - camp.yaml
  - rats.yaml
  - bandits.yaml
  - market.yaml
scripts: [market.py]

player:
  health: 300
  regen: 3
  speed: 6
  faction: heroes
  abilities: [sword, firebolt, kick, jeer, bandage]
  items: {coin: 5, bone: 1}

abilities:
  sword: {range: 2, damage: 15}
  firebolt: {range: 12, damage: 30, type: fire, cast_time: 1.5, cooldown: 6}
  kick: {range: 2, interrupts: true, cooldown: 8}
  jeer: {range: 15, taunt: 4, cooldown: 8}
  bandage: {range: 10, heals: 60, cast_time: 1, cooldown: 5}

items:
  coin: {}

zones:
  gallery:
    map: map.yaml
    entry: [60, 36]
    regions:
      crypt: {rect: [0, 0, 30, 30]}
      maze: {rect: [31, 0, 29, 30]}
      vault: {rect: [0, 60, 30, 12]}
      camp: {rect: [31, 42, 29, 30]}
    routes:
      rounds: [[66, 56], [84, 56], [84, 66], [66, 66]]
    spawns:
      - {mob: lich, at: [15, 8], respawn: 60}

      - {mob: red_ghost, at: [42, 3], respawn: 15}
      - {mob: pink_ghost, at: [44, 3], respawn: 15}
      - {mob: blue_ghost, at: [46, 3], respawn: 15}
      - {mob: orange_ghost, at: [48, 3], respawn: 15}
      - {item: pill, at: [34, 23], respawn: 20}
      - {item: pill, at: [57, 23], respawn: 20}

      - {mob: gladiator, at: [70, 12], respawn: 10}
      - {mob: gladiator, at: [81, 12], respawn: 10}
      - {item: tonic, at: [75, 4], respawn: 20}
      - {item: breastplate, at: [75, 18], respawn: 30}

      - {mob: dog, at: [105, 12], respawn: 30}
      - {item: bone, at: [105, 12], spread: 10, count: 2, respawn: 40}

      - {mob: gatekeeper, at: [18, 56], respawn: 10}
      - {item: seal, at: [3, 45], respawn: 10}
      - {item: coin, at: [15, 68], count: 3, spread: 2, respawn: 60}

      - {mob: follower, at: [37, 51], respawn: 20}
      - {mob: rat, at: [54, 66], count: 3, spread: 2, respawn: 20}

      - {mob: lookout, at: [66, 56], route: rounds, respawn: 30}
      - {mob: bandit, at: [75, 63], respawn: 30}
      - {mob: bandit_surgeon, at: [77, 64], respawn: 30}

      - {mob: pedlar, at: [97, 53], respawn: 30}
      - {mob: thief, at: [112, 65], respawn: 30}

    vars: {visitors: 0}
    infer:
      - {when: kills(rat) >= 3, assert: rats_angry}
    triggers:
      # hall.yaml
      shrine:                       # no event, so it is tried at intervals, and fires each time
        at: [70, 36]
        every: 2
        when: any(players, it.health_pct < 50, within=3)
        do: apply(blessed, each(players, it.health_pct < 50, within=3)); cue(chime)

      # boss.yaml
      crypt_warning:
        event: entered(crypt)
        do: visitors += 1; whisper(source, "Turn back, visitor number {visitors}.")
      first_victory:
        event: died(lich)
        once: true
        do: shout("{attacker} is the first to lay the lich to rest!"); cue(fanfare)

      # ghosts.yaml
      pill:
        event: taken(pill)
        do: signal(pill); cue(siren)

      # gate.yaml: the gatekeeper decides who is admitted, and this enforces it
      ward:
        event: entered(vault)
        when: not admitted(source)
        do: teleport(source, 15, 53); whisper(source, "A ward throws you back.")

      # rats.yaml
      rat_king:
        when: rats_angry and any(players, within=camp) and not any(mobs, it.kind == rat_king)
        do:
          - forget_kills(rat); retract(rats_angry)
          - spawn(rat_king, at=point(54, 66)); cue(squeal)
      rat_king_leaves:
        event: left(camp)
        when: not any(players, within=camp)
        do: despawn(each(mobs, it.kind == rat_king))
