"""Writes a starter world for `teem new`."""

import errno
import json
import shutil
from pathlib import Path

from teem.shadowing import INSTALL_ROOT
from teem.tools.scaffold.json_schema import world_schema

SCHEMA_FILE = "world.schema.json"
PLAIN, WITH_ART = Path(__file__).with_name("starter_world"), INSTALL_ROOT / "maps" / "cove"


def write_starter(folder: Path, with_art: bool = False) -> None:
    """Write a starter world. Raises `OSError` if the folder has any but hidden files."""
    folder.mkdir(parents=True, exist_ok=True)
    if any(not each.name.startswith(".") for each in folder.iterdir()):
        raise OSError(errno.ENOTEMPTY, "the folder is not empty")
    template = WITH_ART if with_art else PLAIN
    for file in template.rglob("*"):
        name = file.relative_to(template)
        if file.is_file() and name.parts[0] != "source":  # the scripts that drew the art
            (folder / name).parent.mkdir(exist_ok=True)
            shutil.copyfile(file, folder / name)  # without its mode, which may be read-only
    (folder / SCHEMA_FILE).write_text(json.dumps(world_schema(), indent=1) + "\n")
