"""The load test: simulated players, and what they measure. It needs no part of the engine.

light, player   what a simulated player remembers, and what it does
behaviours      a user's own, in place of that
swarm           the players of one process
apart           a swarm in another process
tally           what a swarm counts, and the figures that come of it
run, ramp       a steady load, and one that rises until a bound breaks
report          either, as a page with plots
"""
