# Inference. A gatekeeper derives from facts whom to admit:
#
#   carries the seal -> envoy --+
#                               +-> trusted, and not rude -> admitted
#   gave him a coin -> patron --+
#
# `admitted` is a zone fact, so that the `ward` trigger can read it.

items:
  seal: {look: scroll}

mobs:
  gatekeeper: {health: 1000, regen: 50, speed: 0, sight: 8, brain: gatekeeper, look: knight}

brains:
  gatekeeper:
    infer:
      - {for: players, when: it.has(seal), assert: envoy(it)}
      - {for: players, when: envoy(it) or patron(it), assert: trusted(it)}
      - {for: players, when: trusted(it) and not rude(it), assert: zone.admitted(it)}
    rules:
      - event: attacked             # a fact stays true until it is retracted
        do: assert(rude(source)); retract(zone.admitted(source)); say("You will regret that.")
      - event: received(coin)
        do: assert(patron(source)); say("Most generous.")
      - event: heard
        when: source.is_player and rude(source) and mentions(text, "sorry")
        do: retract(rude(source)); say("Hm. Very well.")
      - event: heard
        when: zone.admitted(source) and sees(source)
        do: say("Pass, {source}.")
      - event: heard
        when: source.is_player and sees(source)
        do: say("Apologise." if rude(source) else "Show me the seal, or a coin.")

scenes:
  gatehouse:
    regions: {vault: {rect: [0, 60, 30, 12]}}
    spawns:
      - {mob: gatekeeper, at: [18, 56], respawn: 10}
      - {item: seal, at: [3, 45], respawn: 10}
      - {item: coin, at: [15, 68], count: 3, spread: 2, respawn: 60}
    triggers:
      ward:                         # the gatekeeper decides who is admitted, and this enforces it
        event: entered(vault)
        when: not admitted(source)
        do: teleport(source, 15, 53); whisper(source, "A ward throws you back.")

scenarios:
  a stranger is turned back:
    actors: &visit
      keeper: {find: gatekeeper}
      hero: {player: true, at: [15, 54]}
    steps:
      - {as: hero, do: say("Let me in.")}
      - {expect: keeper.said("Show me the seal"), within: 1}
      - {as: hero, do: "move_to(15, 66)"}
      - {expect: hero.y < 61, throughout: 4}
      - expect: said("A ward throws you back")

  the seal makes an envoy, who is trusted, and so admitted:
    actors:
      keeper: {find: gatekeeper}
      hero: {player: true, at: [15, 54], items: {seal: 1}}
    steps:
      - {as: hero, do: say("Good day.")}
      - {expect: keeper.said("Pass"), within: 1}
      - {as: hero, do: "move_to(15, 66)"}
      - {expect: hero.y > 65, within: 3}

  a patron is admitted until he is rude, and again once he is sorry:
    actors: *visit
    steps:
      - {as: hero, do: "give(keeper, coin)"}
      - {expect: admitted(hero), within: 2}
      - {as: hero, do: "cast(sword, keeper)"}
      - {expect: not admitted(hero), within: 1}
      - {as: hero, do: "move_to(15, 66)"}
      - {expect: hero.y < 61, throughout: 3}
      - {as: hero, do: say("I am sorry.")}
      - {expect: admitted(hero), within: 1}
