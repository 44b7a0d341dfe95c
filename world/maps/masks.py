"""PNG masks. Each pixel is a cell: dark ones block, and light or transparent ones are free."""

import io
from pathlib import Path

import numpy as np
import shapely
from PIL import Image, PngImagePlugin

from world.faults import Fault, WorldError
from world.files import read_file
from world.maps.cells import MAX_SIDE, Cells, area_of_cells
from world.maps.reading import Reading


def read_mask(file: Path) -> Reading:
    data = read_file(file)
    try:
        free = _free_cells(PngImagePlugin.PngImageFile(io.BytesIO(data)))
        ground = area_of_cells(free)
    except (OSError, SyntaxError) as error:  # Pillow's word for a file of another format
        raise WorldError(Fault(file, None, f"cannot be read as a PNG: {error}")) from None
    except ValueError as error:
        raise WorldError(Fault(file, None, str(error))) from None
    advice = Fault(file, None, "warning: nothing blocks. Paint walls darker than middle grey")
    return Reading(shapely.box(0, 0, *free.shape[::-1]), ground, (), (advice,) * bool(free.all()))


def _free_cells(image: Image.Image) -> Cells:
    if max(image.size) > MAX_SIDE:  # which is known before any pixel is unpacked
        raise ValueError(f"a mask has at most {MAX_SIDE:,} pixels a side")
    if image.mode.startswith("I"):  # 16-bit grey, which `convert` would clip and not scale
        return np.asarray(image) >= 1 << 15
    paper = Image.new("RGBA", image.size, "white")
    return np.asarray(Image.alpha_composite(paper, image.convert("RGBA")).convert("L")) >= 128
