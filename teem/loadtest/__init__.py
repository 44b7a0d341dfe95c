"""The load test behind `teem load`: simulated players, and what they measure.

run               one run, and the steady load
ramp              a load that rises until a limit is exceeded
swarm             the players of one process
swarm_process     a swarm in a child process
players           the built-in player behaviours
custom_behaviour  loads a user's own behaviour instead
light_bot         a cheap bot that keeps little state
stats             the counters, and the figures derived from them
report            the HTML report, with plots

The options are in `teem.cli`. This package imports `protocol`, `teem.client` and `teem.common`, and
needs no part of the engine.
"""
