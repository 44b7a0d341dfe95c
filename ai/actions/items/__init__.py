"""Actions on items.

    exchange   atomic item exchanges, and setting the properties of item instances
    inventory  eating, giving, dropping, picking up and equipping
    trade      trades between players

The rules for holding and binding items are in `world.gameplay`. This package may import
`ai.actions.checks`, the packages below `ai.actions`, and `world`.
"""
