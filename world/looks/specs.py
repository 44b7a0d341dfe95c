"""YAML models of `look`, for each sort of thing that can be drawn."""

from typing import Annotated, Any, Self, TypeVar

from PIL import ImageColor
from pydantic import AfterValidator, Field, WithJsonSchema, model_validator

from world.looks.shapes import DOORS, FIGURES, ICONS, SOLIDS, SURFACES, ShapeColours
from world.parsing.diagnostics import did_you_mean, unknown_name
from world.parsing.schema import Name, Number, OneOrMore, Spec

Value = TypeVar("Value")

# A cosmetic field is left out of the world's dump, and so out of the fingerprint that matches saved
# state to the world.
Cosmetic = Annotated[Value, Field(exclude=True)]


def _colour(text: str) -> str:
    try:
        channels = ImageColor.getrgb(text.strip())
    except ValueError:
        hint = did_you_mean(text, ImageColor.colormap) or '; write "#4a90d9", or a CSS name'
        raise ValueError(f"unknown colour {text!r}{hint}") from None
    if max(channels) > 255 or channels[3:] not in ((), (255,)):
        raise ValueError(f"{text!r} should be opaque, with red, green and blue from 0 to 255")
    return "#" + bytes(channels[:3]).hex()


def _shape_validator(shapes: ShapeColours) -> AfterValidator:
    def check(written: str) -> str:
        if (name := written.strip().lower()) in shapes:
            return name
        if name.startswith("#") or name in ImageColor.colormap:
            raise ValueError(f'{written!r} is a colour; write {{colour: "{written}"}}')
        listed = f"the shapes here are: {', '.join(shapes)}"
        if name in FIGURES | ICONS | SURFACES | SOLIDS | DOORS:
            raise ValueError(f"{written!r} is the shape of another sort of thing; {listed}")
        if did_you_mean(name, shapes):
            raise ValueError(unknown_name("shape", written, shapes))
        raise ValueError(f"unknown shape {written!r}; {listed}")

    return AfterValidator(check)


def _shape_schema(shapes: ShapeColours) -> WithJsonSchema:
    return WithJsonSchema({"type": "string", "enum": list(shapes)})


Colour = Annotated[Name, AfterValidator(_colour)]


class Look(Spec):
    """How something is drawn. A bare word is short for `{shape: ...}`."""

    shape: Name | None = None
    """One of [the shapes](../topics/looks.md#shapes) for that sort of thing."""
    colour: Colour | None = None
    """The main colour: a CSS name, or hex in quotes, as in `"#4a90d9"`. The default is the shape's
    own colour.
    """
    trim: Colour | None = None
    """The secondary colour, written like `colour`."""

    @model_validator(mode="before")
    @classmethod
    def _from_shape(cls, data: Any) -> Any:
        return {"shape": data} if isinstance(data, str) else data


class BodyLook(Look):
    shape: (
        Annotated[Name, _shape_validator(FIGURES | ICONS), _shape_schema(FIGURES | ICONS)] | None
    ) = None
    """A [figure or an icon](../topics/looks.md#shapes)."""
    size: Annotated[Number, Field(ge=0.25, le=4)] = 1
    """Multiplies the drawn size, which otherwise follows the body's `radius`. From 0.25 to 4."""
    sprite: Name | None = None
    """One of the world's [`sprites`](../topics/looks.md#sprites), to draw in place of the shape."""


class IconLook(Look):
    shape: Annotated[Name, _shape_validator(ICONS), _shape_schema(ICONS)] | None = None
    """An [icon](../topics/looks.md#shapes)."""
    sprite: Name | None = None
    """One of the world's [`sprites`](../topics/looks.md#sprites), to draw in place of the shape."""


class SurfaceLook(Look):
    shape: Annotated[Name, _shape_validator(SURFACES), _shape_schema(SURFACES)] | None = None
    """A [surface](../topics/looks.md#shapes)."""


class SolidLook(Look):
    shape: Annotated[Name, _shape_validator(SOLIDS), _shape_schema(SOLIDS)] | None = None
    """A [solid](../topics/looks.md#shapes)."""


class SceneryLook(Look):
    placeholder = {"shape": "dirt"}

    shape: Annotated[Name, _shape_validator(SURFACES | SOLIDS), _shape_schema(SURFACES | SOLIDS)]
    """A [surface](../topics/looks.md#shapes), which is drawn on the ground there, or a solid, which
    is drawn on the obstacles there.
    """


class DoorLook(Look):
    shape: Annotated[Name, _shape_validator(DOORS), _shape_schema(DOORS)] | None = None
    """`door` or `bars`."""


class MapLook(Spec):
    ground: SurfaceLook | None = None
    """The look of the ground. The default is `grass`."""
    obstacles: SolidLook | None = None
    """The look of obstacles that have none of their own, and of everything beyond the map's edge.
    The default is `rock`.
    """
    tiles: bool = False
    """For a Tiled map, whether to draw [its own tiles](../topics/looks.md#tiles) in place of
    shapes.
    """
    above: Annotated[OneOrMore[Name], Field(max_length=64)] = []
    """With `tiles`, the names or classes of the layers and groups to draw over the bodies."""
    smooth: bool = False
    """With `tiles`, whether to blend pixels when they are enlarged. Leave it off for pixel art."""

    @model_validator(mode="after")
    def _has_its_tiles(self) -> Self:
        if self.above and not self.tiles:
            raise ValueError("`above` needs `tiles: true`")
        return self


AnyLook = TypeVar("AnyLook", bound=Look)


def merge_looks(base: AnyLook | None, own: AnyLook | None) -> AnyLook | None:
    """Return `base` overlaid with the keys that `own` sets.

    An empty `own` clears the look, and a shape of its own replaces the base's sprite.
    """
    if base is None or own is None or not own.model_fields_set:
        return own or base
    replaced = {"sprite": None} if own.shape and getattr(base, "sprite", None) else {}
    return base.model_copy(update=replaced | own.model_dump(exclude_unset=True))
