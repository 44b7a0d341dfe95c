"""`teem compile`."""

from pathlib import Path
from typing import Annotated

import typer


def compile_kernels(
    into: Annotated[
        Path | None,
        typer.Option(file_okay=False, help="Also copy the machine code there, as for a wheel."),
    ] = None,
) -> None:
    """Compile the engine now, so that no later start has to."""
    import server.app.game_server  # noqa: F401 (its kernels register as they are imported)
    import teem.simulation  # noqa: F401
    from teem.cli.support.worlds import prepare_kernels
    from world.jit import export_machine_code

    prepare_kernels()
    if into:
        try:
            export_machine_code(into)
        except OSError as error:
            raise typer.BadParameter(error.strerror or str(error), param_hint="--into") from None
