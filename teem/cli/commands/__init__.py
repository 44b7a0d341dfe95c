"""One module for each command: its options, its help, and the checks on its arguments.

These modules load for `teem --help`, so each imports the engine only inside its function.
"""
