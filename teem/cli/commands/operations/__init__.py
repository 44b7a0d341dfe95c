"""Commands for operators. Each module declares the `teem` command of the same name.

serve    runs a server
admin    sends commands to a running server
load     load-tests a server
replay   plays a recording
backup   copies a SQLite database
compile  compiles the engine ahead of time

See `teem.cli.commands` for what these modules may import.
"""
