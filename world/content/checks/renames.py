"""Checks that each former name leads to exactly one thing."""

from collections.abc import Collection, Iterable, Mapping, Sequence

from world.content.resolved.namespaces import Namespace
from world.content.specs.world import WorldSpec
from world.parsing.diagnostics import KeyPath, unknown_name
from world.parsing.findings import Findings, Problems

_NOUNS = {"slots": "slot", "properties": "property", "doors": "door", "regions": "region"}


def check_renames(spec: WorldSpec, namespaces: Sequence[Namespace], findings: Findings) -> None:
    problems = [*check_claims(namespaces)]
    for key, noun in _NOUNS.items():
        if renamed := getattr(spec.was, key):
            problems += check_renamed(noun, renamed, _names_in(namespaces, key), ("was", key))
    limited = {str(each.path[-2]) for each in namespaces if each.path[-1] == "values"}
    problems += check_renamed("variable of text", spec.was.values, limited, ("was", "values"))
    for name in sorted(limited & spec.was.values.keys()):
        known, at = _names_in(namespaces, name, "values"), ("was", "values", name)
        problems += check_renamed(f"value of {name}", spec.was.values[name], known, at)
    for keys, message in dict.fromkeys(problems):  # many mobs may share a brain
        findings.add(keys, message)


def check_claims(namespaces: Iterable[Namespace]) -> Problems:
    for _, names, claims in namespaces:
        claimants: dict[str, str] = {}
        for name, former, keys in claims:
            for old in former:
                if old in names:
                    yield keys, f"was: {old!r} still exists, so {name!r} cannot take what it saved"
                elif (first := claimants.setdefault(old, name)) != name:
                    yield keys, f"was: both {first!r} and {name!r} claim to have been {old!r}"


def check_renamed(
    noun: str, renamed: Mapping[str, object], known: Collection[str], keys: KeyPath
) -> Problems:
    """Check that the keys of a part of the world's own `was` are current names."""
    for name in renamed:
        if name not in known:
            problem = unknown_name(noun, name, sorted(known))
            yield (*keys, name), f"was: {problem} (write the new name first, as in `new: old`)"


def _names_in(namespaces: Iterable[Namespace], *end: str) -> set[str]:
    return {name for each in namespaces if each.path[-len(end) :] == end for name in each.names}
