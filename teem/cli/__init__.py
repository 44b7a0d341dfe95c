"""The `teem` command line. A command imports the engine only when it runs, so `--help` is quick.

app       registers every command
commands  each command's options, help and argument checks
runners   the work and the output of the larger commands
support   helpers that commands share

Each may import only those listed after it, and any other part of Teem. Logic that is useful without
a command line belongs in `teem.tools`, `teem.loadtest` or `teem.simulation`.
"""
