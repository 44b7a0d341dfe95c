"""`teem schema`."""

import json


def schema() -> None:
    """Print the JSON Schema of a world's files."""
    from teem.tools.scaffold.json_schema import world_schema

    print(json.dumps(world_schema(), indent=1))
