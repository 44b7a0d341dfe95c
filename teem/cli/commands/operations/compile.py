"""`teem compile`."""


def compile_kernels() -> None:
    """Compile the engine now, so that no later start has to."""
    import server.app.game_server  # noqa: F401 (its kernels register as they are imported)
    import teem.simulation  # noqa: F401
    from teem.cli.support.worlds import prepare_kernels

    prepare_kernels()
