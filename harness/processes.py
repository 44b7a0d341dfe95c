"""Running the `teem` command, and reading a server's HTTP pages and metrics."""
