"""What each client is told: its area of interest, as one frame a tick.

    tables    the views' own memory, which is no part of the zone's state
    fields    the fields of an entity that are replicated, each declared once
    packing   msgpack, written by compiled code
    showing   each entity's public face; a change to it is encoded once a tick
    declaring, variables, spelling
              the variables that clients see
    choosing  who is in each view
    framing   each viewer's enters, changes and leaves
    views     the Python side

Views only read the zone. What they show of a mob is its present leg, never its route or its mind.
"""
