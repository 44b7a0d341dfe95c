"""Checks on a world's content that involve more than one model.

- references: names refer to something, positions are on the map, and totals are within limits
- declarations: variables, stats, equipment, commands and dialogues
- command_arguments: whether a value fits a command's argument
- command_overrides: world commands that replace built-in client commands
- renames: each former name leads to one thing
- migrations: their numbers, and the names that they call old
- records: records, rankings, transactions and channels
- quests: the names in quests and shops, and quests that wait for each other
- portals: the portals between zones
- routing: the names of terrains, influence layers and regions

Checks that need compiled brains are in `ai.lint`. This package may import `resolved`, `specs` and
the layers below `world.content`, but not `loader`.
"""
