"""The page draws every shape that a world may name, and draws what blocks where it is."""

import json

import pytest

from server.replication.zone_info import describe_map
from server.web.static_files import POLICY
from tests.support.arena import bake, world_data
from tests.support.servers import serving
from world.looks.shapes import DOORS, FIGURES, ICONS, SOLIDS, SURFACES

COLOURS = {"colour": "#c040c0", "trim": "#40c0c0"}
ROUND, SQUARE = {"circle": [10, 10, 3]}, {"rect": [7, 7, 6, 6]}

ICONS_OF = """async (looks) => {
  const { iconOf } = await import("/page/scene/bodies.js");
  return looks.map((look) => iconOf({ look }, 32).toDataURL());
}"""

# Gives each map's picture, and its colour at each point.
DRAW = """async ([maps, points, doors]) => {
  const { Camera } = await import("/page/scene/camera.js");
  const { Scenery } = await import("/page/scene/scenery.js");
  const canvas = document.body.appendChild(document.createElement("canvas"));
  Object.assign(canvas.style, { position: "fixed", width: "240px", height: "240px" });
  return JSON.parse(maps).map((map) => {
    const [camera, scenery] = [new Camera(canvas), new Scenery(map)];
    Object.assign(camera, { x: 10, y: 10, scale: 20 }).resize();
    for (let frame = 0; frame < 4; frame++) scenery.draw(camera, doors, 1); // a tile or more each
    const picture = canvas.toDataURL();
    const pixel = (at) => [...camera.context.getImageData(...camera.toScreen(...at), 1, 1).data];
    return { picture, colours: points.map(pixel) };
  });
}"""


@pytest.fixture
async def page(visit):
    """An empty one at the server's address, under the same policy as the game's."""
    body = '<!doctype html><link rel="icon" href="/page/common/icon.svg"><body>'
    headers = {"Content-Type": "text/html", "Content-Security-Policy": POLICY}
    async with serving() as server:
        page = await visit("about:blank")
        await page.route(server.page, lambda route: route.fulfill(body=body, headers=headers))
        await page.goto(server.page)
        yield page


def map_message(**keys):
    zone = {"map": {"size": [20, 20], **keys}, "entry": [1, 1]}
    return describe_map(bake(world_data(wolves=(), zone=zone))[0])


async def drawn(page, maps, points=(), doors=None):
    return await page.evaluate(DRAW, [json.dumps(maps, default=list), list(points), doors or {}])


def in_each(shapes, map_message):
    """That map, with each shape in place of its first."""
    text, first = json.dumps(map_message, default=list), json.dumps(next(iter(shapes)))
    return [json.loads(text.replace(first, json.dumps(each))) for each in shapes]


async def test_every_figure_and_icon_is_drawn_differently(page):
    looks = [{"shape": shape, **COLOURS} for shape in FIGURES | ICONS]
    assert len(set(await page.evaluate(ICONS_OF, looks))) == len(looks)


async def test_every_surface_solid_and_door_is_drawn_differently(page):
    """An unknown shape is drawn as a known one, and so would be the same as that."""
    ground = {"look": {"ground": {"shape": "grass", "colour": "black"}}}
    for shapes, keys in (
        (SURFACES, {"scenery": [SQUARE | {"look": {"shape": "grass", **COLOURS}}]}),
        (SOLIDS, {"obstacles": [ROUND | {"look": {"shape": "rock", **COLOURS}}]}),
        (DOORS, {"doors": {"gate": SQUARE | {"look": {"shape": "door", **COLOURS}}}}),
    ):
        message = map_message(**ground, **keys)
        maps = [each | {"look": message["look"]} for each in in_each(shapes, message)]
        assert len({each["picture"] for each in await drawn(page, maps)}) == len(shapes)


@pytest.mark.parametrize("is_own", [True, False], ids=["its own look", "the map's"])
async def test_every_solid_covers_what_blocks_and_leaves_the_ground(page, is_own):
    look = {"shape": "rock", "colour": "red", "trim": "red"}
    looks = {"ground": {"shape": "snow", "colour": "blue", "trim": "blue"}}
    message = map_message(
        look=looks | ({} if is_own else {"obstacles": look}),
        obstacles=[SQUARE | ({"look": look} if is_own else {})],
    )
    inside, outside = [[7.7, 7.7], [12.3, 12.3], [9, 11]], [[5.8, 10], [10, 5.8], [14.2, 14.2]]
    pictures = await drawn(page, in_each(SOLIDS, message), inside + outside)
    for shape, each in zip(SOLIDS, pictures, strict=True):
        is_red = [red > blue for red, _, blue, _ in each["colours"]]
        assert is_red == [True] * 3 + [False] * 3, shape


async def test_an_open_door_shows_the_ground(page):
    look = {"shape": "door", "colour": "red", "trim": "red"}
    message = map_message(doors={"gate": SQUARE | {"look": look}})
    for is_open in (False, True):
        (found,) = await drawn(page, [message], [[10, 10]], {"gate": is_open})
        assert (found["colours"][0][1] > 100) == is_open


async def test_a_tap_finds_the_body_that_is_drawn_there(page):
    script = """async (look) => {
      const { Camera } = await import("/page/scene/camera.js");
      const { bodyAt, drawBodies } = await import("/page/scene/bodies.js");
      const camera = new Camera(document.body.appendChild(document.createElement("canvas")));
      camera.resize();
      const kind = { name: "wolf", radius: 0.4, look };
      const bodies = [-3, 3].map((x, id) => ({ id, kind, x, y: 0, health: 1, maxHealth: 1 }));
      drawBodies(camera, bodies, 0);
      return [-3, 0, 3].map((x) => camera.toScreen(x, 0)).map((at) =>
        [camera.context.getImageData(...at, 1, 1).data[3], bodyAt(camera, bodies, ...at)?.id]);
    }"""
    found = await page.evaluate(script, {"shape": "wolf", **COLOURS})
    assert found == [[255, 0], [0, None], [255, 1]]
