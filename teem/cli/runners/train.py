"""Runs `teem train` and `teem fit`."""

import sys
from pathlib import Path

from server.sim.template.zone_template import check_world
from teem.cli.support.options import CommandOutput
from teem.cli.support.worlds import exit_on_world_errors, find_world, require_known
from teem.common.atomic_write import write_atomically
from teem.tools.train.examples import read_examples
from teem.tools.train.networks import train
from teem.tools.train.thresholds import fit, with_parameter
from world.content.resolved.network_weights import weights_file


def train_network(
    name: str, wanted: str, file: Path, out: Path | None, passes: int, seed: int
) -> CommandOutput:
    with exit_on_world_errors():
        world = check_world(find_world(name)).world
        owners = {
            f"{b}.{n}": (b, n) for b, each in world.spec.brains.items() for n in each.networks
        }
        matching = [full for full, (_, network) in owners.items() if wanted in (full, network)]
        if len(matching) > 1:
            sys.exit(f"several brains have {wanted!r}; name one of {', '.join(matching)}")
        require_known(
            "network", wanted, [wanted] if matching else [n for _, n in owners.values()], "NETWORK"
        )
        brain, own = owners[matching[0]]
        network = world.spec.brains[brain].networks[own]
        done = train(network, read_examples(file), passes, seed)
    out = out or weights_file(network, ("brains", brain, "networks", own), world.findings)
    write_atomically(out, done.weights.as_text().encode())
    lines = [
        f"Trained on {done.trained_on:,} examples. It agrees with {done.agreement:.1%} of "
        f"{done.held_out:,} held out; the commonest choice would with {done.commonest:.1%}.",
        *(
            f"No example has the choice {each!r}, so it will be the last resort."
            for each in done.unseen
        ),
        f"The weights are in {out}.",
    ]
    return done._asdict() | {"weights": str(out)}, lines


def fit_threshold(
    file: Path, sense: str, outcome: str, level: float | None, target: tuple[str, str] | None
) -> CommandOutput:
    """Fit a threshold. `target` is a world and the BRAIN.PARAMETER in it to set to the result."""
    with exit_on_world_errors():
        found = fit(read_examples(file), sense, outcome, level)
        holds = f"{outcome} holds" if level is None else f"{outcome} is above {level:g}"
        lines = [
            f"By {found.method}, {holds} when {sense} is {found.side} {found.threshold:g}. "
            f"That is right for {found.accuracy:.1%} of {found.held_out:,} held-out examples."
        ]
        if target:
            world = check_world(find_world(target[0])).world
            known = {f"{b}.{p}": (b, p) for b, e in world.spec.brains.items() for p in e.params}
            brain, name = known[require_known("parameter", target[1], known, "--set")]
            changed = with_parameter(world.sources, brain, name, found.threshold)
            write_atomically(world.sources.file_of(("brains", brain)), changed)
            lines.append(f"Set at {world.sources.place_of(('brains', brain, 'params', name))}.")
    return found._asdict(), lines
