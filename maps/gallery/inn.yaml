# Game tree search for a scripted game. Say "play" to the innkeeper, then the number of a square,
# from 1 to 9. inn.py has only the rules of the game; `ponder` finds the moves.

mobs:
  innkeeper: {look: merchant, speed: 0, brain: innkeeper}

brains:
  innkeeper:
    vars: {board: ".........", rival: nobody}
    rules:
      - event: heard
        when: source.is_player and mentions(text, "play")
        do: |
          board = "........."; rival = source
          say("Noughts and crosses! Name a square: 123 / 456 / 789")
      - event: heard
        when: source == rival and is_legal(board, text)
        do: |
          board = marked(board, text)
          ponder(Noughts, board, depth=9)
          board = best_position
          say("I take {best_move}: {pictured(board)}")
      - event: task_failed(no_move)
        do: say("{pictured(board)}")

scenes:
  inn:
    zone: academy
    spawns: [{mob: innkeeper, at: [46, 22], respawn: 10}]

scenarios:
  the innkeeper blocks a line, and takes the win that it is left:
    map: {size: [20, 20]}
    actors:
      host: {mob: innkeeper, at: [10, 10]}
      hero: {player: true, at: [12, 10]}
    steps:
      - {as: hero, do: say("Shall we play?")}
      - {expect: host.said("Name a square"), within: 1}
      - {as: hero, do: say("1")}
      - {expect: host.said("I take 5"), within: 4}
      - {as: hero, do: say("2")}
      - {expect: host.said("I take 3"), within: 1}
      - {as: hero, do: say("9")}
      - {expect: 'host.said("I take 7: xxo / .o. / o.x I win.")', within: 1}
