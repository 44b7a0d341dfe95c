"""Pydantic models of the parts of Tiled's format that Teem reads. The rest is ignored."""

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

from world.maps.geometry.cell_masks import MAX_SIDE
from world.parsing.diagnostics import Diagnostic, WorldError
from world.parsing.error_messages import describe_error

MAX_PIXELS = 1e8
MAX_TILESETS = 1000

Pixels = Annotated[float, Field(ge=-MAX_PIXELS, le=MAX_PIXELS)]
PixelSize = Annotated[float, Field(ge=0, le=MAX_PIXELS)]
Side = Annotated[int, Field(ge=0, le=MAX_SIDE)]
Gid = Annotated[int, Field(ge=0, lt=2**32)]  # a tile's number in the map, and four flags


def fold_name(name: str) -> str:
    """Normalise a name, so that names match in any letter case."""
    return name.strip().casefold()


class TiledModel(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False, frozen=True, defer_build=True)


class TiledPoint(TiledModel):
    x: Pixels = 0
    y: Pixels = 0


class TiledImage(TiledModel):
    """The keys of whatever can have an image: a tileset, a tile or an image layer."""

    image: str | None = None  # a file's name; empty if the image is embedded
    imagewidth: PixelSize | None = None
    imageheight: PixelSize | None = None
    transparentcolor: str | None = None


class TiledFrame(TiledModel):
    tileid: Gid
    duration: Annotated[int, Field(ge=0, lt=2**31)]  # milliseconds


class TiledProperty(TiledModel):
    name: str = ""  # an item of a list has none
    type: str = "string"
    custom_type: str = Field(
        default="", validation_alias=AliasChoices("propertytype", "propertyType")
    )
    value: Any = None
    properties: list["TiledProperty"] = []  # the members of a class, in XML


class TiledElement(TiledModel):
    name: str = ""
    class_name: str = Field(default="", validation_alias=AliasChoices("class", "type"))
    properties: list[TiledProperty] = []

    @field_validator("properties", mode="before")
    @classmethod
    def _from_old_json(cls, data: Any) -> Any:
        """Accept properties as a mapping, as saved before Tiled 1.2 and by its `json1` plugin."""
        if isinstance(data, dict):
            return [{"name": name, "value": value} for name, value in data.items()]
        return data


class TiledObject(TiledElement, TiledPoint):
    id: int = 0
    width: Pixels = 0
    height: Pixels = 0
    rotation: float = 0  # degrees, clockwise about x, y
    gid: Gid = 0
    visible: bool = True
    template: str | None = None
    ellipse: bool = False
    capsule: bool = False
    polygon: list[TiledPoint] | None = None
    polyline: list[TiledPoint] | None = None
    text: Any = None

    def __str__(self) -> str:
        return f"object {self.id}" + (f" ({self.name!r})" if self.name else "")


class TiledChunk(TiledModel):
    x: Annotated[int, Field(ge=-MAX_PIXELS, le=MAX_PIXELS)] = 0  # in tiles
    y: Annotated[int, Field(ge=-MAX_PIXELS, le=MAX_PIXELS)] = 0
    width: Side
    height: Side
    data: str | list[Gid]


class TiledLayer(TiledElement, TiledImage):
    # A layer's `type` is not its class: it says whether the layer has tiles, objects or layers.
    class_name: str = Field(default="", validation_alias="class")
    offsetx: Pixels = 0
    offsety: Pixels = 0
    parallaxx: float = 1
    parallaxy: float = 1
    visible: bool = True
    opacity: float = 1
    tintcolor: str | None = None
    repeatx: bool = False
    repeaty: bool = False
    draworder: str = "topdown"
    width: int = 0
    height: int = 0
    data: str | list[Gid] | None = None
    encoding: str = "csv"
    compression: str = ""
    chunks: list[TiledChunk] = []
    objects: list[TiledObject] = []
    layers: list["TiledLayer"] = []


class TiledTile(TiledElement, TiledImage):
    id: int
    objectgroup: TiledLayer | None = None  # its collision shapes
    animation: list[TiledFrame] = []
    x: PixelSize = 0  # these four pick a part of its image, in a collection of images
    y: PixelSize = 0
    width: PixelSize | None = None
    height: PixelSize | None = None


class TiledTileset(TiledImage):
    firstgid: Gid = 1
    source: str | None = None
    tilewidth: PixelSize = 0
    tileheight: PixelSize = 0
    margin: Pixels = 0
    spacing: Pixels = 0
    tileoffset: TiledPoint = Field(default_factory=TiledPoint)
    objectalignment: str = "unspecified"
    tilerendersize: str = "tile"
    fillmode: str = "stretch"
    tiles: list[TiledTile] = []

    @model_validator(mode="before")
    @classmethod
    def _from_old_json(cls, data: Any) -> Any:
        """Accept the older JSON form, in which tiles and their properties are mappings by id."""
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


class TiledTemplate(TiledModel):
    object: TiledObject
    tileset: TiledTileset | None = None


class TiledMap(TiledElement):
    class_name: str = Field(default="", validation_alias="class")
    orientation: str
    width: Annotated[int, Field(ge=0, le=MAX_PIXELS)]
    height: Annotated[int, Field(ge=0, le=MAX_PIXELS)]
    tilewidth: Annotated[float, Field(ge=1, le=MAX_PIXELS)]
    tileheight: Annotated[float, Field(ge=1, le=MAX_PIXELS)]
    infinite: bool = False
    renderorder: str = "right-down"
    backgroundcolor: str | None = None
    parallaxoriginx: Pixels = 0
    parallaxoriginy: Pixels = 0
    tilesets: Annotated[list[TiledTileset], Field(max_length=MAX_TILESETS)] = []
    layers: list[TiledLayer] = []


class TiledCustomType(TiledModel):
    """A class, which has members; or an enum, which has values."""

    name: str
    members: list[TiledProperty] = []
    uses: list[str] = Field(default=["map", "layer", "tile", "object"], validation_alias="useAs")
    values: list[str] = []
    is_flags: bool = Field(default=False, validation_alias="valuesAsFlags")


class TiledProject(TiledModel):
    folders: list[str] = ["."]
    types: list[TiledCustomType] = Field(default=[], validation_alias="propertyTypes")


Checked = TypeVar("Checked", bound=TiledModel)


def parse_tiled(model: type[Checked], data: Any, file: Path) -> Checked:
    try:
        return model.model_validate(data)
    except ValidationError as error:
        problem = error.errors()[0]
        keys = [str(key) for key in problem["loc"][:12] if key != "str"]  # the tag of a union
        where = ".".join(keys) or "the file"
        what = model.__name__.removeprefix("Tiled").lower()
        message = f"is not a {what} as Tiled saves one: {where}: {describe_error(problem)}"
        raise WorldError(Diagnostic(file, None, message)) from None
