"""A copy of a world's files, kept with a zone's saves so that they can be read after an edit.

It is one msgpack map: `format`, the world's `folder`, its `files` by path, and what its scripts
`declared`. A script's source is kept, but is never run from the archive.
"""

import os
from pathlib import Path

import msgpack

from ai.compiler.world_compiler import WorldCompiler
from ai.lint.linter import compile_world
from ai.scripting.loader import load_scripts
from ai.scripting.saved_declarations import dump_declarations, load_declarations
from server.sim.commands.bindings import BUILT_IN_COMMANDS
from world.content.loader import read_world
from world.parsing.files import track_reads

FORMAT = 1


def pack_content(compiler: WorldCompiler) -> bytes:
    sources = compiler.world.sources
    return msgpack.packb(
        {
            "format": FORMAT,
            "folder": os.path.normpath(sources.folder.absolute()),
            "files": sources.contents,
            "declared": dump_declarations(compiler.symbols.scripts),
        }
    )


def unpack_content(content: bytes, scripts: Path | None = None) -> WorldCompiler:
    """Compile an archived world. Its scripts are loaded by name from the folder `scripts`. Without
    that folder, a call to any script fails."""
    archive = msgpack.unpackb(content)
    if archive["format"] != FORMAT:
        raise ValueError(f"its content has format {archive['format']}; this Teem reads {FORMAT}")
    with track_reads(archive["files"]):
        world = read_world(Path(archive["folder"]), BUILT_IN_COMMANDS)
        loaded = (
            load_scripts(world, scripts)
            if scripts
            else load_declarations(archive["declared"], world)
        )
    world.sources.contents = archive["files"]
    compiler = compile_world(world, False, loaded)
    world.findings.raise_any()
    return compiler
