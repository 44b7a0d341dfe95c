"""How mobs notice enemies.

    aggro      spotting enemies, and forgetting those that are out of sight
    hearing    footsteps, fights and other noises
    hostility  the enemies of a mob with `hostile_to` or `peaceful_to`
    trails     recording scent trails and a mob's own footsteps

Line of sight and reading a scent are in `ai.queries`, and dormancy is in `ai.lod`. This package may
import `ai.expressions`, the packages below that, and `world`.
"""
