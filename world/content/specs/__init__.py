"""The pydantic models of a world's YAML files. Field names are the keys that designers write.

- world: the top level of `world.yaml`
- zones: zones, scenes, spawns and portals
- creatures: players and mobs
- classes: character classes
- abilities: abilities
- effects: buffs and debuffs, armour and stat modifiers
- formulas: the values that may be expressions
- items: items and equipment
- rewards: kill credit, and the sharing of loot
- projectiles: projectiles
- squads: squads and their members
- variables: variables, stats and brain parameters
- brains: brains, states, rules and triggers
- reasoning: fuzzy logic, learning, minimax, GOAP and neural networks
- evolution: needs, traits and the settings of `teem evolve`
- movement: steering, attractors, patrol routes and AI level of detail
- routing: pathfinding settings, influence layers and ways
- commands: the commands that a world adds for players
- dialogues: dialogue pages and replies
- quests: quests and shops
- records: records, rankings and channels
- calendar: the time zone, the resets and the length of a day
- renames: `was`, the former names of things
- migrations: the changes that each saved character gets once
- scenarios: automated tests, with their actors and steps

The docstring under a field is shown to designers, in the reference page and the JSON Schema. A
model checks only its own values; checks between models are in `world.content.checks`. This package
may import `world.maps` and the layers below it, but nothing else in `world.content`.
"""
