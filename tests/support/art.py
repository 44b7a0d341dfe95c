"""Small images and sounds for tests."""

import wave

import numpy as np
from PIL import Image


def noise(file, width, height, holes=0.0, seed=0):
    """Save random pixels, so that any wrong flip or shift shows. `holes` is the clear share."""
    random = np.random.default_rng([seed, width, height])
    pixels = random.integers(0, 256, (height, width, 4), np.uint8)
    pixels[..., 3] = np.where(random.random((height, width)) < holes, 0, 255)
    file.parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(pixels).save(file)
    return file


def silence(file, seconds=0.1):
    with wave.open(str(file), "wb") as sound:
        sound.setparams((1, 2, 8000, 0, "NONE", ""))
        sound.writeframes(bytes(2 * round(8000 * seconds)))
    return file
