"""A world's game logic for players, in compiled code. It runs at once, not in a mob's think.

    world_commands    the commands that a world declares, and running one rule immediately
    migrations        running one rule of a migration
    dialogues         conversations, their pages and replies
    events            events about players, kill credit, and the checks at the end of a step
    region_crossings  the regions, portals and hazards along a player's path
    hazards           the effects of hazardous terrain
    targeting         how long a player keeps its `target`

Most of these modules run rules, so none may be called from inside an action. An action queues a
player event instead; see `world.events.player_events`.

Connections and sessions are in `server`. This package may import `ai.brains`, the packages below
that, and `world`.
"""
