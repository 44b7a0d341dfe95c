"""The page draws a Tiled map as Tiled's own `tmxrasterizer` does."""

import base64
import gzip
import io
import os
import shutil
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

from server.web.static_files import POLICY, page_files
from tests.support.art import noise
from world.looks.assets import AssetCollector
from world.maps.tiled.tilemap import describe_tilemap

EXAMPLES = Path("/usr/share/doc/tiled/examples")  # from Debian's package
SITE = "http://localhost"
ROUNDING = 4  # of 255: the two blend translucent pixels with different precision
EXAMPLE_MAPS = {  # with the share of pixels that may differ
    "desert.tmx": 0,
    "sewers.tmx": 0,
    "perspective_walls.tmx": 0,
    "rpg/island.tmx": 0,
    "orthogonal-outside.tmx": 0,
    "sticker-knight/map/sandbox.tmx": 0.001,  # at the edges of turned objects
}
FLIPS = [flags << 29 for flags in range(8)]

# Draws as the stage does. A map unit is a cell, and `corner` and `size` are in the map's pixels.
DRAW = """async ({ url, cell, corner, size, zoom, seconds, doors, bodies }) => {
  const { Camera } = await import("/page/scene/camera.js");
  const { drawBodies } = await import("/page/scene/bodies.js");
  const { loadTilemap } = await import("/page/scene/tilemap/tilemap.js");
  const { TilemapScenery } = await import("/page/scene/tilemap/tilemap_scenery.js");
  const tiles = new TilemapScenery(await loadTilemap(url), 1);
  const canvas = document.body.appendChild(document.createElement("canvas"));
  Object.assign(canvas.style, { width: `${zoom * size[0]}px`, height: `${zoom * size[1]}px` });
  const [x, y] = corner.map((edge, axis) => (edge + size[axis] / 2) / cell);
  const camera = Object.assign(new Camera(canvas), { x, y, scale: zoom * cell });
  camera.resize();
  do {
    tiles.drawBelow(camera, seconds);
    const cover = () => tiles.drawAbove(camera);
    drawBodies(camera, bodies, seconds, { props: tiles.props(camera, doors), cover });
  } while (!tiles.isComplete);
  return canvas.toDataURL();
}"""

TILESETS = """
<tileset firstgid="1" name="plain" tilewidth="16" tileheight="16" margin="1" spacing="2">
 <image source="plain.png"/>
 <tile id="5"><animation>
  <frame tileid="1" duration="100"/><frame tileid="2" duration="300"/>
  <frame tileid="3" duration="50"/>
 </animation></tile>
</tileset>
<tileset firstgid="101" name="tall" tilewidth="24" tileheight="40">
 <tileoffset x="-3" y="5"/><image source="tall.png"/>
</tileset>
<tileset firstgid="201" name="things" tilewidth="30" tileheight="20" objectalignment="center">
 <tile id="0"><image source="thing.png"/></tile><tile id="7"><image source="dot.png"/></tile>
</tileset>
<tileset firstgid="301" name="keyed" tilewidth="16" tileheight="16">
 <image source="keyed.png" trans="ff00ff"/>
</tileset>
"""
TEMPLATE = """<template><tileset firstgid="1" source="other.tsx"/>
<object gid="2" width="24" height="40"/></template>"""


def cells(gids, share=1.0, flips=(0,), side=40):
    random = np.random.default_rng(len(gids))
    chosen = random.choice(gids, side * side) + random.choice(flips, side * side)
    return ",".join(map(str, chosen * (random.random(side * side) < share)))


def layer(gids, share=1.0, flips=(0,), attributes="", inside=""):
    data = f'<data encoding="csv">{cells(gids, share, flips)}</data>'
    return f'<layer name="a" width="40" height="40" {attributes}>{inside}{data}</layer>'


def flag(name):
    return f'<properties><property name="{name}" type="bool" value="true"/></properties>'


GROUND = layer([1, 2, 3, 4])
OBJECTS = f"""
<object id="1" gid="101" x="100" y="120" width="24" height="40"/>
<object id="2" gid="{102 + FLIPS[4]}" x="110" y="110" width="24" height="40"/>
<object id="3" gid="{201 + FLIPS[2]}" x="250" y="256" width="60" height="40"/>
<object id="4" gid="201" x="400" y="100" width="30" height="20" rotation="90"/>
<object id="5" gid="208" x="40" y="400"/>
<object id="6" gid="1" x="300" y="400" width="16" height="16" visible="0"/>
<object id="7" template="thing.tx" x="500" y="520"/>
<object id="8" gid="6" x="200" y="500" width="16" height="16"/>
"""
CHUNKS = "".join(
    f'<chunk x="{x}" y="{y}" width="16" height="16">{cells([1, 2, 101], 0.8, FLIPS, 16)}</chunk>'
    for x, y in ((-48, -16), (-16, -16), (0, 0), (16, 32))
)
# Each is the map's attributes, its layers, and the pixel at the corner of Tiled's picture.
OWN_MAPS = {
    "flips": ("", layer([1, 2, 3, 4, 7], flips=FLIPS), (0, 0)),
    "large tiles": ("", GROUND + layer([101, 102, 201, 208], 0.2, FLIPS), (0, 0)),
    "render order": ('renderorder="left-up"', layer([101, 102], 0.5), (0, 0)),
    "animation": ("", layer([1, 6], flips=FLIPS), (0, 0)),
    "colour key": ('backgroundcolor="#336699"', layer([301], 0.5), (0, 0)),
    "groups": (
        "",
        f"""{GROUND}<group offsetx="5" offsety="-7" opacity="0.8" tintcolor="#ffc080">
        {layer([2], 0.5, attributes='offsetx="-9" opacity="0.5"')}
        <group tintcolor="#80ffff">{layer([101], 0.05)}</group>
        <group visible="0">{layer([3])}</group></group>
        {layer([102], 0.03, attributes='tintcolor="#80ff40ff"', inside=flag("above"))}""",
        (-4, -7),
    ),
    "image layers": (
        "",
        """<imagelayer repeatx="1" repeaty="1"><image source="thing.png"/></imagelayer>
        <imagelayer repeatx="1" offsetx="7" offsety="250" opacity="0.6">
        <image source="tall.png"/></imagelayer>
        <imagelayer offsetx="240" tintcolor="#ff8080"><image source="plain.png"/></imagelayer>""",
        (0, 0),
    ),
    "objects": ("", f"{GROUND}<objectgroup>{OBJECTS}</objectgroup>", (0, 0)),
    "objects by index": ("", f'<objectgroup draworder="index">{OBJECTS}</objectgroup>', (0, 0)),
    "sorted objects": ("", f"<objectgroup>{flag('y_sort')}{OBJECTS}</objectgroup>", (0, 0)),
    "infinite": (
        'infinite="1"',
        f'<layer width="40" height="40"><data encoding="csv">{CHUNKS}</data></layer>',
        (-48 * 16, -16 * 16),
    ),
}


@pytest.fixture
def tiled(tmp_path):
    """Runs one of Tiled's programs."""
    if not (shutil.which("tmxrasterizer") and EXAMPLES.is_dir()):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Tiled is absent")
    env = os.environ | {"QT_QPA_PLATFORM": "offscreen", "HOME": str(tmp_path)}
    return lambda *command: subprocess.run(command, env=env, check=True, capture_output=True)


@pytest.fixture
def own_map(tmp_path):
    noise(tmp_path / "plain.png", 72, 36)
    noise(tmp_path / "tall.png", 48, 40, holes=0.3)
    noise(tmp_path / "thing.png", 30, 20, holes=0.3)
    noise(tmp_path / "dot.png", 6, 8)
    keyed = Image.open(noise(tmp_path / "keyed.png", 16, 16)).convert("RGB")
    keyed.paste("#ff00ff", (3, 3, 12, 9))
    keyed.save(tmp_path / "keyed.png")
    (tmp_path / "thing.tx").write_text(TEMPLATE)
    other = '<tileset name="o" tilewidth="24" tileheight="40"><image source="tall.png"/></tileset>'
    (tmp_path / "other.tsx").write_text(other)

    def write(layers, attributes=""):
        size = 'width="40" height="40" tilewidth="16" tileheight="16"'
        text = f'<map orientation="orthogonal" {size} {attributes}>{TILESETS}{layers}</map>'
        (tmp_path / "map.tmx").write_text(text)
        return tmp_path / "map.tmx"

    return write


@pytest.fixture
async def draw(visit, tmp_path):
    """Returns the page's picture of a map file, as an array."""
    page, collector = await visit("about:blank"), AssetCollector(tmp_path)

    async def answer(route):
        path = route.request.url.removeprefix(SITE)
        if path == "/":
            body = '<!doctype html><link rel="icon" href="/page/common/icon.svg"><body>'
            headers = {"Content-Type": "text/html", "Content-Security-Policy": POLICY}
            return await route.fulfill(body=body, headers=headers)
        body, content_type = (collector.assets.get(path[1:]) or page_files()[path])[:2]
        return await route.fulfill(body=body, content_type=content_type)

    async def draw(file, size=(640, 640), corner=(0, 0), **options):
        described, _ = describe_tilemap(file, options.pop("above", ()), collector)
        described["background"] = described["background"] or (0, 0, 0, 1)
        url = collector.add_json(described | {"smooth": False})
        view = {"url": url, "cell": described["cell"][0], "corner": corner, "size": size}
        usual = {"zoom": 1, "seconds": 0, "doors": {}, "bodies": []}
        picture = base64.b64decode((await page.evaluate(DRAW, view | usual | options))[22:])
        return np.array(Image.open(io.BytesIO(picture)).convert("RGB"), int)

    await page.route(f"{SITE}/**", answer)
    await page.goto(f"{SITE}/")
    return draw


def rasterized(tiled, file, *options):
    """Return Tiled's picture, on the map's background."""
    flat, out = file.with_name("flat.tmx"), file.with_name("tiled.png")
    if "template=" in file.read_text():  # which the rasterizer does not read
        tiled("tiled", "--export-map", "--detach-templates", file, flat)
    else:
        shutil.copy(file, flat)
    tiled("tmxrasterizer", "--no-smoothing", *options, flat, out)
    picture = Image.open(out).convert("RGBA")
    colour = ElementTree.parse(file).getroot().get("backgroundcolor", "black")
    whole = Image.alpha_composite(Image.new("RGBA", picture.size, colour), picture)
    return np.array(whole.convert("RGB"), int)


def share_wrong(ours, theirs):
    return (np.abs(ours - theirs).max(axis=2) > ROUNDING).mean()


def size_of(picture):
    return picture.shape[1], picture.shape[0]


async def test_maps_with_each_feature_match_in_every_pixel(tiled, own_map, draw):
    wrong = {}
    for name, (attributes, layers, corner) in OWN_MAPS.items():
        file = own_map(layers, attributes)
        theirs = rasterized(tiled, file, "--advance-animations", "250")
        assert theirs.std() > 3, name
        tiled("tiled", "--export-map", "json", file, file.with_suffix(".tmj"))
        for each in (file, file.with_suffix(".tmj")):
            ours = await draw(each, size_of(theirs), corner, seconds=0.25)
            wrong[name, each.suffix] = share_wrong(ours, theirs)
    assert {key: share for key, share in wrong.items() if share} == {}


async def test_tileds_example_maps_match(tiled, draw, tmp_path):
    folder = shutil.copytree(EXAMPLES, tmp_path / "examples")
    for packed in folder.rglob("*.gz"):
        packed.with_suffix("").write_bytes(gzip.decompress(packed.read_bytes()))
    for name, most_wrong in EXAMPLE_MAPS.items():
        tree = ElementTree.parse(file := folder / name)
        for group in tree.iter("objectgroup"):
            # The rasterizer has no camera, and so no parallax. It also outlines objects' shapes.
            group.attrib = {key: each for key, each in group.items() if "parallax" not in key}
            group[:] = [each for each in group if {"gid", "template"} & set(each.keys())]
        tree.write(file)
        theirs = rasterized(tiled, file)
        share = share_wrong(await draw(file, size_of(theirs)), theirs)
        assert share <= most_wrong, name


async def test_zooming_in_keeps_pixels_sharp_and_zooming_out_keeps_colours(tiled, own_map, draw):
    file = own_map(GROUND + layer([301], 0.3, attributes='tintcolor="#ff4040"'))
    theirs = rasterized(tiled, file)
    enlarged = theirs[200:300, 200:300].repeat(3, 0).repeat(3, 1)
    assert share_wrong(await draw(file, (100, 100), (200, 200), zoom=3), enlarged) == 0
    means = theirs.reshape(40, 16, 40, 16, 3).mean((1, 3))
    is_whole = (theirs.sum(2) > 0).reshape(40, 16, 40, 16).all((1, 3))
    assert np.abs(await draw(file, zoom=1 / 16) - means)[is_whole].mean() < ROUNDING


async def test_a_layer_with_parallax_lags_behind_the_camera(own_map, draw):
    still = await draw(own_map(GROUND), (100, 100), (110, 200))
    moving = own_map(layer([1, 2, 3, 4], attributes='parallaxx="0.5"'), 'parallaxoriginx="20"')
    assert share_wrong(await draw(moving, (100, 100), (250, 200)), still) == 0  # 250 - 280 / 2


async def test_a_body_is_under_what_is_above_it_or_in_front_of_it(own_map, draw):
    body = {"id": 1, "x": 5, "y": 5, "health": 1, "maxHealth": 1, "kind": {"radius": 0.2}}

    async def is_seen(layers, **options):
        file = own_map(layers)
        pictures = [await draw(file, (160, 160), bodies=each, **options) for each in ([], [body])]
        return share_wrong(*pictures) > 0

    def wall(top, attributes=""):
        thing = f'<object gid="1" x="40" y="{top}" width="80" height="80" {attributes}/>'
        return f"<objectgroup>{flag('y_sort')}{thing}</objectgroup>"

    assert await is_seen(GROUND)
    assert not await is_seen(GROUND, above=["A"])
    assert not await is_seen(f"<group>{flag('above')}{GROUND}</group>")
    assert not await is_seen(wall(120))
    assert await is_seen(wall(80, 'rotation="45"'))  # it covers the body's place, from behind
    door = wall(120, 'type="door" name="gate"')
    assert not await is_seen(door, doors={"gate": False})
    assert await is_seen(door, doors={"gate": True})
    assert await is_seen(wall(120, 'type="spawn"'))
