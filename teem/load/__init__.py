"""The load test: simulated players, and what they measure. It needs no part of the engine."""
