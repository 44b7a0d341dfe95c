"""The `teem` command."""

import sys

from teem.shadowing import check_not_shadowed


def main() -> None:
    try:
        check_not_shadowed("protocol", "world", "ai", "server")
    except ImportError as error:
        sys.exit(str(error))
    from teem.cli.app import app

    app(prog_name="teem")


if __name__ == "__main__":
    main()
