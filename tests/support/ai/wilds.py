"""Seeded random play in the world `wilds`, with its invariants."""
