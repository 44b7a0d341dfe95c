"""The work and the output of the larger commands, imported only when a command runs.

Each module is named after its command: census, check, collect, evolve, explain, load, path, replay,
serve, simulate, test and train. `train` also runs `teem fit`.

Options and help are in `teem.cli.commands`, which this package may not import. It may import
`teem.cli.support` and everything outside `teem.cli`.
"""
