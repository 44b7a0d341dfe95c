# Leaderboards. A rule scores on one with add_score("wolves", 1) or best_score("race", 90).
#
# A board is just a text, so "wolves {this_week}" starts afresh each week. Guests are not ranked.
params:
  main_leaderboard: score             # the one that a client gets if it names none

records:
  leaderboard_entry:
    fields:
      board: ""
      player: {type: character}
      score: 0

rankings:
  leaders: {of: leaderboard_entry, by: score, per: board}

transactions:
  add_score:
    args:
      board: text
      points: number
    let:
      entry: leaderboard_entry[key_of(self, board)]
    when: has_account
    do: entry.board = board; entry.player = self; entry.score += points

  best_score:
    args:
      board: text
      points: number
    let:
      entry: leaderboard_entry[key_of(self, board)]
    when: has_account and (not exists(entry) or points > entry.score)
    do: entry.board = board; entry.player = self; entry.score = points

commands:
  leaderboard:
    help: Show ten places of a leaderboard, and your own.
    args:
      board: {type: text, max: 64, default: ""}
      skip: {type: whole, max: 10000, default: 0}
    rate: 1
    burst: 5
    let:
      shown: board if board != "" else main_leaderboard
      entry: leaderboard_entry[key_of(self, shown)]
      page: leaders(shown, skip=skip)
      scores: "[each.score for each in page]"
      names: "[each.player for each in page]"
      own_place: place_in(leaders, entry) if has_account else 0
      own_score: entry.score if has_account else 0
    do: send(self, leaderboard, board=shown, skip=skip, names=names, scores=scores, place=own_place, score=own_score)
