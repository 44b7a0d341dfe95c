"""Commands for designers. Each module declares the `teem` command of the same name.

new        writes a starter world
check      reports a world's errors
test       plays a world's scenarios
simulate   runs a world without players
explain    explains a mob's decisions
path       finds and draws routes
module     lists or prints the shipped modules
codegen    writes a world's types for its clients
schema     prints the JSON Schema
reference  prints the reference page

See `teem.cli.commands` for what these modules may import.
"""
