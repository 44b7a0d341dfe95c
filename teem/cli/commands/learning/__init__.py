"""The commands that train and evolve brains, and that follow populations."""
