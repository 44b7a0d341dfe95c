"""The command line. A command imports the engine only when it runs, so `--help` is quick."""
