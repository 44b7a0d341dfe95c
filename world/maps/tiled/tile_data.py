"""Decoding the tiles of a tile layer, in any of Tiled's encodings."""

import base64
import zlib
from collections.abc import Iterator

import numpy as np
import zstandard
from numpy.typing import NDArray

from world.maps.geometry.cell_masks import MAX_SIDE
from world.maps.tiled.models import TiledChunk, TiledLayer

Gids = NDArray[np.uint32]


def read_chunks(layer: TiledLayer, is_infinite: bool) -> Iterator[tuple[TiledChunk, Gids]]:
    """Yield each chunk with its gids. A finite layer is one chunk. Raises `ValueError`."""
    chunks = layer.chunks
    if layer.data is not None and (layer.data or not is_infinite):
        if not 0 <= min(layer.width, layer.height) <= max(layer.width, layer.height) <= MAX_SIDE:
            raise ValueError(f"a map has at most {MAX_SIDE:,} tiles a side")
        chunks = [
            TiledChunk.model_construct(width=layer.width, height=layer.height, data=layer.data)
        ]
    for chunk in chunks:
        count = chunk.width * chunk.height
        try:
            gids = _decode(chunk.data, layer, count)
        except (ValueError, OverflowError, zlib.error, zstandard.ZstdError) as error:
            raise ValueError(f"its tiles cannot be read as {layer.encoding}: {error}") from None
        if len(gids) != count:
            more = "more than that" if len(gids) > count else f"{len(gids):,}"
            raise ValueError(
                f"it should have {chunk.width} by {chunk.height} tiles, and has {more}"
            )
        yield chunk, gids.reshape(chunk.height, chunk.width)


def _decode(data: str | list[int], layer: TiledLayer, count: int) -> Gids:
    """Decode gids, decompressing at most `count` + 1: enough to show that there are too many."""
    if isinstance(data, list) or layer.encoding == "csv":
        return np.array(data if isinstance(data, list) else data.split(","), np.uint32)
    if layer.encoding != "base64":
        raise ValueError("the encodings are csv and base64")
    packed, most = base64.b64decode("".join(data.split()), validate=True), 4 * (count + 1)
    if layer.compression in ("zlib", "gzip"):
        packed = zlib.decompressobj(32 + zlib.MAX_WBITS).decompress(packed, most)  # either header
    elif layer.compression == "zstd":
        packed = zstandard.ZstdDecompressor().stream_reader(packed).read(most)
    elif layer.compression:
        raise ValueError("the compressions are zlib, gzip and zstd")
    return np.frombuffer(packed, "<u4")
