# What players from before a patch are owed. See docs/how-to/patch-a-live-world.md.
migrations:
  1:
    help: The elder's reward now has a jar of honey, so those who have had the reward get one.
    when: hunt == "done"
    do:
      - exchange(create(honey))
      - send(self, hint, words="The elder has sent you honey, for the wolves.")

scenarios:
  a hunter from before the patch keeps its tally, and one who had finished gets honey once:
    map: {size: [20, 20]}
    actors:
      hunter: {player: true, saved: {vars: {hunt: taken, wolves_slain: 7}}}
      veteran: {player: true, saved: {vars: {hunt: done, wolves_slain: 10}}}
    steps:
      - expect: hunter.hunt_kills == 7 and not hunter.has(honey)
      - expect: veteran.held(honey) == 1
      - {as: veteran, do: rejoin()}
      - expect: veteran.held(honey) == 1
