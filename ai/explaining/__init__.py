"""Why a mob does what it does. Nothing here changes a zone's state.

    reports     an explanation, as data and as text
    watching    the decisions of watched mobs, from the interpreter's notes
    explaining  the rest, read from the tables when it is asked for

A mob that nobody watches pays for one flag, and for a few words at each change of state.
"""
