"""The files that clients may fetch: images, sounds, and the JSON that describes them.

An asset's URL is a hash of its bytes. So a client can cache it for ever, an edit gives it a new
URL, and all the processes of a cluster agree on the URL without asking each other.
"""

import hashlib
import io
import json
import re
import warnings
from pathlib import Path
from typing import NamedTuple

from PIL import ExifTags, Image

from world.looks.art_specs import MAX_IMAGE_SIDE
from world.parsing.diagnostics import WorldError, did_you_mean
from world.parsing.files import read_file

URL_PREFIX = "assets/"
MAX_FILES = 10_000
MAX_TOTAL_BYTES = 256_000_000
IMAGE_SUFFIXES = ".png", ".jpg", ".jpeg", ".webp"
SOUND_SUFFIXES = ".wav", ".ogg", ".mp3"

# No type here can hold a script, as SVG can.
_TYPES = {
    "png": "image/png",
    "jpeg": "image/jpeg",
    "webp": "image/webp",
    "wav": "audio/wav",
    "ogg": "audio/ogg",
    "mp3": "audio/mpeg",
    "json": "application/json",
}
_SOUND_HEADERS = {
    "wav": rb"RIFF....WAVE.*?fmt .*?data",
    "ogg": rb"OggS",
    "mp3": rb"ID3|\xff[\xe2-\xff]",
}


class Asset(NamedTuple):
    body: bytes
    content_type: str


class ImageAsset(NamedTuple):
    url: str
    width: int
    height: int


class AssetCollector:
    """Reads and checks the files that a world names. Its methods raise `ValueError`."""

    def __init__(self, folder: Path) -> None:
        self.assets: dict[str, Asset] = {}  # by URL
        self._folder, self._bytes = folder, 0
        self._images: dict[Path, ImageAsset] = {}

    def add_image(self, written_in: Path, name: str) -> ImageAsset:
        file = self._find(written_in, name, IMAGE_SUFFIXES)
        if file not in self._images:
            body = _read(file, name)
            extension, width, height = _identify_image(body, name)
            self._images[file] = ImageAsset(self._add(body, extension), width, height)
        return self._images[file]

    def add_sound(self, written_in: Path, name: str) -> str:
        body = _read(self._find(written_in, name, SOUND_SUFFIXES), name)
        for extension, header in _SOUND_HEADERS.items():
            if re.match(header, body, re.DOTALL):
                return self._add(body, extension)
        raise ValueError(f"{name!r} is not a WAV, Ogg or MP3 sound")

    def add_json(self, data: object) -> str:
        return self._add(json.dumps(data, separators=(",", ":")).encode(), "json")

    def _find(self, written_in: Path, name: str, suffixes: tuple[str, ...]) -> Path:
        """Return the file. One outside the folder is refused, since anyone can fetch an asset."""
        if not name.isprintable() or len(name.encode()) > 255:
            raise ValueError(f"{name[:60]!r} is not a file's name")
        if not name.lower().endswith(suffixes):
            raise ValueError(f"{name!r} should end in one of {', '.join(suffixes)}")
        file = written_in.parent / name.replace("\\", "/")
        if not file.is_file():
            hint = did_you_mean(file.name, (each.name for each in file.parent.glob("*")))
            raise ValueError(f"there is no file {name!r}{hint}")
        if not file.resolve().is_relative_to(self._folder.resolve()):
            raise ValueError(f"{name!r} is outside the world's folder; copy it in")
        return file

    def _add(self, body: bytes, extension: str) -> str:
        url = f"{URL_PREFIX}{hashlib.blake2b(body, digest_size=12).hexdigest()}.{extension}"
        if url not in self.assets:
            if len(self.assets) >= MAX_FILES or self._bytes + len(body) > MAX_TOTAL_BYTES:
                most = f"{MAX_FILES:,} files and {MAX_TOTAL_BYTES:,} bytes"
                raise ValueError(f"a world has at most {most} of art")
            self.assets[url] = Asset(body, _TYPES[extension])
            self._bytes += len(body)
        return url


def _read(file: Path, name: str) -> bytes:
    try:
        return read_file(file)
    except WorldError as error:
        raise ValueError(f"{name!r} {error.faults[0].message}") from None


def _identify_image(body: bytes, name: str) -> tuple[str, int, int]:
    """Return an image's format and size."""
    too_large = f"{name!r} is more than {MAX_IMAGE_SIDE:,} pixels wide or high"
    try:
        with (
            warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning),
            Image.open(io.BytesIO(body), formats=["PNG", "JPEG", "WEBP"]) as image,
        ):
            is_turned = (
                image.format != "PNG" and image.getexif().get(ExifTags.Base.Orientation, 1) > 1
            )
            size = image.size
            if image.format in ("JPEG", "MPO") and max(size) <= MAX_IMAGE_SIDE:
                image.draft(None, (1, 1))  # a JPEG has no checksum, so decode it at its smallest
                image.load()
            else:
                image.verify()
    except Image.DecompressionBombError:
        raise ValueError(too_large) from None
    except (OSError, SyntaxError, ValueError, IndexError):  # Pillow raises each of these
        raise ValueError(f"{name!r} is damaged, or is not a PNG, JPEG or WebP image") from None
    if max(size) > MAX_IMAGE_SIDE:
        raise ValueError(too_large)
    if is_turned:
        raise ValueError(
            f"{name!r} has an EXIF rotation, which only some clients apply; save it anew"
        )
    extension = str(image.format).lower()
    return extension if extension in _TYPES else "jpeg", *size  # a camera's JPEG is "MPO"
