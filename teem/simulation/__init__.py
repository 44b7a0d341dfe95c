"""A world in simulated time, for tests. It calls the same step as the server.

play        one zone with named actors: stepping, commands and expressions
actors      `Actor`
simulation  `Simulation`
scenarios   playing those of a world's files
"""

from teem.simulation.actors import Actor
from teem.simulation.play import ExpectationError
from teem.simulation.simulation import Simulation

__all__ = ["Actor", "ExpectationError", "Simulation"]
