"""The parts of Tiled's format that Teem reads. The rest is ignored."""

from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import (
    AliasChoices,
    BaseModel,
    ConfigDict,
    Field,
    ValidationError,
    field_validator,
    model_validator,
)

from world.error_messages import describe_error
from world.faults import Diagnostic, WorldError
from world.maps.cells import MAX_SIDE

MAX_PIXELS = 1e8
MAX_TILESETS = 1000

Pixels = Annotated[float, Field(ge=-MAX_PIXELS, le=MAX_PIXELS)]
Size = Annotated[float, Field(ge=0, le=MAX_PIXELS)]
Side = Annotated[int, Field(ge=0, le=MAX_SIDE)]
Gid = Annotated[int, Field(ge=0, lt=2**32)]  # a tile's number in the map, and four flags


def folded(name: str) -> str:
    """Names match in any letter case."""
    return name.strip().casefold()


class Part(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False, frozen=True, defer_build=True)


class Point(Part):
    x: Pixels = 0
    y: Pixels = 0


class Property(Part):
    name: str = ""  # an item of a list has none
    type: str = "string"
    custom_type: str = Field(
        default="", validation_alias=AliasChoices("propertytype", "propertyType")
    )
    value: Any = None
    properties: list["Property"] = []  # the members of a class, in XML


class Labelled(Part):
    name: str = ""
    sort: str = Field(default="", validation_alias=AliasChoices("class", "type"))
    properties: list[Property] = []

    @field_validator("properties", mode="before")
    @classmethod
    def _from_old_json(cls, data: Any) -> Any:
        """Before Tiled 1.2, and from its `json1` plugin, they are a mapping."""
        if isinstance(data, dict):
            return [{"name": name, "value": value} for name, value in data.items()]
        return data


class Object(Labelled, Point):
    id: int = 0
    width: Pixels = 0
    height: Pixels = 0
    rotation: float = 0  # degrees, clockwise about x, y
    gid: Gid = 0
    template: str | None = None
    ellipse: bool = False
    capsule: bool = False
    polygon: list[Point] | None = None
    polyline: list[Point] | None = None
    text: Any = None

    def __str__(self) -> str:
        return f"object {self.id}" + (f" ({self.name!r})" if self.name else "")


class Chunk(Part):
    x: Annotated[int, Field(ge=-MAX_PIXELS, le=MAX_PIXELS)] = 0  # in tiles
    y: Annotated[int, Field(ge=-MAX_PIXELS, le=MAX_PIXELS)] = 0
    width: Side
    height: Side
    data: str | list[Gid]


class Layer(Labelled):
    sort: str = Field(default="", validation_alias="class")  # its `type` is what sort of layer
    offsetx: Pixels = 0
    offsety: Pixels = 0
    parallaxx: float = 1
    parallaxy: float = 1
    width: int = 0
    height: int = 0
    data: str | list[Gid] | None = None
    encoding: str = "csv"
    compression: str = ""
    chunks: list[Chunk] = []
    objects: list[Object] = []
    layers: list["Layer"] = []


class Tile(Labelled):
    id: int
    objectgroup: Layer | None = None  # its collision shapes
    imagewidth: Size | None = None  # these four in a collection of images
    imageheight: Size | None = None
    width: Size | None = None
    height: Size | None = None


class Tileset(Part):
    firstgid: Gid = 1
    source: str | None = None
    tilewidth: Size = 0
    tileheight: Size = 0
    tileoffset: Point = Field(default_factory=Point)
    objectalignment: str = "unspecified"
    tilerendersize: str = "tile"
    fillmode: str = "stretch"
    tiles: list[Tile] = []

    @model_validator(mode="before")
    @classmethod
    def _from_old_json(cls, data: Any) -> Any:
        """There, the tiles and their properties are two mappings by id."""
        if not isinstance(data, dict):
            return data
        tiles, properties = data.get("tiles", {}), data.get("tileproperties", {})
        if not (isinstance(tiles, dict) and isinstance(properties, dict)):
            return data
        found = {n: {"id": n, "properties": each} for n, each in properties.items()}
        for number, each in tiles.items():
            found[number] = found.get(number, {"id": number}) | (
                each if isinstance(each, dict) else {}
            )
        return data | {"tiles": list(found.values())}


class Template(Part):
    object: Object
    tileset: Tileset | None = None


class TiledMap(Labelled):
    sort: str = Field(default="", validation_alias="class")
    orientation: str
    width: Annotated[int, Field(ge=0, le=MAX_PIXELS)]
    height: Annotated[int, Field(ge=0, le=MAX_PIXELS)]
    tilewidth: Annotated[float, Field(ge=1, le=MAX_PIXELS)]
    tileheight: Annotated[float, Field(ge=1, le=MAX_PIXELS)]
    infinite: bool = False
    tilesets: Annotated[list[Tileset], Field(max_length=MAX_TILESETS)] = []
    layers: list[Layer] = []


class CustomType(Part):
    """A class, which has members; or an enum, which has values."""

    name: str
    members: list[Property] = []
    uses: list[str] = Field(default=["map", "layer", "tile", "object"], validation_alias="useAs")
    values: list[str] = []
    is_flags: bool = Field(default=False, validation_alias="valuesAsFlags")


class Project(Part):
    folders: list[str] = ["."]
    types: list[CustomType] = Field(default=[], validation_alias="propertyTypes")


Checked = TypeVar("Checked", bound=Part)


def checked(model: type[Checked], data: Any, file: Path) -> Checked:
    try:
        return model.model_validate(data)
    except ValidationError as error:
        problem = error.errors()[0]
        keys = [str(key) for key in problem["loc"][:12] if key != "str"]  # the tag of a union
        where = ".".join(keys) or "the file"
        what = model.__name__.removeprefix("Tiled").lower()
        message = f"is not a {what} as Tiled saves one: {where}: {describe_error(problem)}"
        raise WorldError(Diagnostic(file, None, message)) from None
