"""The shapes of the values that pass between a client and a world, apart from any language."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import Enum, auto


class Simple(Enum):
    NUMBER = auto()
    WHOLE = auto()
    TRUTH = auto()
    TEXT = auto()
    POINT = auto()  # [x, y]
    NULL = auto()
    ANYTHING = auto()


@dataclass(frozen=True)
class Alias:
    """One of the world's lists of names, or a structure. See `WorldInterface`."""

    name: str


@dataclass(frozen=True)
class OneOf:
    texts: tuple[str, ...]


@dataclass(frozen=True)
class ListOf:
    member: "Shape"


@dataclass(frozen=True)
class MapOf:
    """Its keys are texts."""

    value: "Shape"


@dataclass(frozen=True)
class Either:
    shapes: tuple["Shape", ...]


Shape = Simple | Alias | OneOf | ListOf | MapOf | Either


@dataclass(frozen=True)
class Field:
    shape: Shape
    is_optional: bool = False


Fields = dict[str, Field]


def either(*shapes: Shape) -> Shape:
    flat = [e for each in shapes for e in (each.shapes if isinstance(each, Either) else (each,))]
    different = tuple(dict.fromkeys(flat))
    if Simple.ANYTHING in different:
        return Simple.ANYTHING
    return different[0] if len(different) == 1 else Either(different)


def merge_fields(forms: Iterable[Mapping[str, Shape]]) -> Fields:
    """Return the fields of something that takes any of these forms."""
    every = list(forms)
    return {
        name: Field(
            either(*(each[name] for each in every if name in each)),
            not all(name in each for each in every),
        )
        for name in dict.fromkeys(name for each in every for name in each)
    }
