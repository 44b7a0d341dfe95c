"""Kills a server while bots trade, and counts what survives each restart."""
