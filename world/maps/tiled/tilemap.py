"""Describing how a Tiled map is drawn, for clients. docs/reference/assets.md gives the format.

Groups, templates and tilesets are resolved here, and whatever is hidden is left out. So are all
properties, since they may give away a map's secrets.
"""

import base64
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from world.looks.assets import AssetCollector
from world.maps.tiled.collision_labels import parse_flag
from world.maps.tiled.files import read_tiled_file
from world.maps.tiled.map_objects import object_type
from world.maps.tiled.models import TiledLayer, TiledMap, fold_name, parse_tiled
from world.maps.tiled.outlines import object_anchor
from world.maps.tiled.tile_data import Gids, read_chunks
from world.maps.tiled.tile_table import Colour, TileTable, parse_colour
from world.maps.tiled.tilesets import NUMBER_BITS, ResolvedTile, TilesetLibrary
from world.parsing.diagnostics import Diagnostic, WorldError, unknown_name
from world.parsing.files import is_file

FORMAT = 1
CHUNK = 32  # cells a side
MAX_CHUNKS = 16_384  # a client holds 4 kB for each
MAX_PARALLAX = 1000
MARKERS = "spawn", "entry"  # an object of these types shows its tile only in the editor

Json = dict[str, Any]


class _Inherited(NamedTuple):
    """What a group passes on to its layers."""

    visible: bool = True
    offset: tuple[float, float] = 0, 0
    parallax: tuple[float, float] = 1, 1
    opacity: float = 1
    tint: Colour = 1, 1, 1, 1
    above: bool = False
    y_sort: bool = False
    type: str = ""


def describe_tilemap(
    file: Path, above: Sequence[str], assets: AssetCollector
) -> tuple[Json, list[Diagnostic]]:
    """Return a map's description and warnings, or raise `WorldError`.

    `above` names more layers to draw over the bodies.
    """
    tiled = parse_tiled(TiledMap, read_tiled_file(file), file)
    reader = _TilemapReader(file, tiled, above, assets)
    try:
        layers = [each for layer in tiled.layers for each in reader.read(layer, _Inherited())]
        for name in (each for each in above if fold_name(each) not in reader.labels):
            raise ValueError(f"above: {unknown_name('layer', name, sorted(reader.labels))}")
        background = parse_colour(tiled.backgroundcolor) if tiled.backgroundcolor else None
    except WorldError:
        raise
    except ValueError as error:
        raise WorldError(Diagnostic(file, None, str(error))) from None
    described = {
        "format": FORMAT,
        "cell": (tiled.tilewidth, tiled.tileheight),
        "render_order": tiled.renderorder,
        "parallax_origin": (tiled.parallaxoriginx, tiled.parallaxoriginy),
        "background": background,
        "images": reader.table.images,
        "tiles": reader.table.tiles,
        "layers": layers,
    }
    return described, [Diagnostic(file, None, f"warning: {each}") for each in reader.table.warnings]


class _TilemapReader:
    def __init__(
        self, file: Path, tiled: TiledMap, above: Sequence[str], assets: AssetCollector
    ) -> None:
        self.table, self.labels = TileTable(assets), set[str]()
        self._library, self._is_infinite = TilesetLibrary(file, tiled.tilesets), tiled.infinite
        self._above, self._chunk_count = set(map(fold_name, above)), 0

    def read(self, layer: TiledLayer, outer: _Inherited) -> Iterator[Json]:
        try:
            within = self._inherit(layer, outer)
            contents = within.visible and within.opacity and self._contents(layer, within)
        except WorldError:
            raise
        except ValueError as error:
            raise ValueError(f"layer {layer.name!r}: {error}") from None
        if contents:
            shared = "offset", "parallax", "opacity", "tint", "above"
            yield {"name": layer.name} | {key: getattr(within, key) for key in shared} | contents
        for inner in layer.layers:
            yield from self.read(inner, within)

    def _inherit(self, layer: TiledLayer, outer: _Inherited) -> _Inherited:
        props = self._library.resolve_properties(layer, "layer")
        self.labels.update(props.labels)

        def flag(name: str, otherwise: bool) -> bool:
            return parse_flag(props.values[name], name) if name in props.values else otherwise

        tint = parse_colour(layer.tintcolor or "#ffffff")
        return _Inherited(
            outer.visible and layer.visible,
            (outer.offset[0] + layer.offsetx, outer.offset[1] + layer.offsety),
            (outer.parallax[0] * layer.parallaxx, outer.parallax[1] * layer.parallaxy),
            outer.opacity * min(max(layer.opacity, 0), 1),
            tuple(own * other for own, other in zip(tint, outer.tint, strict=True)),
            not self._above.isdisjoint(props.labels) or flag("above", outer.above),
            flag("y_sort", outer.y_sort),
            object_type(*props.labels) or outer.type,
        )

    def _contents(self, layer: TiledLayer, within: _Inherited) -> Json | None:
        if not all(abs(each) <= MAX_PARALLAX for each in within.parallax):
            raise ValueError(f"a parallax factor is within ±{MAX_PARALLAX:,}")
        if layer.image:
            image, _ = self.table.image(layer, self._library.file)
            return {"type": "image", "image": image, "repeat": (layer.repeatx, layer.repeaty)}
        if objects := list(self._objects(layer, within)):
            if layer.draworder != "index":
                objects.sort(key=lambda each: each["y"])
            return {"type": "objects", "y_sort": within.y_sort, "objects": objects}
        if chunks := self._chunks(layer):
            cells = np.stack(list(chunks.values())).astype("<u4").tobytes()
            data = base64.b64encode(zlib.compress(cells)).decode()
            return {"type": "tiles", "chunks": list(chunks), "data": data}
        return None

    def _objects(self, layer: TiledLayer, within: _Inherited) -> Iterator[Json]:
        for own in layer.objects:
            drawn, resolved, props = self._library.resolve_object(own, self._library.file)
            type_name = object_type(props.class_name) or within.type
            if not drawn.gid or not drawn.visible or type_name in MARKERS:
                continue
            resolved = self._require(resolved, drawn.gid)
            cell = self.table.cell(resolved)
            _, _, width, height = self.table.tiles[(cell & NUMBER_BITS) - 1]["rect"]
            yield {
                "cell": cell,
                "x": drawn.x,
                "y": drawn.y,
                "size": (drawn.width or width, drawn.height or height),
                "anchor": object_anchor(resolved),
                "rotation": drawn.rotation,
            } | ({"door": props.name} if type_name == "door" else {})

    def _chunks(self, layer: TiledLayer) -> dict[tuple[int, int], Gids]:
        """Cut a layer into aligned chunks, by the column and row of their first cell."""
        chunks: dict[tuple[int, int], Gids] = {}
        for source, gids in read_chunks(layer, self._is_infinite):
            used = np.unique(gids)
            renumbered = np.array([self._cell(gid) for gid in used.tolist()], np.uint32)
            for top, rows, to_rows in _spans(source.y, source.height):
                for left, columns, to_columns in _spans(source.x, source.width):
                    if (part := gids[rows, columns]).any():
                        chunk = self._chunk_at(chunks, left, top)
                        chunk[to_rows, to_columns] = renumbered[np.searchsorted(used, part)]
        return chunks

    def _chunk_at(self, chunks: dict[tuple[int, int], Gids], left: int, top: int) -> Gids:
        if (left, top) not in chunks:
            self._chunk_count += 1
            if self._chunk_count > MAX_CHUNKS:
                most = f"{MAX_CHUNKS:,} squares of {CHUNK} by {CHUNK} cells"
                raise ValueError(f"the visible layers of a map draw on at most {most} in all")
            chunks[left, top] = np.zeros((CHUNK, CHUNK), np.uint32)
        return chunks[left, top]

    def _cell(self, gid: int) -> int:
        if not gid & NUMBER_BITS:
            return 0
        return self.table.cell(self._require(self._library.find_tile(gid), gid))

    def _require(self, resolved: ResolvedTile | None, gid: int) -> ResolvedTile:
        if not resolved:
            raise ValueError(f"no tileset has tile {gid & NUMBER_BITS}")
        if not (resolved.tileset.image or resolved.tileset.tiles or is_file(resolved.file)):
            raise ValueError(f"there is no tileset {resolved.file.name!r}")
        return resolved


def _spans(start: int, length: int) -> Iterator[tuple[int, slice, slice]]:
    """Yield the start of each chunk that a run of cells crosses, and the cells that they share, as
    a slice of the run and as a slice of the chunk."""
    for edge in range(start - start % CHUNK, start + length, CHUNK):
        first, end = max(edge, start), min(edge + CHUNK, start + length)
        yield edge, slice(first - start, end - start), slice(first - edge, end - edge)
