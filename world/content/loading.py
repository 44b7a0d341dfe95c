"""From a folder to a checked `World`."""

from dataclasses import dataclass
from pathlib import Path

from world.content.models import FORMAT, WorldSpec
from world.content.references import check_names, check_places
from world.content.sources import Sources
from world.faults import Fault, WorldError
from world.maps import Map, map_from_spec
from world.schema import validate

MAIN_FILE = "world.yaml"


@dataclass(frozen=True)
class World:
    spec: WorldSpec
    maps: dict[str, Map]  # by zone
    sources: Sources


def read_world(folder: Path, faults: list[Fault]) -> World:
    """Raise `WorldError` if the files have the wrong shape; add lesser faults to `faults`.

    A world with faults must not be run. It is returned so that its brains can be checked too.
    """
    sources = Sources(folder / MAIN_FILE)
    version = sources.data.get("format")
    if isinstance(version, int) and version > FORMAT:  # its other keys would only be noise
        message = f"format {version} needs a newer Teem; this one reads format {FORMAT}"
        raise WorldError(sources.fault(("format",), message))
    spec = validate(WorldSpec, sources.data, sources.fault)
    problems = list(check_names(spec))
    maps = {}
    for name, zone in spec.zones.items():
        try:
            maps[name] = map_from_spec(zone.map, sources.file_of(("zones", name)))
        except WorldError as error:
            faults += error.faults
        else:
            problems += check_places(name, zone, maps[name])
    faults += [sources.fault(keys, message) for keys, message in problems]
    return World(spec, maps, sources)
