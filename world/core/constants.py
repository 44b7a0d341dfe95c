"""Sentinel values and fixed indexes that the whole engine shares."""

NONE = -1  # in place of an index: there is none
NEVER = 1 << 62  # in place of a tick: it never comes
PLAYER_KIND = 0  # the other kinds follow, in the order of `world.content.resolved.kinds`
FORCED_SPEED = 20.0  # of a knockback, a pull or a charge, in units a second
