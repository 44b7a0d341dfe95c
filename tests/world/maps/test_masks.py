import io
import struct
import zlib

import numpy as np
import pytest
import shapely
from PIL import Image

from tests.support.maps.tiled import warnings
from world.maps import load_map
from world.parsing.diagnostics import WorldError

GREYS = np.array([[255, 200, 0, 255], [255, 140, 110, 255], [255, 255, 255, 255]], np.uint8)
GROUND = shapely.box(0, 0, 4, 3) - shapely.box(2, 0, 3, 2)
PAINTED = Image.fromarray(GREYS)
INK_ALONE = Image.merge("LA", [Image.new("L", PAINTED.size), Image.fromarray(255 - GREYS)])


def encoded(image, form="PNG", **options):
    image.save(stream := io.BytesIO(), form, **options)
    return stream.getvalue()


def loaded(folder, data, **settings):
    (folder / "a.png").write_bytes(data)
    return load_map(folder / "a.png", **settings)


MASKS = {
    **{mode: encoded(PAINTED.convert(mode)) for mode in ("L", "LA", "P", "RGB", "RGBA")},
    "one bit": encoded(Image.fromarray(GREYS > 127)),
    "sixteen bits": encoded(Image.fromarray(GREYS.astype(np.uint16) * 257)),
    "black on nothing": encoded(INK_ALONE.convert("RGBA")),
    "a clear colour": encoded(
        Image.fromarray((GREYS < 128).astype(np.uint8)).convert("P"), transparency=0
    ),
}


@pytest.mark.parametrize("mode", MASKS)
def test_dark_pixels_block_in_every_mode(tmp_path, mode):
    found = loaded(tmp_path, MASKS[mode])
    assert found.ground.equals(GROUND)
    assert (found.bounds, warnings(found)) == ((0, 0, 4, 3), [])


def png(samples, depth, clear):
    """One row, of grey or of colour. Pillow cannot write most depths."""

    def chunk(name, data):
        return (
            struct.pack(">I", len(data)) + name + data + struct.pack(">I", zlib.crc32(name + data))
        )

    bits = [int(bit) for each in np.ravel(samples) for bit in f"{each:0{depth}b}"]
    header = struct.pack(">IIBBBBB", len(samples), 1, depth, 2 * (np.ndim(samples) - 1), 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        [
            chunk(b"IHDR", header),
            chunk(b"tRNS", np.array(clear, ">u2").tobytes()),
            chunk(b"IDAT", zlib.compress(b"\0" + np.packbits(bits).tobytes())),
            chunk(b"IEND", b""),
        ]
    )


@pytest.mark.parametrize(
    ("depth", "clear", "dark", "light"),
    [
        *((depth, 1, 0, 2**depth - 1) for depth in (2, 4, 8, 16)),
        *((depth, 0, 1, 2**depth - 1) for depth in (2, 4, 8, 16)),
        (16, 0x1234, 0x1235, 0x8000),
        (8, (1, 2, 3), (1, 2, 4), (200,) * 3),
        (16, (0x100, 0x200, 0x301), (0x100, 0x200, 0x300), (0xC000,) * 3),
        (16, (1, 2, 3), (0x100, 0x200, 0x300), (0xC000,) * 3),
    ],
)
def test_the_transparent_colour_and_no_other_is_free_at_any_depth(
    tmp_path, depth, clear, dark, light
):
    found = loaded(tmp_path, png([clear, light, dark], depth, clear))
    assert found.ground.equals(shapely.box(0, 0, 2, 1))


@pytest.mark.parametrize(("clear", "area"), [(0, 2), (1, 1)])
def test_black_or_white_may_be_transparent_in_one_bit(tmp_path, clear, area):
    assert loaded(tmp_path, png([0, 1], 1, clear)).ground.area == area


def test_a_scale_gives_the_size_of_a_pixel(tmp_path):
    found = loaded(tmp_path, MASKS["L"], scale=0.5)
    assert (found.bounds, found.ground.area) == ((0, 0, 2, 1.5), 2.5)


def test_a_blank_mask_gets_a_warning(tmp_path):
    (warning,) = warnings(loaded(tmp_path, encoded(Image.new("L", (4, 4), 255))))
    assert warning.startswith("nothing blocks")


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "cannot be read as a PNG"),
        (encoded(PAINTED, "JPEG"), "cannot be read as a PNG"),
        (MASKS["RGB"][:50], "cannot be read as a PNG"),
        (encoded(Image.new("1", (4, 4))), "no walkable ground"),
        (encoded(Image.new("1", (4097, 1))), "at most 4,096 pixels a side"),
        (encoded(Image.new("L", (600, 600), 128).convert("1")), "100,000 unbroken stretches"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_mask_is_refused_with_the_cause(tmp_path, data, message):
    with pytest.raises(WorldError, match=message):
        loaded(tmp_path, data)
