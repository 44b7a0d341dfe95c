"""Minimax search with alpha-beta pruning, for a fight or for a script's game.

    alpha_beta       the search itself
    game_interface   the questions that the search asks of either kind of game
    fight_game       a fight as a game: turns, chance and scoring
    fight_setup      choosing the combatants, and sampling their random amounts
    fight_moves      the moves that a combatant has in one round
    fight_rounds     simulating one round
    fight_damage     simulating abilities and effects
    fight_positions  saving and loading positions in the zone's own tables

In a fight, `who` is a combatant's index, and combatant 0 is the thinker: the mob that is searching.
The scratch is in `ai.core.minimax_scratch`, the actions are in `ai.actions.decisions`, and scripts'
games are in `ai.scripting.game_adapter`. This package may import `ai.combat`, `ai.steering` and the
layers below them, and `world`, but not `ai.squads`, `ai.goap` or `ai.ecology`.
"""
