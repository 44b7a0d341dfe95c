"""Steering behaviours and local avoidance: moving by velocity, among other bodies.

    locomotion  turning a velocity into as few legs as the tolerance allows
    neighbours  finding the bodies nearest to a body
    attractors  attractors and repulsors
    forces      combining those with separation, alignment, cohesion and wall avoidance
    avoidance   local avoidance for bodies that are following a route
    surround    attackers spreading out round their victim

The forces follow C. Reynolds, "Steering Behaviors for Autonomous Characters" (1999).

Steering keeps a body on its navmesh, but searches for no routes; `ai.movement` does that. This
package may import `ai.perception` and the layers below it, and `world`, but not `ai.combat`.
"""
