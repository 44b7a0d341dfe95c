"""What the processes of one world must agree on.

Zones, maps, mobs, brains and numbers may differ, so that processes can be upgraded one at a time.
A new process may add items and saved variables, which an older one sets aside. It may rename
them, since a character carries its renames with it, and may remove those that a migration reads.
It cannot rename a zone, because a zone's lease
goes by its name.
"""

from collections.abc import Iterator

from ai.data.record_names import stored_field_names, stored_record_names
from protocol.wire import VERSION
from server.persistence.queries.characters import CHARACTER_FORMAT
from server.persistence.shared.directory import Compatibility, NodeInfo
from server.sim.realm import match_zones
from server.sim.saves import checkpoints
from server.sim.serialization import upgrades
from server.sim.template.zone_template import ZoneTemplate
from world.content.resolved.namespaces import ITEMS, PLAYER
from world.core.constants import PLAYER_KIND

CLUSTER_PROTOCOL = 3  # of the bus's messages, and of how the shared tables are used

_ZONE_RENAMED = "the zone {!r} is renamed, so stop all the processes before you start the new ones"


def describe_compatibility(template: ZoneTemplate) -> Compatibility:
    spec, variables = template.spec, template.roster[PLAYER_KIND].variables
    return {
        "same": {
            "protocol between processes": CLUSTER_PROTOCOL,
            "protocol for clients": VERSION,
            "formats of saves": [CHARACTER_FORMAT, checkpoints.FORMAT, upgrades.FORMAT],
            "world": spec.name,
            "`tick_rate`": spec.tick_rate,
            "first zone": template.zone_names[0],
        },
        "carried": {
            **{
                _item(name): "single" if each.is_instanced else "stacked"
                for name, each in spec.items.items()
            },
            **{
                _variable(name): each.value_type.name.lower()
                for name, each in variables.items()
                if each.saved
            },
        },
        "renamed": dict(_list_renamed(template)),
        "migrated": [
            describe(each)
            for migration in spec.migrations.values()
            for describe, old in ((_item, migration.old_items), (_variable, migration.old_vars))
            for name in old
            for each in (name, *old[name].was)
        ],
        "stored as": stored_record_names(spec) | stored_field_names(spec),
        "zones": template.zone_names,
        "former zones": [each for zone in spec.zones.values() for each in zone.was],
    }


def find_incompatibility(
    own: Compatibility, is_new: bool, other: NodeInfo, other_terms: Compatibility
) -> str | None:
    """Return why this process cannot work with `other`, or None if it can.

    Unless `is_new`, this process may lack items and variables that the other has added.
    """
    against = f"this process cannot work with the one at {other.url}"
    for what, ours in own["same"].items():
        if ours != (theirs := other_terms["same"].get(what)):
            return f"{against}: they differ in their {what}, {ours!r} here and {theirs!r} there"
    for name, theirs in other_terms.get("stored as", {}).items():
        if (ours := own["stored as"].get(name, theirs)) != theirs:
            return f"{against}: {name!r} is stored as {ours!r} here and {theirs!r} there"
    for new, old in (own, other_terms), (other_terms, own):
        if shared := set(new.get("former zones", ())) & set(old.get("zones", ())):
            return f"{against}: {_ZONE_RENAMED.format(min(shared))}"
    for their_name, theirs in other_terms["carried"].items():
        what = _own_name(their_name, own, other_terms)
        if is_new and what not in own["carried"] and what not in own["migrated"]:
            return f"{against}: {what} is missing here, and characters would arrive with it"
        if (ours := own["carried"].get(what, theirs)) != theirs:
            return f"{against}: {what} is {ours} here and {theirs} there"
    return None


def check_zones_keep_names(running: ZoneTemplate, edited: list[ZoneTemplate]) -> None:
    """Raise `ValueError` if a hot reload would rename one of this process's zones."""
    for name, each in match_zones(running, edited).items():
        if name != each.name:
            raise ValueError(_ZONE_RENAMED.format(name))


def _item(name: object) -> str:
    return f"the item {name!r}"


def _variable(name: object) -> str:
    return f"the player's saved variable {name!r}"


def _list_renamed(template: ZoneTemplate) -> Iterator[tuple[str, str]]:
    for path, describe in (ITEMS, _item), ((*PLAYER, "vars"), _variable):
        for former, name in template.renames.names(path).items():
            yield describe(former), describe(name)


def _own_name(what: str, own: Compatibility, other: Compatibility) -> str:
    """Return this process's name for something that the other carries. Either may be the newer."""
    formers = (former for former, name in other.get("renamed", {}).items() if name == what)
    names = (own["renamed"].get(each, each) for each in (what, *formers))
    return next((each for each in names if each in own["carried"]), what)
