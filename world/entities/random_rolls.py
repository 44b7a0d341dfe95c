"""Random numbers as a pure function of the seed, the tick, the entity and its roll count."""

import math

import numpy as np

from world.jit import compiled
from world.state.zone import Zone


@compiled
def roll(zone: Zone, row: int) -> float:
    """Return a uniform number in [0, 1). One entity's rolls never affect another's."""
    entity = zone.entities[row]
    entity.rolls += 1
    bits = split_mix(np.uint64(0), zone.clock.seed)
    bits = split_mix(split_mix(split_mix(bits, zone.clock.tick), entity.handle), entity.rolls)
    return float(bits >> np.uint64(11)) / 2.0**53


@compiled
def roll_by_key(key: int, first: int, second: int) -> float:
    """Return a uniform number in [0, 1) that depends only on the three arguments."""
    return (
        float(split_mix(split_mix(split_mix(np.uint64(0), key), first), second) >> np.uint64(11))
        / 2.0**53
    )


@compiled
def roll_normal(zone: Zone, row: int) -> float:
    """Return a normal number with mean 0 and standard deviation 1 (Box and Muller, 1958)."""
    radius = math.sqrt(-2 * math.log(1 - roll(zone, row)))
    return radius * math.cos(math.tau * roll(zone, row))


@compiled
def roll_in_disc(zone: Zone, row: int, radius: float) -> tuple[float, float]:
    for _ in range(32):  # four in five fall inside
        x, y = 2 * roll(zone, row) - 1, 2 * roll(zone, row) - 1
        if x * x + y * y <= 1:
            return x * radius, y * radius
    return 0.0, 0.0


@compiled
def split_mix(bits: np.uint64, value: int) -> np.uint64:
    """Mix `value` into `bits` with one round of SplitMix64 (Steele, Lea and Flood, 2014)."""
    bits = bits + np.uint64(value) + np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))
