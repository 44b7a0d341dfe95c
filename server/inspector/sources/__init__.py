"""What the inspector can be attached to.

    base    `InspectorSource`, the interface: some zones, and control of their time
    live    a running server
    replay  a recording, which can seek to any tick

Recording and playback themselves are in `server.replay`. Within the inspector, this package may
import only `breakpoints` and `viewport`.
"""
