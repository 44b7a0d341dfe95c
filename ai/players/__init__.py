"""A world's own game, in compiled code: what is run for a player at once, and in no mob's think.

    answering   a world's commands, and the doing of one rule
    conversing  dialogues
    targeting   how long a player keeps its `target`
    borders     the regions, portals and hazards along a player's path
    attending   the events about players, and what must be seen to at the end of a step

Most of these run rules, so none may be called from within an action. `world.events.player_events` is the way
round that.
"""
