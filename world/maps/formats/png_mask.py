"""The reader for PNG masks. Each pixel is a cell, which blocks if it is dark and opaque."""

import io
from pathlib import Path

import numpy as np
import shapely
from numpy.typing import NDArray
from PIL import Image, PngImagePlugin

from world.maps.geometry.cell_masks import MAX_SIDE, CellMask, mask_to_polygons
from world.maps.model.map_data import MapData
from world.parsing.diagnostics import Diagnostic, WorldError
from world.parsing.files import read_file

_BIT_DEPTH = 24  # the offset of the bit depth in a PNG file


def read_mask(file: Path) -> MapData:
    data = read_file(file)
    try:
        free = _free_cells(data)
        ground = mask_to_polygons(free)
    except (OSError, SyntaxError) as error:  # Pillow raises SyntaxError for another format
        raise WorldError(Diagnostic(file, None, f"cannot be read as a PNG: {error}")) from None
    except ValueError as error:
        raise WorldError(Diagnostic(file, None, str(error))) from None
    advice = Diagnostic(file, None, "warning: nothing blocks. Paint walls darker than middle grey")
    return MapData(shapely.box(0, 0, *free.shape[::-1]), ground, (), (advice,) * bool(free.all()))


def _free_cells(data: bytes) -> CellMask:
    image = _opened(data)
    if max(image.size) > MAX_SIDE:  # the size is known before any pixel is decoded
        raise ValueError(f"a mask has at most {MAX_SIDE:,} pixels a side")
    if image.mode in ("P", "LA", "RGBA"):
        paper = Image.new("RGBA", image.size, "white")
        return np.asarray(Image.alpha_composite(paper, image.convert("RGBA")).convert("L")) >= 128
    depth, clear = data[_BIT_DEPTH], image.info.pop("transparency", None)
    if image.mode.startswith("I"):  # 16-bit grey, which `convert` would clip and not scale
        is_light = np.asarray(image) >= 1 << 15
    else:
        is_light = np.asarray(image.convert("L")) >= 128
    if clear is None:
        return is_light
    is_clear = _samples(image, depth, data) == (np.array(clear) & (1 << depth) - 1)
    return np.logical_or(is_light, np.atleast_3d(is_clear).all(axis=2))


def _samples(image: Image.Image, depth: int, data: bytes) -> NDArray[np.uint16]:
    """Return the samples as the file stores them, to compare with its transparent colour.

    Pillow stretches 2 and 4 bits to 8, and keeps only one byte of 16-bit colour.
    """
    pixels = np.asarray(image).astype(np.uint16)
    if depth in (2, 4):
        return pixels // np.uint16(255 // ((1 << depth) - 1))
    if depth == 16 and image.mode == "RGB":
        low = _opened(data)
        low.tile = [each._replace(args="RGB;16L") for each in low.tile]
        pixels <<= np.uint16(8)
        pixels |= np.asarray(low)
    return pixels


def _opened(data: bytes) -> PngImagePlugin.PngImageFile:
    return PngImagePlugin.PngImageFile(io.BytesIO(data))
