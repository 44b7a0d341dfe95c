"""One module for each command: its options, its help, and the checks on its arguments.

content     creating, checking, testing and explaining a world
learning    training and evolving brains, and population censuses
operations  running and administering a server

The three folders may not import each other. These modules load for `teem --help`, so each imports
the engine, and its module in `teem.cli.runners`, only inside its function.
"""
