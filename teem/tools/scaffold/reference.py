"""The reference page, from the declarations: `teem reference > docs/reference/language.md`."""

import inspect
import json
from collections.abc import Iterable, Sequence

from pydantic.fields import FieldInfo

from ai.actions.dispatch import ACTIONS
from ai.compiler.symbols.special_forms import (
    COLLECTION_TERMS,
    EXCHANGE_PARTS,
    OTHER_ACTIONS,
    OTHER_TERMS,
    RECORD_TERMS,
    SCANS,
    SCENARIO_ACTIONS,
)
from ai.core.vocabulary import Word, WordFlag, public_words
from ai.expressions.terms.dispatch import TERMS
from ai.queries.groups import GROUP_HELP
from ai.quests.vocabulary import PLAYER_ACTIONS, PLAYER_TERMS
from ai.scripting.routines import SCENARIO_ROUTINES, TEXT_ROUTINES
from protocol.commands import REQUESTS
from teem.tools.scaffold.descriptions import own_descriptions
from world.content.specs import (
    abilities,
    brains,
    commands,
    creatures,
    dialogues,
    effects,
    evolution,
    movement,
    reasoning,
    routing,
    scenarios,
    squads,
    variables,
    zones,
)
from world.content.specs.calendar import CalendarSpec
from world.content.specs.classes import ClassSpec
from world.content.specs.items import ItemSpec
from world.content.specs.migrations import MigrationSpec
from world.content.specs.projectiles import ProjectileSpec
from world.content.specs.quests import QuestSpec, QuestStepSpec, ShopSpec, WareSpec
from world.content.specs.records import ChannelSpec, RankingSpec, RecordSpec
from world.content.specs.renames import FormerNamesSpec, RenamableSpec
from world.content.specs.rewards import RewardsSpec
from world.content.specs.world import ViewLimitsSpec, WorldSpec
from world.core.outcomes import EXPLANATIONS
from world.events.event_types import EVENTS
from world.looks import specs as looks
from world.looks.art_specs import AnimationSpec, SoundSpec, SpriteSpec
from world.maps import MapSpec, ShapeSpec
from world.maps.model import specs
from world.parsing.schema import Spec

SECTIONS: dict[str, type[Spec]] = {
    "World": WorldSpec,
    "View limits": ViewLimitsSpec,
    "Calendar": CalendarSpec,
    "Rewards": RewardsSpec,
    "Anything that is saved by name": RenamableSpec,
    "Former names": FormerNamesSpec,
    "Migration": MigrationSpec,
    "Player or mob": creatures.CreatureSpec,
    "Player": creatures.PlayerSpec,
    "Class": ClassSpec,
    "Mob": creatures.MobSpec,
    "Steering": movement.SteeringSpec,
    "Need": evolution.NeedSpec,
    "Trait": evolution.TraitSpec,
    "Squad or projectile": squads.BrainHolderSpec,
    "Squad": squads.SquadSpec,
    "Squad member": squads.SquadMemberSpec,
    "Projectile": ProjectileSpec,
    "Variable": variables.VariableSpec,
    "Stat": variables.StatSpec,
    "Command or transaction": commands.TransactionSpec,
    "Command": commands.CommandSpec,
    "Argument": commands.ArgumentSpec,
    "Command rule": commands.CommandRuleSpec,
    "Record": RecordSpec,
    "Ranking": RankingSpec,
    "Channel": ChannelSpec,
    "Quest": QuestSpec,
    "Quest step": QuestStepSpec,
    "Shop": ShopSpec,
    "Ware": WareSpec,
    "Dialogue page": dialogues.PageSpec,
    "Dialogue reply": dialogues.ReplySpec,
    "Ability": abilities.AbilitySpec,
    "Effect or equipment": effects.ModifierSourceSpec,
    "Effect": effects.EffectSpec,
    "Item": ItemSpec,
    "Brain or state": brains.BehaviourSpec,
    "Brain": brains.BrainSpec,
    "State": brains.StateSpec,
    "Rule or trigger": brains.ReactionSpec,
    "Rule": brains.RuleSpec,
    "Trigger": brains.TriggerSpec,
    "Choice": brains.ChoiceSpec,
    "Inference": brains.InferenceSpec,
    "Fuzzy value": reasoning.FuzzySpec,
    "Fuzzy rule": reasoning.FuzzyRuleSpec,
    "Search": reasoning.SearchSpec,
    "Operator": reasoning.OperatorSpec,
    "Learning": reasoning.LearningSpec,
    "Network": reasoning.NetworkSpec,
    "Network choice": reasoning.OutputSpec,
    "Evolution": evolution.EvolutionSpec,
    "Evolving parameter": evolution.GeneSpec,
    "Zone, scene or scenario": zones.ZoneContentSpec,
    "Zone": zones.ZoneSpec,
    "Scene": zones.SceneSpec,
    "Map": MapSpec,
    "Shape": ShapeSpec,
    "Obstacle": specs.ObstacleSpec,
    "Scenery": specs.ScenerySpec,
    "Door": specs.DoorSpec,
    "Terrain cost": specs.TerrainCostSpec,
    "Terrain": specs.TerrainSpec,
    "Line of waypoints": specs.LineSpec,
    "Look": looks.Look,
    "Look of a player or mob": looks.BodyLook,
    "Look of an item or ability": looks.IconLook,
    "Look of a map": looks.MapLook,
    "Look of ground or terrain": looks.SurfaceLook,
    "Look of an obstacle": looks.SolidLook,
    "Look of scenery": looks.SceneryLook,
    "Look of a door": looks.DoorLook,
    "Sprite": SpriteSpec,
    "Animation": AnimationSpec,
    "Sound": SoundSpec,
    "Routing": routing.RoutingSpec,
    "Influence layer": routing.InfluenceLayerSpec,
    "Way": routing.WaySpec,
    "Patrol route": movement.PatrolSpec,
    "Waypoint": movement.PatrolStopSpec,
    "Attractor or repulsor": movement.AttractorSpec,
    "Far mobs": movement.FarMobsSpec,
    "Spawn": zones.SpawnSpec,
    "Portal": zones.PortalSpec,
    "Instance": zones.InstanceSpec,
    "Scenario": scenarios.ScenarioSpec,
    "Actor": scenarios.ActorSpec,
    "Saved character": scenarios.SavedActorSpec,
    "Step": scenarios.StepSpec,
}

_OPENING = """\
# Reference

This page lists every word of the brain language and every key of a world's files.
[Brains](../topics/brains.md) and [Worlds](../topics/worlds.md) explain how to use them.
`teem reference` generates the page from the engine's declarations.
"""
_CLIENT_COMMANDS = """\
## Client commands

These are the commands that a client can send, with each argument's default. A command that has an
action is checked and run as that action. In a scenario, a player uses it by the command's name. A
rate limit is two numbers: commands per second, and the size of a burst. Commands that are listed
together share one limit.
"""


def reference_page() -> str:
    actions, terms = public_words(ACTIONS).values(), public_words(TERMS).values()
    parts = [
        _OPENING,
        "## Events\n\nA value in brackets is a filter: the rule gets only the events that match "
        'it. "This entity" is the one whose rule it is.\n',
        _table(("Event", "For", "Meaning"), _events()),
        "## Actions\n\nArguments can be given by name. `use` is another word for `eat`.\n",
        "### Actions that take time\n\nOf these actions, a trigger can use only `wait`.\n",
        _table(("Action", "Meaning"), _words(each for each in actions if not each.is_instant)),
        "### Actions that take no time\n\nA trigger cannot use the actions marked †.\n",
        _table(
            ("Action", "Meaning"),
            [*_words(e for e in actions if e.is_instant), *_pairs(OTHER_ACTIONS)],
        ),
        "### Actions for quests and shops\n\nEach takes no time, and is done by a player. In "
        "another's rule, write the player and a dot first: `source.take_quest(wolves)`.\n",
        _table(("Action", "Meaning"), _words(PLAYER_ACTIONS.values())),
        "### Parts of an exchange\n",
        _table(("Part", "Meaning"), _words(EXCHANGE_PARTS.values())),
        "### Actions for players in scenarios\n",
        _table(("Action", "Meaning"), _pairs(SCENARIO_ACTIONS)),
        "### Failure reasons\n",
        _table(
            ("Reason", "Message to the player"),
            _pairs({o.reason: t for o, t in EXPLANATIONS.items()}),
        ),
        "## Terms\n\nTo read a term of another entity, write that entity and a dot before it: "
        '`target.health_pct`, `it.has(seal)`. "This entity" is the one before the dot, or else '
        "the one whose rule it is.\n",
        _table(
            ("Term", "Gives", "Meaning"),
            _terms([*terms, *(each.word for each in (TEXT_ROUTINES | PLAYER_TERMS).values())]),
        ),
        _table(("Form", "Meaning"), _pairs(OTHER_TERMS)),
        "### Collections\n",
        _table(("Form", "Meaning"), _pairs(COLLECTION_TERMS)),
        "### Records\n\nOnly a [transaction](../topics/records.md#transactions) can use these.\n",
        _table(("Form", "Meaning"), _pairs(RECORD_TERMS)),
        "### Groups\n",
        _table(
            ("Group", "Members"),
            _pairs({group.name.lower(): text for group, text in GROUP_HELP.items()}),
        ),
        "The terms below search a group. `within` is a distance or a region. For the zone and "
        "its triggers, everything is in sight.\n",
        _table(("Term", "Gives", "Meaning"), _terms(word for _, word in SCANS.values())),
        "### Terms for scenarios\n",
        _table(
            ("Term", "Gives", "Meaning"), _terms(each.word for each in SCENARIO_ROUTINES.values())
        ),
        _CLIENT_COMMANDS,
        _table(("Command", "Action", "Rate limit", "Meaning"), _client_commands()),
        "## Keys\n",
    ]
    for title, model in SECTIONS.items():
        table = _table(("Key", "Default", "Meaning"), _keys(model))
        parts += [f"### {title}\n", table if _keys(model) else f"{model.__doc__}\n"]
    return "\n".join(parts)


def _client_commands() -> list[Sequence[str]]:
    rows: list[Sequence[str]] = []
    for name, request in REQUESTS.items():
        spec, limit = request.spec, ""
        arguments = ", ".join(map(_argument, inspect.signature(request).parameters.values()))
        if spec.rate:
            sharing = [f"`{n}`" for n, each in REQUESTS.items() if each.spec.rate is spec.rate]
            limit = f"{spec.rate.per_second:g}, {spec.rate.burst}"
            limit += f" ({', '.join(sharing)})" * (len(sharing) > 1)
        action = f"`{spec.action.name}`" if spec.action else ""
        rows.append((f"`{name}({arguments})`", action, limit, spec.help))
    return rows


def _argument(parameter: inspect.Parameter) -> str:
    if parameter.default is parameter.empty:
        return parameter.name
    is_plain = isinstance(parameter.default, str | int | float | None)  # or else a new map
    return f"{parameter.name}={json.dumps(parameter.default if is_plain else {})}"


def _events() -> list[Sequence[str]]:
    return [
        (f"`{event}`".replace(", ", "`, `"), ", ".join(event.listeners), event.help)
        for event in EVENTS.values()
    ]


def _words(words: Iterable[Word]) -> list[Sequence[str]]:
    return [
        (f"`{word}`" + " †" * (word.is_instant and WordFlag.NEEDS_BODY in word.flags), word.help)
        for word in words
    ]


def _terms(words: Iterable[Word]) -> list[Sequence[str]]:
    return [
        (f"`{word}`", word.result.name.lower() if word.result else "", word.help) for word in words
    ]


def _pairs(meanings: dict[str, str]) -> list[Sequence[str]]:
    return [(f"`{word}`", meaning) for word, meaning in meanings.items()]


def _keys(model: type[Spec]) -> list[Sequence[str]]:
    """Return a row for each of the model's own keys. Inherited keys are listed under their base."""
    fields = model.fields_by_key()
    return [
        (f"`{key}`", _default(fields[key]), text) for key, text in own_descriptions(model).items()
    ]


def _default(field: FieldInfo) -> str:
    if field.is_required():
        return "required"
    if field.default_factory or isinstance(field.default, Spec) or field.default in (None, [], {}):
        return ""
    return f"`{field.default if isinstance(field.default, str) else json.dumps(field.default)}`"


def _table(heading: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [" | ".join(row) for row in rows]
    return "".join(
        [
            f"| {' | '.join(heading)} |\n",
            "|---" * len(heading) + "|\n",
            *(f"| {line} |\n" for line in lines),
        ]
    )
