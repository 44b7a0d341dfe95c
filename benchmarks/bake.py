"""Measures how the time to bake a PNG map grows with its size.

    python -m benchmarks.bake [PIXELS ...]

Times are CPU time, with an empty cache.
"""

import argparse
import os
import tempfile
import time
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFilter

from teem import Navigator
from world.jit import load_kernels

RADIUS = 0.5


def scattered(size, shape, pixels_each, widths):
    rng, image = np.random.default_rng(1), Image.new("1", (size, size), 1)
    draw = getattr(ImageDraw.Draw(image), shape)
    for _ in range(size * size // pixels_each):
        (x, y), (width, height) = rng.integers(0, size, 2), rng.integers(*widths, 2)
        draw([x, y, x + width, y + height], fill=0)
    return image


def rectangles(size):
    return scattered(size, "rectangle", 2000, (4, 24))


def ellipses(size):
    return scattered(size, "ellipse", 4000, (6, 30))


def cave(size):
    """Draw a cave from smoothed noise. About a third of it is rock."""
    noise = np.random.default_rng(1).integers(0, 256, (size // 20, size // 20), np.uint8)
    smooth = Image.fromarray(noise).resize((size, size), Image.Resampling.BICUBIC)
    heights = np.asarray(smooth.filter(ImageFilter.GaussianBlur(10)))
    return Image.fromarray(heights > np.percentile(heights, 35))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", nargs="*", type=int, default=[630, 2000], metavar="PIXELS")
    sizes = parser.parse_args().sizes
    load_kernels()
    print(" " * 12 + "".join(f"{size:>8} px" for size in sizes))
    with tempfile.TemporaryDirectory() as folder:
        os.environ["TEEM_CACHE_DIR"] = folder  # empty; the machine code has been loaded already
        for draw in rectangles, ellipses, cave:
            print(f"{draw.__name__:12}", end="")
            for size in sizes:
                draw(size).save(file := Path(folder, f"{draw.__name__}{size}.png"))
                began = time.process_time()
                Navigator.load(file, radius=RADIUS)
                print(f"{time.process_time() - began:9.1f} s", end="", flush=True)
            print()


if __name__ == "__main__":
    main()
