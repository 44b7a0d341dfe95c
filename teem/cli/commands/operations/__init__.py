"""An operator's commands: running, loading, replaying and backing up a server."""
