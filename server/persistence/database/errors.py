"""The error that every failure of the database is reported as."""


class StoreError(Exception):
    """The database cannot be used, for now or at all. The message is for the operator."""
