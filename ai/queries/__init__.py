"""Questions about a zone that terms, perception and combat share.

    line_of_sight  whether a wall is in the way, and what a mob or a squad can see
    nearest_enemy  the nearest visible enemy
    groups         the members of groups such as `enemies` and `allies`
    reach          ability ranges, and whether a body can get at a target
    areas          what an area of effect covers
    danger         the harmful areas that are being cast, or are on the ground
    ballistics     what a projectile can hit, and where it intercepts a moving target
    scent          finding a scent trail

Nothing here evaluates a formula. Hearing and aggro do, and are in `ai.perception`. This package may
import `ai.core`, `ai.navigation` and `world`.
"""
