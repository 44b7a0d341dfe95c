"""Runs `teem test` and prints its results."""

import json
import textwrap
from contextlib import nullcontext
from dataclasses import asdict

import typer

from ai.compiler.world_compiler import WorldCompiler
from server.sim.template.zone_template import bake_zone
from teem.cli.support.options import redirect_script_output
from teem.cli.support.viewer import serve_viewer
from teem.cli.support.worlds import exit_on_world_errors, load_compiler
from teem.simulation.recording import record_scenario
from teem.simulation.scenarios import ScenarioResult, play_scenarios
from world.parsing.diagnostics import unknown_name


def test_world(
    world: str, seeds: range, only: str, as_json: bool, serve_at: tuple[str, int] | None = None
) -> bool:
    """Play the scenarios, and return whether all passed.

    With `serve_at`, then serve the inspector there for the first failed scenario, or the only one.
    """
    try:
        with redirect_script_output():
            compiler = load_compiler(world)
    except SystemExit as refusal:
        if as_json:
            print(json.dumps({"passed": 0, "failed": 0, "faults": str(refusal.code).splitlines()}))
        raise
    titles = [each for each in compiler.world.scenarios if only.casefold() in each.casefold()]
    if only and not titles:
        raise typer.BadParameter(
            unknown_name("scenario", only, compiler.world.scenarios), param_hint="--only"
        )
    results = []
    with exit_on_world_errors(), redirect_script_output() if as_json else nullcontext():
        for result in play_scenarios(compiler, titles, seeds):
            results.append(result)
            if not as_json:
                print(_format_text(result, seeds), flush=True)
    passed = sum(each.passed for each in results)
    totals = {"passed": passed, "failed": len(results) - passed}
    if as_json:
        print(
            json.dumps(
                {**totals, "seeds": len(seeds), "scenarios": [asdict(each) for each in results]}
            )
        )
    else:
        over = f", with {len(seeds)} seeds each" if len(seeds) > 1 else ""
        print(
            "{passed} passed, {failed} failed".format(**totals) + over
            if results
            else "The world has no scenarios."
        )
    if serve_at:
        _view(compiler, results, seeds, *serve_at)
    return passed == len(results)


def _view(
    compiler: WorldCompiler, results: list[ScenarioResult], seeds: range, host: str, port: int
) -> None:
    if not (chosen := results if len(results) == 1 else [e for e in results if not e.passed]):
        print("None failed, so none is opened. To open one all the same, name it with --only.")
        return
    title, seed = chosen[0].title, [*chosen[0].failed_seeds, seeds[0]][0]
    print(f"Opening {title!r}")
    serve_viewer(
        record_scenario(bake_zone(compiler, compiler.world.scenarios[title]), title, seed),
        host,
        port,
    )


def _format_text(result: ScenarioResult, seeds: range) -> str:
    heading = f"ok    {result.title}"
    if not result.passed:
        share = (
            f"{len(result.failed_seeds)} of {len(seeds)} seeds, first " if len(seeds) > 1 else ""
        )
        heading = f"FAIL  {result.title} ({share}--seed {result.failed_seeds[0]})"
    texts = (*result.explanations, *result.warnings, *filter(None, [result.failure]))
    return "\n".join([heading, *(textwrap.indent(text, "      ") for text in texts)])
