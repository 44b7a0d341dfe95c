"""Runs a world in simulated time, for tests and scenarios, using the same step as the server.

simulation              `Simulation`, the public API
actor                   `Actor`, an entity in a simulation
scenarios               plays the scenarios in a world's files
recording               records a scenario for the inspector
runner                  steps the world, gives commands and checks expectations
actor_registry          the zone and handle of each named actor
saved_characters        the character that an actor's `saved` describes
realm                   the zones, and transfers between them
evaluation              evaluates expressions and commands in one zone
cross_zone_expressions  expressions that name actors in several zones
cross_zone_chat         whispers and party invitations between zones

There are no sockets, sessions or databases here. This package may import the engine, `protocol`,
`teem.client` and `teem.common`.
"""

from teem.simulation.actor import Actor
from teem.simulation.runner import ExpectationError
from teem.simulation.simulation import Simulation

__all__ = ["Actor", "ExpectationError", "Simulation"]
