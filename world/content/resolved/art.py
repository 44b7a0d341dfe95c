"""A world's art: its tilemaps, sprites and sounds, read from disk and checked.

The step never reads art, so it is no part of the copy of a world that saves and recordings keep.
"""

import hashlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from world.content.resolved.zone_defs import ZoneDef
from world.content.specs.world import WorldSpec
from world.looks.assets import Asset, AssetCollector
from world.looks.specs import MapLook
from world.looks.sprites import describe_sprite
from world.maps.tiled.tilemap import describe_tilemap
from world.parsing.diagnostics import KeyPath, WorldError, unknown_name
from world.parsing.files import is_stored_copy, track_reads
from world.parsing.findings import Findings

TILED_SUFFIXES = ".tmx", ".tmj", ".json"

_TilemapKey = tuple[Path, str]  # the map's file, and its look as JSON


@dataclass(frozen=True)
class Art:
    """Each string is an asset's URL."""

    assets: dict[str, Asset] = field(default_factory=dict)
    sprites: dict[str, str] = field(default_factory=dict)  # by name
    sounds: str | None = None
    tilemaps: dict[_TilemapKey, str] = field(default_factory=dict)

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(" ".join(self.assets).encode()).hexdigest()

    def tilemap_of(self, zone_def: ZoneDef) -> str | None:
        return self.tilemaps.get(_tilemap_key(zone_def))


def load_art(spec: WorldSpec, zone_defs: Iterable[ZoneDef], findings: Findings) -> Art:
    """Read all the art that the world names. A stored copy of a world has none."""
    if is_stored_copy():
        return Art()
    _check_names(spec, findings)
    collector = AssetCollector(findings.sources.folder)
    with track_reads():  # apart from the reads that make up the stored copy
        sprites = _load_sprites(spec, collector, findings)
        sounds = _load_sounds(spec, collector, findings)
        tilemaps = _load_tilemaps(zone_defs, collector, findings)
    return Art(collector.assets, sprites, sounds, tilemaps)


def _check_names(spec: WorldSpec, findings: Findings) -> None:
    looks: dict[KeyPath, object] = {("player",): spec.player.look}
    for section in ("classes", "mobs", "items", "abilities", "projectiles"):
        looks |= {(section, name): each.look for name, each in getattr(spec, section).items()}
    for title, scenario in spec.scenarios.items():
        looks |= {("scenarios", title, "actors", n): e.look for n, e in scenario.actors.items()}
    for keys, look in looks.items():
        if (name := getattr(look, "sprite", None)) and name not in spec.sprites:
            findings.add((*keys, "look", "sprite"), unknown_name("sprite", name, spec.sprites))
    for owner, ability in spec.abilities.items():
        if ability.sound and ability.sound not in spec.sounds:
            message = unknown_name("sound", ability.sound, spec.sounds)
            findings.add(("abilities", owner, "sound"), message)


@contextmanager
def _reporting(keys: KeyPath, findings: Findings) -> Iterator[None]:
    try:
        yield
    except WorldError as error:
        findings.faults += error.faults
    except ValueError as error:
        if not findings.has_gap_in(keys):
            findings.add(keys, f"{keys[-1]}: {error}")


def _load_sprites(spec: WorldSpec, collector: AssetCollector, findings: Findings) -> dict[str, str]:
    urls = {}
    for name, sprite in spec.sprites.items():
        with _reporting(keys := ("sprites", name), findings):
            image = collector.add_image(findings.sources.file_of(keys), sprite.file)
            urls[name] = collector.add_json(describe_sprite(sprite, image))
    return urls


def _load_sounds(spec: WorldSpec, collector: AssetCollector, findings: Findings) -> str | None:
    sounds = {}
    for name, sound in spec.sounds.items():
        with _reporting(keys := ("sounds", name), findings):
            url = collector.add_sound(findings.sources.file_of(keys), sound.file)
            sounds[name] = {"url": url, "volume": sound.volume}
    abilities = {name: each.sound for name, each in spec.abilities.items() if each.sound}
    with _reporting(("sounds",), findings):
        return collector.add_json({"sounds": sounds, "abilities": abilities}) if sounds else None
    return None


def _load_tilemaps(
    zone_defs: Iterable[ZoneDef], collector: AssetCollector, findings: Findings
) -> dict[_TilemapKey, str]:
    urls, tried = {}, set[_TilemapKey]()
    for zone_def in zone_defs:
        look, keys = zone_def.zone.map.look, (*zone_def.keys, "map")
        if not (look and look.tiles) or findings.is_gap(keys):
            continue
        if (key := _tilemap_key(zone_def)) not in tried:
            tried.add(key)
            with _reporting(keys, findings):
                urls[key] = _load_tilemap(zone_def.map.file, look, collector, findings)
    return urls


def _load_tilemap(file: Path, look: MapLook, collector: AssetCollector, findings: Findings) -> str:
    if file.suffix.lower() not in TILED_SUFFIXES:
        raise ValueError("`tiles` is for Tiled maps, and this is not one")
    described, warnings = describe_tilemap(file, look.above, collector)
    findings.warnings += warnings
    return collector.add_json(described | {"smooth": look.smooth})


def _tilemap_key(zone_def: ZoneDef) -> _TilemapKey:
    look = zone_def.zone.map.look
    return zone_def.map.file, look.model_dump_json() if look else ""
