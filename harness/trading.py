"""Bots that give, trade, drop and pick up items at random."""
