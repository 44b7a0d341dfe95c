# A camp follower: invite him, talk to him, and lead him to the rats in the far corner.
# examples/follower.py does the same as a bot.

abilities:
  cudgel: {range: 1.5, damage: 8}

mobs:
  follower:
    look: person
    name: Tobin
    health: 150
    regen: 5
    speed: 6
    sight: 8
    faction: heroes
    enemies: [monsters]
    abilities: [cudgel]
    brain: follower

brains:
  follower:
    rules:                          # in every state; `tasks: keep` lets him talk as he works
      - event: invited
        do: accept(source); say("Lead on, {source}.")
      - event: heard                # the first rule to fire consumes the event
        when: source.is_player and mentions(text, name)
        do: say("That is my name, {source}.")
        tasks: keep
      - event: heard
        when: source.is_player and ends_with(text, "?")
        do: say(one_of("Who knows?", "Ask me after supper.", "I was about to ask you."))
        tasks: keep
      - event: heard
        when: source.is_player and ends_with(text, "!")
        do: say(one_of("No need to shout.", "Right away!", "Steady on!"))
        tasks: keep
      - event: heard
        when: source.is_player and ends_with(text, ".")
        do: say(one_of("Quite so.", "If you say so.", "I thought as much."))
        tasks: keep
    states:                         # he is in the first state whose condition is true
      battle:
        when: exists(nearest_enemy)
        rules: [{do: attack(nearest_enemy)}]
      party:
        when: exists(leader)
        rules: [{do: follow(leader)}]
      base:
        rules: [{when: idle, do: wander(3); wait(3)}]

scenes:
  camp:
    spawns: [{mob: follower, at: [37, 51], respawn: 20}]

scenarios:
  the follower puts battle before party, and party before base:
    map: &field {size: [60, 20]}
    actors:
      tobin: {mob: follower, at: [5, 10]}
      hero: {player: true, at: [8, 10]}
      vermin: {mob: rat, at: [42, 10]}
    steps:
      - {expect: tobin.state == base, throughout: 1}
      - {as: hero, do: invite(tobin)}
      - {expect: tobin.state == party and tobin.leader == hero, within: 1}
      - {as: hero, do: "move_to(42, 12)"}
      - {expect: tobin.state == battle, within: 8}
      - {expect: not vermin.alive, within: 8}
      - {expect: tobin.state == party and tobin.distance(hero) < 3, within: 3}
      - {as: hero, do: leave()}
      - {expect: tobin.state == base, within: 1}

  the follower accepts any invitation:
    map: *field
    actors:
      tobin: {mob: follower, at: [5, 10]}
      first: {player: true, at: [8, 10]}
      second: {player: true, at: [20, 10]}
    steps:
      - {as: first, do: invite(tobin)}
      - {expect: tobin.leader == first, within: 1}
      - {as: second, do: invite(tobin)}
      - {expect: tobin.leader == second and tobin.distance(second) < 3, within: 4}

  the follower answers by the last mark, unless he hears his name:
    map: *field
    actors:
      tobin: {mob: follower, at: [5, 10]}
      hero: {player: true, at: [7, 10]}
    steps:
      - {as: hero, do: 'say("Is it far?")'}
      - expect: tobin.said("Who knows") or tobin.said("after supper") or tobin.said("ask you")
        within: 0.5
      - {as: hero, do: say("Hurry!")}
      - expect: tobin.said("No need") or tobin.said("Right away") or tobin.said("Steady on")
        within: 0.5
      - {as: hero, do: say("It is late.")}
      - expect: tobin.said("Quite so") or tobin.said("you say so") or tobin.said("as much")
        within: 0.5
      - {as: hero, do: 'say("Are you there, tobin?")'}
      - {expect: tobin.said("That is my name"), within: 0.5}
      - {as: hero, do: say("no mark at all")}
      - {expect: tobin.times_said() == 4, throughout: 2}
