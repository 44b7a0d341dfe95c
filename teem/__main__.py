"""The entry point of the `teem` command."""

import gc
import io
import sys

from teem.shadowing import check_not_shadowed


def main() -> None:
    # Imports, a world's YAML and a load test's replicas make many objects and little garbage.
    gc.set_threshold(200_000)
    if isinstance(sys.stdout, io.TextIOWrapper):  # the locale may not encode a world's names
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        check_not_shadowed("protocol", "world", "ai", "server")
    except ImportError as error:
        sys.exit(str(error))
    from server.common.extras import MissingExtraError
    from teem.cli.app import app

    try:
        app(prog_name="teem")
    except MissingExtraError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
