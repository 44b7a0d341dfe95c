"""What the inspector in the browser is told, and what it may do. All of it needs the token.

    session    one inspector's conversation
    looking    its requests that only read
    controls   its others
    shows      what is inspected; `live` is a running server, and `reel` a recording
    survey     a zone as the camera finds it
    diagrams   a brain's states and the ways between them
    breaks     stopping when a mob enters a state
    overlays   what can be drawn over the map
    viewer     a server of one reel, and nothing else

Looking never changes a zone's state. The messages are private to `server/web/page/inspect`.
"""
