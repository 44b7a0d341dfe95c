"""Helpers that the commands share.

options       shared options, and printing results as text or JSON
worlds        loads the WORLD argument
maps          loads the MAP argument
admin_token   finds the admin token to send
cold_start    compiles for a server, behind a "starting" page
databases     the default database path, and backups
file_watcher  hot reload for `teem serve --watch`
imports       imports the engine with the garbage collector off
links         the URLs that commands print
logs          the server's log handler
process       file limits and hang reports
shutdown      stops a server on SIGTERM or Ctrl-C
viewer        serves the inspector for `--serve`

No command is declared here. This package may import anything outside `teem.cli`.
"""
