"""A world's content: its folder of YAML, loaded into validated models.

- loader: reads a folder into a `World`, by running the stages below
- checks/: checks between models, such as unknown names and positions off the map
- resolved/: what is derived from the models, such as inheritance, kinds and zone definitions
- specs/: the pydantic models of the YAML format

Each of those may import only the ones below it, and `world.maps`, `world.looks`, `world.parsing`
and `world.core`. Brains stay as text here: `ai.compiler` compiles them, and reports to the same
`Findings`. The tables that kernels read are built in `world.catalog`.
"""
