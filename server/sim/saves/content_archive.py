"""A copy of a world's files, kept beside a zone's saves so that they can be understood later.

It is one msgpack map: `format`, the world's `folder`, its `files` by path, and what its scripts
`declared`. A script's text is kept, but is never run from here.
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
    """Its scripts are those of the same names in that folder. With none, each fails if called."""
    kept = msgpack.unpackb(content)
    if kept["format"] != FORMAT:
        raise ValueError(f"its content has format {kept['format']}; this Teem reads {FORMAT}")
    with track_reads(kept["files"]):
        world = read_world(Path(kept["folder"]), BUILT_IN_COMMANDS)
        loaded = (
            load_scripts(world, scripts) if scripts else load_declarations(kept["declared"], world)
        )
    world.sources.contents = kept["files"]
    compiler = compile_world(world, False, loaded)
    world.findings.raise_any()
    return compiler
