"""AI level of detail (LOD): spending less on mobs that are far from every player.

    dormancy    far mobs sleep or think less often, in a zone with `far_mobs`
    think_rate  far mobs think less often while the server is overloaded

The server's load shedding chooses the level; this package only applies it. It may import `ai.core`,
`ai.navigation` and `world`.
"""
