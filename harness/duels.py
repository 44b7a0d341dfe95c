"""Seeded duels between the gallery's fighters."""
