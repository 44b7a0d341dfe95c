"""Draws shapes.png, with the page's own code. It needs Playwright and Chromium.

python docs/pictures/shapes.py
"""

import io
import os
import shutil
from pathlib import Path

from PIL import Image
from playwright.sync_api import Route, sync_playwright

from server.web.static_files import page_files
from world.looks import shapes

COLUMNS, CELL_PIXELS = 15, 64
SHEET = """async ([groups, columns, side]) => {
  const { iconOf } = await import("/page/scene/bodies.js");
  const { Camera } = await import("/page/scene/camera.js");
  const { Scenery } = await import("/page/scene/scenery.js");
  const add = (parent, tag, style, textContent = "") => {
    const element = Object.assign(document.createElement(tag), { textContent });
    return parent.appendChild(Object.assign(element, { style }));
  };
  const box = (low, high) => [[[[low, low], [high, low], [high, high], [low, high]]]];
  const reach = 1.9 / Math.cos(Math.PI / 16);
  const circle = [[Array.from({ length: 16 }, (_, n) =>
    [Math.cos, Math.sin].map((of) => reach * of(((n + 0.5) * Math.PI) / 8)))]];
  const [ground, obstacles] = [groups.Surfaces[0], groups.Solids[0]];
  document.body.style = `margin: 0; padding: 0 8px 8px; width: max-content; background: #29323f;
    color: #e9edf2; font: 11px sans-serif`;
  for (const [title, looks] of Object.entries(groups)) {
    add(document.body, "div", "font: bold 13px sans-serif; padding: 10px 2px 4px", title);
    const grid = add(document.body, "div", `display: grid; gap: 4px; text-align: center;
      grid-template-columns: repeat(${columns}, ${side}px)`);
    for (const look of looks) {
      const cell = add(grid, "div", "");
      const isRound = ["tree", "pine", "tower", "well", "rock"].includes(look.shape);
      const half = look.shape === "fire" ? 1 : 2.2;
      const own = {
        Surfaces: { scenery: [{ look, area: box(-half, half) }] },
        Solids: { obstacles: [{ look, area: isRound ? circle : box(-1.8, 1.8) }] },
        Doors: { doors: { it: { look, area: [[[[-2, -0.5], [2, -0.5], [2, 0.5], [-2, 0.5]]]] } } },
      }[title];
      if (own) {
        const camera = new Camera(add(cell, "canvas", `width: ${side}px; height: ${side}px`));
        camera.scale = side / 5.2;
        camera.resize();
        const map = { bounds: [-9, -9, 9, 9], ground: box(-9, 9), look: { ground, obstacles } };
        const scenery = new Scenery({ ...map, ...own });
        for (let frame = 0; frame < 4; frame++) scenery.draw(camera, {}, 1);
      } else {
        cell.append(iconOf({ look }, title === "Icons" ? side - 20 : side));
      }
      add(cell, "div", "", look.shape);
    }
  }
}"""


def _serve(route: Route) -> None:
    file = page_files().get(route.request.url.removeprefix("http://localhost"))
    is_script = route.request.resource_type == "script"
    if file and is_script:
        route.fulfill(body=file.body, content_type=file.type)
    else:
        route.fulfill(body="<!doctype html><body>", content_type="text/html")


def main() -> None:
    groups = {
        title: [
            {"shape": shape, "colour": colour, "trim": trim}
            for shape, (colour, trim) in getattr(shapes, title.upper()).items()
        ]
        for title in ("Figures", "Icons", "Surfaces", "Solids", "Doors")
    }
    with sync_playwright() as playwright:
        chromium = os.environ.get("CHROMIUM") or shutil.which("chromium")
        page = playwright.chromium.launch(executable_path=chromium).new_page()
        page.route("**/*", _serve)
        page.goto("http://localhost/")
        page.evaluate(SHEET, [groups, COLUMNS, CELL_PIXELS])
        picture = Image.open(io.BytesIO(page.locator("body").screenshot())).convert("RGB")
    small = picture.quantize(256, Image.Quantize.FASTOCTREE)
    small.save(Path(__file__).with_suffix(".png"), optimize=True)


if __name__ == "__main__":
    main()
