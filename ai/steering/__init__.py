"""Moving by velocity, and among others. It seeks no route, and keeps to the body's own chart.

    driving    from a velocity to legs, as few as the tolerance allows
    company    the bodies nearest to one
    fields     attractors and repulsors
    forces     those, with separation, alignment, cohesion and walls
    avoiding   giving way, for those that walk a route
    spreading  attackers stepping round their victim

The forces follow C. Reynolds, "Steering Behaviors for Autonomous Characters" (1999).
"""
