"""Measures the game page's frame rate on a large tiled map, with 500 bodies in view.

    python -m benchmarks.frame_rate [--bodies N] [--seconds N]

The map is the cove's island, repeated to 528 by 540 cells. It has seven visible layers, animated
water, and about 6,000 objects that are sorted among the bodies. A crowd of crabs follows the
player, who walks to and fro. The same world is then drawn with shapes, for comparison.

The server has one core. Chromium has the others, and draws in software, at 1,280 by 720.
"""

import argparse
import copy
import json
import os
import shutil
import tempfile
from contextlib import contextmanager
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
from playwright.sync_api import sync_playwright

from benchmarks.measurement import served

COVE = Path(__file__).resolve().parents[1] / "maps" / "cove"
ACROSS, DOWN = 11, 15  # islands
START = 5 * 48 + 24, 7 * 36 + 16

# Walks the player about, and times each frame and the part of it that the stage's script takes.
WATCH = """async (seconds) => {
    const { game, stage } = await import("./page/play/main.js");
    const frame = () => new Promise(requestAnimationFrame);
    while (!game.isLive || !stage.mapView) await frame();
    await stage.mapView.loaded;
    const [gaps, scripts, counts, draw] = [[], [], [], stage.draw];
    stage.draw = () => {
        const began = performance.now();
        draw.call(stage);
        scripts.push(performance.now() - began);
    };
    const first = performance.now() + 3000; // the crowd gathers meanwhile
    for (let last = performance.now(); last < first + 1000 * seconds; ) {
        await frame();
        const [now, [left, top, right, bottom]] = [performance.now(), stage.camera.bounds];
        const isSeen = ({ x, y }) => x > left && x < right && y > top && y < bottom;
        game.pilot.steer(Math.floor(now / 2000) % 2 ? 1 : -1, 0);
        if (last > first) gaps.push(now - last);
        if (last > first) counts.push(stage.figures.all.filter(isSeen).length);
        last = now;
    }
    return [gaps, scripts.slice(-gaps.length), counts];
}"""


def repeat_island(file):
    tree = ElementTree.parse(file)
    root = tree.getroot()
    width, height, cell = (int(root.get(each)) for each in ("width", "height", "tilewidth"))
    root.remove(root.find("layer[@name='collision']"))  # so that the crowd can spread out
    for each in (root, *root.iter("layer")):
        each.attrib |= {"width": str(width * ACROSS), "height": str(height * DOWN)}
    for data in root.iter("data"):
        gids = np.array(data.text.split(","), int).reshape(height, width)
        data.text = ",".join(map(str, np.tile(gids, (DOWN, ACROSS)).ravel()))
    props = root.find("objectgroup")
    for original in props.findall("object"):
        for row, column in list(np.ndindex(DOWN, ACROSS))[1:]:
            props.append(each := copy.copy(original))
            x, y = (float(original.get(axis)) for axis in "xy")
            at = {"x": str(x + column * width * cell), "y": str(y + row * height * cell)}
            each.attrib = original.attrib | at | {"id": str(len(props))}
    tree.write(file)


def world(bodies, has_art):
    def look(sprite):
        return {"sprite": sprite} if has_art else {}

    follow = f"move_to(nearest(players).x + random(-6, 6), {START[1]} + random(-6, 6))"
    return {
        "include": ["art.yaml"],
        "view_limits": {"others": min(bodies, 1024)},
        "player": {"speed": 3, "radius": 0.3, "look": look("hero")},
        "mobs": {
            "crab": {"speed": 3, "radius": 0.3, "sight": 30, "brain": "tag", "look": look("crab")}
        },
        "brains": {"tag": {"rules": [{"when": "idle and any(players)", "do": follow}]}},
        "zones": {
            "sea": {
                "map": {"file": "island.tmx", "look": {"tiles": has_art}},
                "entry": START,
                "spawns": [{"mob": "crab", "at": START, "count": bodies, "spread": 6}],
            }
        },
    }


@contextmanager
def off_the_first_core():
    """Keep the processes that start in the block off the server's core."""
    cores = sorted(os.sched_getaffinity(0)) if hasattr(os, "sched_setaffinity") else []
    if len(cores) > 1:
        os.sched_setaffinity(0, cores[1:])
    yield
    if len(cores) > 1:
        os.sched_setaffinity(0, cores)


def measure(title, server, seconds):
    with off_the_first_core(), sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1280, "height": 720})
        page.goto(server.url.replace("ws://", "http://").removesuffix("ws"))
        page.get_by_role("button", name="Guest", exact=True).click()
        page.get_by_label("Name").fill("ada")
        page.locator("#play").click()
        gaps, scripts, counts = page.evaluate(WATCH, seconds)
    print(
        f"{title:<20}{1000 / np.mean(gaps):.0f} frames/s, p99 gap {np.percentile(gaps, 99):.0f} ms,"
        f" {np.mean(scripts):.1f} ms of script a frame, {np.mean(counts):.0f} bodies on screen",
        flush=True,
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bodies", type=int, default=500)
    parser.add_argument("--seconds", type=float, default=10)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        folder = shutil.copytree(COVE, Path(temporary, "sea"))
        repeat_island(folder / "island.tmx")
        for title, has_art in (("tiles and sprites", True), ("shapes", False)):
            (folder / "world.yaml").write_text(json.dumps(world(args.bodies, has_art)))
            with served(str(folder)) as server:
                measure(title, server, args.seconds)


if __name__ == "__main__":
    main()
