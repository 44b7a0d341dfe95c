"""Loopback ports that no other test process will take."""
