"""Reading a Tiled map, tileset or template, in XML or JSON, as the data of the JSON form."""

from pathlib import Path
from typing import Any
from xml.etree import ElementTree
from xml.etree.ElementTree import Element
from xml.parsers import expat

from world.parsing.diagnostics import Diagnostic, WorldError
from world.parsing.files import read_file, read_json

Data = dict[str, Any]

_LAYERS = {"layer": "tilelayer"} | {tag: tag for tag in ("objectgroup", "imagelayer", "group")}
_LISTS = {"tileset": "tilesets", "tile": "tiles", "object": "objects"}


def read_tiled_file(file: Path) -> Any:
    if file.suffix.lower() not in (".tmx", ".tsx", ".tx", ".xml"):
        return read_json(file)
    data = read_file(file)
    try:
        return _as_data(ElementTree.fromstring(data))
    except ElementTree.ParseError as error:
        problem = f"is not XML: {expat.ErrorString(error.code)}"
        raise WorldError(Diagnostic(file, error.position[0], problem)) from None
    except (RecursionError, LookupError, ValueError) as error:  # too deep, or an unknown encoding
        raise WorldError(Diagnostic(file, None, f"cannot be read as XML: {error}")) from None


def _as_data(element: Element) -> Data:
    data: Data = dict(element.attrib)
    for child in element:
        tag = child.tag
        if tag in _LAYERS and element.tag != "tile":
            data.setdefault("layers", []).append(_as_data(child) | {"type": _LAYERS[tag]})
        elif tag in _LISTS and element.tag != "template":
            data.setdefault(_LISTS[tag], []).append(_as_data(child))
        else:
            data |= _part(child)
    return data


def _part(element: Element) -> Data:
    """Return the keys that an element adds to its parent's data."""
    match element.tag:
        case "properties":
            return {"properties": [_property(each) for each in element]}
        case "polygon" | "polyline":
            pairs = (each.partition(",") for each in element.get("points", "").split())
            return {element.tag: [{"x": x, "y": y} for x, _, y in pairs]}
        case "ellipse" | "capsule" | "point":
            return {element.tag: True}
        case "image":
            size = {"imagewidth": element.get("width"), "imageheight": element.get("height")}
            source = {"image": element.get("source", ""), "transparentcolor": element.get("trans")}
            return size | source
        case "animation":
            return {"animation": [each.attrib for each in element]}
        case "data":
            encoding = element.get("encoding")
            chunks = [c.attrib | {"data": _cells(c, encoding)} for c in element.findall("chunk")]
            cells = {"chunks": chunks} if chunks else {"data": _cells(element, encoding)}
            return {**element.attrib, **cells}
    return {element.tag: _as_data(element)}


def _property(element: Element) -> Data:
    """Convert a property or a list item. A class has nested properties; long text is the body."""
    items = [_property(each) for each in element.findall("item")]
    members = [_property(each) for each in element.findall("properties/property")]
    return {"value": items or element.text, "properties": members, **element.attrib}


def _cells(element: Element, encoding: str | None) -> Any:
    return (element.text or "").strip() if encoding else [each.get("gid", 0) for each in element]
