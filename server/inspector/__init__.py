"""The server side of the inspector, which is the AI debugger in the browser.

    replay_viewer  a server that shows one recording
    endpoint       the websocket endpoint: authentication and request dispatch
    requests/      the requests that the page can make
    overlays/      the debug drawings over the map
    sources/       what is inspected: a live server or a recording
    breakpoints    pausing when a mob enters a state
    viewport       the part of a zone that the camera shows

Every request needs the admin token, and viewing never changes a zone's state. The page itself is in
`server/web/page/inspect`, and the messages are private to it. This package may import any part of
`server` but `app` and `cluster`.
"""
