"""Plain HTTP on the game's port. It exposes no game state beyond the metrics.

- `routes`: answers each request, or lets it upgrade to a websocket
- `downloads`: serves the images and sounds that the world names
- `starting_page`: answers with `starting.html` while the engine is being compiled
- `static_files`: serves the files in `page/`
- `page/`: the browser client and the inspector, as ES modules that need no build step

The inspector's back end is `server.inspector`. This package may import `sessions` and the layers
below it.
"""
