"""Changing a server's database from outside."""
