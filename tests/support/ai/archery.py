"""A world with an archer, for tests of projectiles."""
