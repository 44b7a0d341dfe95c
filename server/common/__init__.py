"""Small parts that any layer of the server may use. They import nothing else of the server.

- `deadlines`: waiting for an event until a deadline
- `extras`: the optional parts of an install
- `observers`: notifications between objects
- `player_names`: which new names are allowed, and which look alike
- `settings`: the operator's settings
"""
