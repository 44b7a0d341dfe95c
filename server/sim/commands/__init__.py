"""Executes the commands of players, scenarios and operators inside a step.

dispatcher         runs a command, usually as an action
bindings           the action that each declared command becomes
targets            resolves the ids and names that clients send
world_commands     the commands that a world defines or replaces
ignore_list        the `ignore` and `unignore` commands
scenario_commands  turns a scenario's action into the command that a client would send
gm_commands        operators' spawn and teleport

Commands are declared in `protocol.commands`, and are validated and rate limited in
`server.sessions`. Within `server.sim`, this may import only `data`.
"""
