"""Builds small Tiled maps, and saves them as either XML or JSON."""

import json
from xml.etree.ElementTree import Element, SubElement, tostring

from world.maps import load_map

TILE = 16  # pixels


class Id(int):
    """A reference to an object."""


TYPES = {bool: "bool", int: "int", float: "float", str: "string", dict: "class", Id: "object"}


def properties(**values):
    """Return Tiled properties. A dict is a class value, and its class is the name capitalised."""
    return [
        {"name": name, "type": TYPES[type(value)], "value": value}
        | ({"propertytype": name.title()} if isinstance(value, dict) else {})
        for name, value in values.items()
    ]


def thing(x=0, y=0, width=0, height=0, **more):
    """Return a Tiled object. Lengths are given in tiles."""
    for key in {"polygon", "polyline"} & set(more):
        more[key] = [{"x": a * TILE, "y": b * TILE} for a, b in more[key]]
    size = {"width": width * TILE, "height": height * TILE} if width or height else {}
    return {"id": 1, "x": x * TILE, "y": y * TILE, **size, **more}


def objects(name, *things, **more):
    numbered = [each | {"id": number} for number, each in enumerate(things, start=1)]
    return {"type": "objectgroup", "name": name, "objects": numbered, **more}


def cells(rows, **more):
    data = [gid for row in rows for gid in row]
    return {"width": len(rows[0]), "height": len(rows), "data": data, **more}


def tiles(name, rows, **more):
    return {"type": "tilelayer", "name": name, **cells(rows), **more}


def group(name, *layers, **more):
    return {"type": "group", "name": name, "layers": list(layers), **more}


def tileset(*members, **more):
    numbered = [{"id": number, **each} for number, each in enumerate(members)]
    return {"firstgid": 1, "tilewidth": TILE, "tileheight": TILE, "tiles": numbered, **more}


def shaped(*things, **more):
    """Return a tile with collision shapes."""
    return {"objectgroup": objects("", *things), **more}


def level(*layers, **more):
    size = {"width": 10, "height": 10, "tilewidth": TILE, "tileheight": TILE}
    return {"orientation": "orthogonal", **size, "tilesets": [tileset()], "layers": layers, **more}


def save(file, data):
    root = {".tmx": "map", ".tsx": "tileset", ".tx": "template"}.get(file.suffix)
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(tostring(_element(root, data), "unicode") if root else json.dumps(data))
    return file


def both(folder, data, **settings):
    """Load the map from XML and from JSON, check that they are the same, and return it."""
    one, other = (load_map(save(folder / name, data), **settings) for name in ("a.tmx", "a.tmj"))
    assert (one.digest, one.features) == (other.digest, other.features)
    assert (one.scenery, one.warnings == ()) == (other.scenery, other.warnings == ())
    return one


def warnings(found):
    return [each.message.removeprefix("warning: ") for each in found.warnings]


def _element(tag, data):
    element = Element(tag)
    for key, value in data.items():
        if key == "layers":
            element.extend(_layer(**each) for each in value)
        elif key in ("tilesets", "tiles", "objects"):
            element.extend(_element(key[:-1], each) for each in value)
        elif key == "properties":
            SubElement(element, key).extend(_property(**each) for each in value)
        elif key in ("polygon", "polyline"):
            SubElement(element, key, points=" ".join(f"{p['x']},{p['y']}" for p in value))
        elif key in ("ellipse", "capsule", "point"):
            SubElement(element, key)
        elif key in ("data", "chunks"):
            element.append(_data(data))
        elif isinstance(value, dict):
            element.append(_element(key, value))
        elif key not in ("encoding", "compression"):
            element.set(key, value if isinstance(value, str) else json.dumps(value))
    return element


def _property(value, **rest):
    held = {"properties": properties(**value)} if isinstance(value, dict) else {"value": value}
    return _element("property", rest | held)


def _layer(type, **rest):
    return _element(type.replace("tilelayer", "layer"), rest)


def _data(layer):
    element = Element("data", encoding=layer.get("encoding", "csv"))
    if layer.get("compression"):
        element.set("compression", layer["compression"])
    for chunk in layer.get("chunks", [layer]):
        place = {key: str(chunk.get(key)) for key in ("x", "y", "width", "height")}
        holder, data = (
            element if chunk is layer else SubElement(element, "chunk", place),
            chunk["data"],
        )
        holder.text = f"\n  {data if isinstance(data, str) else ','.join(map(str, data))}\n"
    return element
