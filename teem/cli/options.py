"""What several commands take."""

from typing import Annotated

import typer

World = Annotated[
    str, typer.Argument(envvar="TEEM_WORLD", help="A world's folder, or a shipped world's name.")
]
AsJson = Annotated[
    bool, typer.Option("--json", envvar="TEEM_JSON", help="Print one JSON object and nothing else.")
]
