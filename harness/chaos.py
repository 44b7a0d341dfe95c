"""Injects faults into a cluster while bots trade and change zones, and audits the database."""
