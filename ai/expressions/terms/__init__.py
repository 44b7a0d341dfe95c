"""The terms of the brain language: the built-in values that an expression can read.

    bodies       health, speed, effects and other visible state
    brain_state  states, timers, variables, facts and the current event
    calendar     real time: the date, the resets, day and night
    ecology      ages and populations
    items        inventory, equipment and item properties
    numbers      arithmetic, random numbers, time and kill counts
    positions    places and distances
    quests       how many quests a player has
    senses       facing, hearing, scent, last known positions and projectiles
    squads       a mob's squad and role
    targets      targets, nearby entities and the entities of an event
    terrain      doors, terrain, influence layers and rooms
    dispatch     the table of all terms

To add a term, declare it with `ai.core.vocabulary.term` in one of the modules that `dispatch`
lists. A parameter that it does not declare is passed as 0. Its docstring becomes its entry on the
reference page, where "this entity" is the one before the dot, or else the one that is thinking.

Words that change the world are in `ai.actions`. Terms may import the packages below
`ai.expressions` and `world`, but not the interpreter.
"""
