"""The sound effects, made from sine waves and noise."""

import wave
from pathlib import Path

import numpy as np

RATE = 22_050


def _times(seconds: float) -> np.ndarray:
    return np.arange(int(seconds * RATE)) / RATE


def _tone(seconds: float, from_hertz: float, to_hertz: float) -> np.ndarray:
    """Return a note that slides in pitch and dies away."""
    times = _times(seconds)
    phase = 2 * np.pi * np.cumsum(np.geomspace(from_hertz, to_hertz, len(times))) / RATE
    envelope = np.minimum(times / 0.004, 1) * (1 - times / seconds) ** 3
    return (np.sin(phase) + 0.25 * np.sin(2 * phase)) * envelope


def _swish(seconds: float) -> np.ndarray:
    times = _times(seconds)
    noise = np.convolve(np.random.default_rng(1).normal(size=len(times)), np.hanning(9), "same")
    return 0.2 * noise * np.sin(np.pi * times / seconds) ** 2


def _mixed(*parts: tuple[float, np.ndarray]) -> np.ndarray:
    """Add up sounds, each of which starts after some seconds."""
    delayed = [np.pad(samples, (int(start * RATE), 0)) for start, samples in parts]
    length = max(map(len, delayed))
    return np.sum([np.pad(each, (0, length - len(each))) for each in delayed], axis=0)


def write(folder: Path) -> None:
    notes = 523.3, 659.3, 784.0, 1046.5
    sounds = {
        "slash": _mixed((0, _swish(0.12)), (0.07, _tone(0.14, 190, 70))),
        "snip": _mixed((0, _tone(0.04, 1900, 900)), (0.07, _tone(0.05, 1500, 600))),
        "chime": _mixed(*((0.09 * at, _tone(0.5, note, note)) for at, note in enumerate(notes))),
    }
    for name, samples in sounds.items():
        with wave.open(str(folder / f"{name}.wav"), "wb") as file:
            file.setparams((1, 2, RATE, 0, "NONE", ""))
            file.writeframes((samples / np.abs(samples).max() * 26_000).astype("<i2").tobytes())
