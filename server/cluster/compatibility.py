"""What the processes of one world must agree on.

Zones, maps, mobs, brains and numbers may differ, so that processes can be upgraded one at a time.
A new process may add items and saved variables, which an older one sets aside.
"""

from protocol.wire import VERSION
from server.persistence.queries.characters import CHARACTER_FORMAT
from server.persistence.shared.directory import Compatibility, NodeInfo
from server.sim.saves import checkpoints
from server.sim.serialization import upgrades
from server.sim.template.zone_template import ZoneTemplate
from world.core.constants import PLAYER_KIND

CLUSTER_PROTOCOL = 3  # of the bus's messages, and of how the shared tables are used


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
                f"the item {name!r}": "single" if each.is_instanced else "stacked"
                for name, each in spec.items.items()
            },
            **{
                f"the player's saved variable {name!r}": each.value_type.name.lower()
                for name, each in variables.items()
                if each.saved
            },
        },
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
    for what, theirs in other_terms["carried"].items():
        if is_new and what not in own["carried"]:
            return f"{against}: {what} is missing here, and characters would arrive with it"
        if (ours := own["carried"].get(what, theirs)) != theirs:
            return f"{against}: {what} is {ours} here and {theirs} there"
    return None
