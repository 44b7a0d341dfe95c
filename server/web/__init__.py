"""Plain HTTP on the game's port. It shows no game state beyond the metrics."""
