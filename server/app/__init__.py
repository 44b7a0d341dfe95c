"""The server process.

- `game_server`: builds the server's parts, listens, ticks on time and shuts down
- `admin_commands`: the operator's commands

Running as one of several processes is in `server.cluster`, and the command line in `teem.cli`. This
package may import all of the server except `cluster`.
"""
