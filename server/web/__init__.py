"""Plain HTTP on the game's port. It shows no game state beyond the metrics.

routes   answers each request, or lets it go on to be a websocket
files    serves `page/`: the game and the inspector, as ES modules that need no build
"""
