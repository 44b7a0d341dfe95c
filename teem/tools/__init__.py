"""Offline tools for designers.

path         `Navigator`, and the pictures and comparisons of `teem path`
evolve       a genetic algorithm over one brain
train        training networks and fitting thresholds from recorded examples
dry_run      what a patch would do to a database
client_types a world's types in TypeScript, GDScript and Python
census       population counts over simulated time
scaffold     the starter world, the JSON Schema and the reference page
worker_pool  runs simulations on all cores

Options and printed output are in `teem.cli`. A tool may import `worker_pool`, the engine and any
part of `teem` except `cli`. It may not import another tool.
"""
