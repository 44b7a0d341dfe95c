"""A world's art is checked, reaches clients by URL, and is no part of the game's state."""

import base64
import json
import re
import zlib

import msgpack
import numpy as np
import pytest
from PIL import Image

from protocol.json_codec import to_json
from server.replication.zone_info import ZoneInfo, describe_map
from server.sim.saves.content_archive import pack_content, unpack_content
from server.sim.template.zone_template import bake_world, check_world
from server.sim.zone.instance import ZoneInstance
from tests.support.art import noise, silence
from tests.support.docs import examples
from tests.support.maps.tiled import level, objects, properties, save, thing, tiles, tileset
from tests.support.sandbox import write
from world.looks import assets
from world.looks.art_specs import SpriteSpec
from world.looks.specs import MapLook
from world.maps.tiled import tilemap
from world.parsing.diagnostics import WorldError

TILED = "zones: {field: {entry: [1, 1], map: {file: town.tmj, look: {tiles: true}}}}"
WALL = objects("walls", thing(8, 8, 1, 1))


@pytest.fixture
def folder(tmp_path):
    noise(tmp_path / "world" / "sheet.png", 64, 32)
    noise(tmp_path / "private.png", 8, 8)
    silence(tmp_path / "world" / "thud.wav")
    town(tmp_path / "world", tiles("ground", [[1, 2]]))
    return tmp_path / "world"


def town(folder, *layers, **keys):
    """Write a map whose one tileset has eight tiles."""
    tilesets = [tileset(**{"image": "sheet.png"} | keys)]
    save(folder / "town.tmj", level(*layers, WALL, tilesets=tilesets))


def checked(folder, more):
    return check_world(write(folder, more=more), strict=False)


def fetched(compiler, url):
    return json.loads(compiler.world.art.assets[url].body)


def zone_info(compiler):
    return ZoneInfo(ZoneInstance(bake_world(compiler)[0], 1, 1), [])


def test_the_manuals_sprites_and_sounds_reach_the_welcome(folder):
    noise(folder / "art" / "hero.png", 224, 128)
    noise(folder / "art" / "tonic.png", 12, 10)
    for name in ("slash", "drums"):
        silence(folder / "art" / f"{name}.wav")
    sprites, sounds = examples("docs/topics/looks.md", "yaml")[-2:]
    compiler = checked(folder, f"{sprites}\n{sounds}")
    welcome = zone_info(compiler).details(1, [])
    looks = {each.get("item", each["name"]): each["look"] for each in welcome["kinds"]}
    hero, tonic = (fetched(compiler, looks[each]["sprite"]) for each in ("player", "tonic"))
    walk = {"frames": [2, 0, 3, 0], "row": 0, "fps": 8, "directions": ["south", "east", "north"]}
    assert (hero["animations"]["walk"], hero["animations"]["die"]["directions"]) == (walk, [])
    assert (tonic["frame"], tonic["anchor"], tonic["pixels_per_unit"]) == ([12, 10], [6, 10], 12)
    image = compiler.world.art.assets[tonic["image"]]
    assert image == ((folder / "art" / "tonic.png").read_bytes(), "image/png")
    index = fetched(compiler, welcome["sounds"])
    assert (index["abilities"], index["sounds"]["drums"]["volume"]) == ({"sword": "slash"}, 0.5)


def test_a_mob_inherits_a_sprite_unless_it_has_a_shape_of_its_own(folder):
    more = """
    sprites: {a: sheet.png}
    mobs:
      base: {look: {sprite: a}}
      big: {extends: base, look: {size: 2}}
      drawn: {extends: base, look: bear}
    """
    kinds = zone_info(checked(folder, more)).details(1, [])["kinds"]
    assert [each["name"] for each in kinds if "sprite" in each["look"]] == ["base", "big"]


@pytest.mark.parametrize(
    ("more", "message"),
    [
        ("sprites: {a: shet.png}", "there is no file 'shet.png'; did you mean 'sheet.png'?"),
        ("sprites: {a: ../private.png}", "'../private.png' is outside the world's folder"),
        ("sprites: {a: link.png}", "'link.png' is outside the world's folder"),
        ("sprites: {a: world.yaml}", "should end in one of .png, .jpg, .jpeg, .webp"),
        ("sprites: {a: text.png}", "is damaged, or is not a PNG, JPEG or WebP image"),
        ("sprites: {a: cut.png}", "is damaged"),
        ("sprites: {a: wide.png}", "more than 8,192 pixels wide or high"),
        ("sprites: {a: {file: sheet.png, frame: [24, 16]}}", "not a whole number of frames of 24"),
        ("sprites: {a: {file: sheet.png, frame: [16, 16], walk: [4]}}", "`walk` needs column 4"),
        ("sprites: {a: {file: sheet.png, directions: [east, west]}}", "`stand` needs row 1"),
        ("sprites: {a: {file: sheet.png, directions: [east, east]}}", "each direction only once"),
        ("sprites: {a: {frame: [8, 8]}}", "'file' is missing"),
        ("mobs: {wolf: {look: {sprite: a}}}", "unknown sprite 'a'"),
        ("sounds: {a: text.wav}", "'text.wav' is not a WAV, Ogg or MP3 sound"),
        ("abilities: {hex: {damage: 1, sound: a}}", "unknown sound 'a'"),
        ("zones: {field: {map: {look: {tiles: true}}}}", "is for Tiled maps"),
    ],
)
def test_the_checker_reports_bad_art_once_with_its_line(folder, more, message):
    (folder / "link.png").symlink_to(folder.parent / "private.png")
    (folder / "cut.png").write_bytes((folder / "sheet.png").read_bytes()[:500])
    for name in ("text.png", "text.wav"):
        (folder / name).write_text("<script>alert(1)</script>")
    Image.new("1", (8193, 1)).save(folder / "wide.png")
    with pytest.raises(WorldError, match=re.escape(message)) as raised:
        checked(folder, more)
    (fault,) = [each for each in raised.value.faults if not each.is_warning]
    assert (fault.file.name, fault.line > 1) == ("world.yaml", True)


def mapped(folder, text=TILED):
    """Check a world of nothing but `text`."""
    (folder / "world.yaml").write_text(text)
    return check_world(folder)


@pytest.mark.parametrize(
    ("layer", "keys", "message"),
    [
        ({}, {"image": "gone.png"}, "layer 'ground': there is no file 'gone.png'"),
        ({}, {"image": "../private.png"}, "outside the world's folder"),
        ({}, {"image": ""}, "embeds an image"),
        ({}, {"source": "gone.tsx"}, "there is no tileset 'gone.tsx'"),
        ({}, {"firstgid": 5}, "no tileset has tile 1"),
        ({"data": [1, 9]}, {}, "is 64 by 32 pixels, which is too small to hold tile 8"),
        ({}, {"tileoffset": {"x": 9000}}, "offset is at most 8,192 pixels"),
        ({"parallaxx": 1e300}, {}, "a parallax factor is within ±1,000"),
        ({"tintcolor": "red"}, {}, "'red' is not a colour"),
        ({"properties": properties(above="yes")}, {}, "above: should be true or false"),
    ],
)
def test_bad_tiles_are_an_error_only_in_a_map_that_draws_them(folder, layer, keys, message):
    town(folder, tiles("ground", [[1, 2]]) | layer, **keys)
    with pytest.raises(WorldError, match=f"town.tmj: .*{re.escape(message)}"):
        mapped(folder)
    assert mapped(folder, TILED.replace("true", "false")).world.art.assets == {}


def test_a_resized_image_is_a_warning_and_an_unknown_layer_an_error(folder):
    town(folder, tiles("roofs", [[1]]), imagewidth=32, imageheight=32)
    (warning,) = mapped(folder).world.findings.warnings
    assert "is 64 by 32 pixels, but town.tmj says 32 by 32" in warning.message
    with pytest.raises(WorldError, match="unknown layer 'roof'; did you mean 'roofs'"):
        mapped(folder, TILED.replace("true", "true, above: roof"))


def test_art_has_limits(folder, monkeypatch):
    monkeypatch.setattr(tilemap, "MAX_CHUNKS", 1)
    town(folder, tiles("ground", [[1] * 33]))
    with pytest.raises(WorldError, match="at most 1 squares of 32 by 32 cells"):
        mapped(folder)
    monkeypatch.setattr(assets, "MAX_TOTAL_BYTES", 1000)
    with pytest.raises(WorldError, match="at most 10,000 files and 1,000 bytes of art"):
        checked(folder, "sprites: {a: sheet.png}")


def test_the_map_message_names_the_tiles_and_what_is_hidden_is_never_served(folder):
    rows = np.random.default_rng(0).integers(1, 9, (300, 300))
    secret = tiles("secret", [[1]], visible=False)
    town(folder, tiles("ground", rows.tolist(), properties=properties(note="secret")), secret)
    compiler = mapped(folder, TILED.replace("look:", "scale: 2, look:"))
    message = to_json(zone_info(compiler).map_message)
    sent = json.loads(message)[1]["tilemap"]
    assert (len(message) < 2000, sent["scale"]) == (True, 2)
    assert b"secret" not in compiler.world.art.assets[sent["url"]].body
    described = fetched(compiler, sent["url"])
    (layer,) = described["layers"]
    cells = np.frombuffer(zlib.decompress(base64.b64decode(layer["data"])), "<u4")
    chunk = cells.reshape(-1, 32, 32)[layer["chunks"].index([64, 32])]
    lefts = np.array([each["rect"][0] for each in described["tiles"]])[chunk - 1]
    assert (lefts == (rows[32:64, 64:96] - 1) % 4 * 16).all()


def test_art_changes_no_fingerprint_and_a_stored_copy_does_without_it(folder):
    plain = bake_world(mapped(folder, TILED.replace("true", "false")))[0]
    art = "sprites: {a: sheet.png}\nsounds: {b: thud.wav}\nplayer: {look: {sprite: a}}"
    compiler = mapped(folder, f"{TILED}\n{art}")
    stored = pack_content(compiler)
    names = [each.rpartition("/")[2] for each in msgpack.unpackb(stored)["files"]]
    assert names == ["world.yaml", "town.tmj"]
    noise(folder / "sheet.png", 64, 32, seed=1)
    repainted = check_world(folder)
    assert pack_content(repainted) == stored
    assert repainted.world.art.digest != compiler.world.art.digest
    (folder / "sheet.png").unlink()
    restored = bake_world(unpack_content(stored))[0]
    assert restored.fingerprint == bake_world(compiler)[0].fingerprint == plain.fingerprint
    assert "tilemap" not in describe_map(restored)


def test_a_process_that_runs_another_zone_has_the_same_art(folder):
    compiler = mapped(folder, TILED[:-1] + ", cave: {map: {size: [9, 9]}}}")
    url = describe_map(bake_world(compiler, only=["field"])[0])["tilemap"]["url"]
    elsewhere = check_world(folder.rename(folder.with_name("elsewhere")))
    assert url in bake_world(elsewhere, only=["cave"])[0].compiler.world.art.assets


def test_a_turned_or_cut_off_jpeg_and_an_empty_wav_are_refused(folder):
    image, exif = Image.open(folder / "sheet.png").convert("RGB"), Image.Exif()
    exif[0x0112] = 6
    image.save(folder / "turned.jpg", exif=exif), image.save(folder / "whole.jpg")
    (folder / "cut.jpg").write_bytes((folder / "whole.jpg").read_bytes()[:-300])
    (folder / "empty.wav").write_bytes((folder / "thud.wav").read_bytes()[:12])
    collector, world = assets.AssetCollector(folder), folder / "world.yaml"
    assert collector.add_image(world, "whole.jpg")[1:] == (64, 32)
    for name, error in (("turned.jpg", "EXIF rotation"), ("cut.jpg", "is damaged")):
        with pytest.raises(ValueError, match=error):
            collector.add_image(world, name)
    with pytest.raises(ValueError, match="is not a WAV"):
        collector.add_sound(world, "empty.wav")


def test_an_anchor_in_fractions_and_layers_above_no_tiles_are_refused():
    assert SpriteSpec(file="a.png", anchor=(0, 1)).anchor == (0, 1)
    with pytest.raises(ValueError, match="is in pixels"):
        SpriteSpec(file="a.png", anchor=(0.5, 1))
    with pytest.raises(ValueError, match="needs `tiles: true`"):
        MapLook(above=["roofs"])
