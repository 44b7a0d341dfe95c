# The rules and commands that run quests. A world that has `quests` takes this by itself.
player:
  rules:
    - event: killed
      when: quests_taken > 0
      do: count_kill(victim)
    - event: talked
      do: talk_about_quests(speaker)
    - event: [joined, got_item, entered]
      when: quests_taken > 0
      do: check_quests()
    - when: quests_watched > 0
      do: check_quests()

commands:
  take_quest:
    help: Take a quest from its giver.
    args: {quest: quest}
    rules:
      - when: not near_giver(quest)
        do: refuse(too_far)
      - do: take_quest(quest)

  finish_quest:
    help: Turn a quest in, and get its rewards.
    args: {quest: quest}
    rules:
      - when: not near_turn_in(quest)
        do: refuse(too_far)
      - do: finish_quest(quest)

  abandon_quest:
    help: Give a quest up.
    args: {quest: quest}
    while_dead: true
    do: abandon_quest(quest)
