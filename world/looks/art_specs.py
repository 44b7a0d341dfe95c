"""YAML models of a world's own art: sprite sheets and sounds."""

from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field, field_validator, model_validator

from world.parsing.schema import Integer, Number, Spec, number_tuple

MAX_IMAGE_SIDE = 8192  # pixels; phones cannot draw from a larger image
MAX_FRAMES = 256

Direction = Literal[
    "north", "north_east", "east", "south_east", "south", "south_west", "west", "north_west"
]


def _distinct(directions: list[Direction]) -> list[Direction]:
    if len(set(directions)) < len(directions):
        raise ValueError("should name each direction only once")
    return directions


FileName = Annotated[str, Field(min_length=1, max_length=1000)]
Directions = Annotated[list[Direction], Field(max_length=8), AfterValidator(_distinct)]
Index = Annotated[Integer, Field(ge=0, lt=MAX_IMAGE_SIDE)]
Side = Annotated[Integer, Field(ge=1, le=MAX_IMAGE_SIDE)]
Offset = Annotated[Number, Field(ge=-MAX_IMAGE_SIDE, le=MAX_IMAGE_SIDE)]


class AnimationSpec(Spec):
    """Frames of a sprite sheet. A bare list is short for `{frames: ...}`."""

    frames: Annotated[list[Index], Field(min_length=1, max_length=MAX_FRAMES)] = [0]
    """The columns to show in turn, counted from 0; up to 256. A column may repeat."""
    row: Index = 0
    """The row of the first direction, counted from 0. Each further direction is on the next row."""
    fps: Annotated[Number, Field(ge=0.1, le=120)] = 8
    """Frames a second, from 0.1 to 120."""
    directions: Directions | None = None
    """Replaces the sprite's `directions`, for an animation that has other rows."""

    @model_validator(mode="before")
    @classmethod
    def _from_frames(cls, data: Any) -> Any:
        return {"frames": data} if isinstance(data, list) else data


class SpriteSpec(Spec):
    """A picture, or a sheet of equal frames. A bare file name is short for `{file: ...}`."""

    placeholder = {"file": "?"}

    file: FileName
    """A PNG, JPEG or WebP image in the world's folder, named relative to this YAML file."""
    frame: Annotated[tuple[Side, Side], number_tuple("width", "height")] | None = None
    """The size of one frame in pixels: `[width, height]`. The default is the whole image."""
    pixels_per_unit: Annotated[Number, Field(ge=1, le=MAX_IMAGE_SIDE)] | None = None
    """How many of the image's pixels make one map unit. The default is the frame's width."""
    anchor: Annotated[tuple[Offset, Offset], number_tuple("x", "y")] | None = None
    """The point of a frame, in pixels, that is drawn at the entity's position. The default is the
    middle of the bottom edge.
    """
    smooth: bool = False
    """Whether to blend pixels when the image is enlarged. Leave it off for pixel art."""
    directions: Directions = []
    """The way that each row faces, from the top: `north`, `north_east`, `east` and so on. If a
    direction is missing, its mirror image is used, or else the nearest direction.
    """
    stand: AnimationSpec = Field(default_factory=AnimationSpec)
    """Loops while the entity stands still. Its first frame is also the icon."""
    walk: AnimationSpec | None = None
    """Loops while the entity moves."""
    strike: AnimationSpec | None = None
    """Plays once when the entity hits another."""
    die: AnimationSpec | None = None
    """Plays once when the entity dies, and stays on its last frame."""

    @model_validator(mode="before")
    @classmethod
    def _from_file_name(cls, data: Any) -> Any:
        return {"file": data} if isinstance(data, str) else data

    @field_validator("anchor")
    @classmethod
    def _in_pixels(cls, anchor: tuple[float, float] | None) -> tuple[float, float] | None:
        if anchor and all(0 <= each <= 1 for each in anchor) and any(e % 1 for e in anchor):
            raise ValueError("is in pixels, not in fractions of the frame")
        return anchor

    @property
    def animations(self) -> dict[str, AnimationSpec]:
        named = {"stand": self.stand, "walk": self.walk, "strike": self.strike, "die": self.die}
        return {name: each for name, each in named.items() if each}


class SoundSpec(Spec):
    """A sound effect. A bare file name is short for `{file: ...}`."""

    placeholder = {"file": "?"}

    file: FileName
    """A WAV, Ogg or MP3 file in the world's folder, named relative to this YAML file."""
    volume: Annotated[Number, Field(ge=0, le=1)] = 1
    """From 0 to 1."""

    @model_validator(mode="before")
    @classmethod
    def _from_file_name(cls, data: Any) -> Any:
        return {"file": data} if isinstance(data, str) else data
