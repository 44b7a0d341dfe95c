"""Measures the inspector on the crowd world: its frame rate, and its cost to the server.

    python -m benchmarks.inspector [--mobs N] [--seconds N]

The server has one core. Chromium has the others, and draws in software, at 1,280 by 720.
"""

import argparse
import os
import shutil
import time

from playwright.sync_api import sync_playwright

from benchmarks.measurement import figures, served
from harness.crowd_world import world

# Counts frames and updates for some seconds, while panning the camera as a user would.
WATCH = """async (seconds) => {
    const { stage, inspector } = await import("./page/inspect/main.js");
    const [first, began, gaps] = [stage.frames, performance.now(), []];
    let [looks, last] = [0, began];
    inspector.on({ frame: () => (looks += 1) });
    while (last - began < 1000 * seconds) {
        await new Promise(requestAnimationFrame);
        const now = performance.now();
        const pixels = 0.15 * (now - last) * Math.cos((now - began) / 1500);
        stage.camera.x += pixels / stage.camera.scale;
        gaps.push(now - last);
        last = now;
    }
    const worst = gaps.sort((a, b) => a - b)[Math.floor(0.99 * gaps.length)];
    return [(stage.frames - first) / seconds, worst, looks / seconds, stage.crowd.bodies.size];
}"""
ZOOM = """async (scale) => {
    const { stage } = await import("./page/inspect/main.js");
    Object.assign(stage.camera, { scale, x: 512, y: 512 });
}"""


def report(title, server, watch):
    time.sleep(2)
    before = server.sample()
    page = watch()
    measured = figures(before, server.sample())
    rate, cpu = measured["tick_hz"], measured["cpu_ms_per_tick"]
    seen = (
        "{:.0f} frames/s, p99 gap {:.0f} ms, {:.1f} updates/s, {} bodies".format(*page)
        if page
        else ""
    )
    print(f"{title:<32}{rate:.1f} Hz, {cpu:.1f} ms of CPU a tick; {seen}", flush=True)


def measure(server, seconds):
    report("no inspector", server, lambda: time.sleep(seconds))
    if hasattr(os, "sched_setaffinity") and len(cores := sorted(os.sched_getaffinity(0))) > 1:
        os.sched_setaffinity(0, cores[1:])
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1280, "height": 720})
        page.goto(server.inspector)

        def watch():
            return page.evaluate(WATCH, seconds)

        report("the whole zone", server, watch)
        for title, scale in (("as many bodies as it draws", 5.5), ("close", 16)):
            page.evaluate(ZOOM, scale)
            report(title, server, watch)
        page.locator("#side .kind").first.click()
        for button in page.locator("#overlays [aria-pressed=false]").element_handles():
            button.click()
        page.get_by_role("button", name="Follow").click()
        report("a mob picked, and every overlay", server, watch)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--mobs", type=int, default=50_000)
    parser.add_argument("--seconds", type=float, default=10)
    args = parser.parse_args()
    with served(world(args.mobs)) as server:
        measure(server, args.seconds)


if __name__ == "__main__":
    main()
