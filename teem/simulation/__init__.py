"""A world in simulated time, for tests. It calls the same step as the server.

realm       its zones, and crossing between them
cast        where its named actors are
play        stepping, commands and expressions
spanning    those that name actors in several zones
far_talk    whispers and invitations between zones
actors      `Actor`
simulation  `Simulation`
scenarios   playing those of a world's files
"""

from teem.simulation.actor import Actor
from teem.simulation.runner import ExpectationError
from teem.simulation.simulation import Simulation

__all__ = ["Actor", "ExpectationError", "Simulation"]
