"""What the tests and the benchmarks both use: real processes, databases, clusters and workloads.

It is not in the wheel. It may import Teem, but neither `tests` nor `benchmarks`.
"""
