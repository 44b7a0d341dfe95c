"""The plain data that goes into and comes out of a step.

inputs     everything that a step can be given
report     what a step returns
character  a player's state outside a zone
instances  the keys and the owners of an instanced zone's copies
rankings   how a ranking orders stored records

No simulation logic lives here, and nothing here imports the rest of `server.sim`.
"""
