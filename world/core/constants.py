"""TODO."""

NONE = -1  # for any index
NEVER = 1 << 62  # for any tick
PLAYER_KIND = 0  # the players' kind; the rest follow as `world.content.resolved.kinds` lists them
