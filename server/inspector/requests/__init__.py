"""The requests that the inspector's page can make. Each is a method of the same name.

    queries        requests that only read
    controls       requests that pause, step, seek, set breakpoints, spawn and teleport
    state_diagram  a brain's states and transitions, for the `diagram` query

Authentication and dispatch are in `endpoint`. Within the inspector, this package may import
`overlays`, `sources`, `breakpoints` and `viewport`.
"""
