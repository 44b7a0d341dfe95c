"""Writes the starter world for `teem new`."""

import errno
import json
from importlib.resources import files
from pathlib import Path

from teem.tools.scaffold.json_schema import world_schema

SCHEMA_FILE = "world.schema.json"


def write_starter(folder: Path) -> None:
    """Write the starter world. Raises `OSError` if the folder has any but hidden files."""
    folder.mkdir(parents=True, exist_ok=True)
    if any(not each.name.startswith(".") for each in folder.iterdir()):
        raise OSError(errno.ENOTEMPTY, "the folder is not empty")
    for template in files(__package__).joinpath("starter_world").iterdir():
        (folder / template.name).write_bytes(template.read_bytes())
    (folder / SCHEMA_FILE).write_text(json.dumps(world_schema(), indent=1) + "\n")
