"""Why a mob does what it does. Nothing here changes a zone's state.

    reports        an explanation, as data and as text
    naming         what it calls things
    places         where a rule stands after an edit
    watching       the decisions of watched mobs, from the interpreter's notes
    deliberations  those that come of a search, a plan, a lesson or a network
    problems       the errors that kernels have noted, each with its file and line
    explaining     the rest, read from the tables when it is asked for; with `instincts`, `thoughts`

A mob that nobody watches pays for one flag, and for a few words at each change of state.
"""
