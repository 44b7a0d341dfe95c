"""A world with a wolf pack, for tests of squads."""
