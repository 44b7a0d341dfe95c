"""A world's command that overrides a built-in one handles clients, scenarios and Python alike."""

import pytest

from protocol.commands import BadRequest, Say, WorldCommand, read_request
from server.sessions.command_rate_limits import (
    CommandRateLimiter,
    effective_declaration,
    is_replaced,
)
from server.sim.commands.bindings import BUILT_IN_COMMANDS
from server.sim.template.zone_template import bake_world, check_world
from tests.support.offline_zone import OfflineZone
from tests.support.paths import CASES
from tests.support.sandbox import duel, write
from world.content.specs.commands import CommandSpec
from world.parsing.diagnostics import WorldError

pytestmark = pytest.mark.slow

REPLACEABLE = {name: e.fields for name, e in BUILT_IN_COMMANDS.items() if e.fields is not None}
RESERVED = [name for name, each in BUILT_IN_COMMANDS.items() if each.is_reserved]
VALUES = {"item": "melon", "ability": "sword", "text": "Hi", "count": 1, "revision": 1}
WRITTEN = {  # in a scenario
    "move_to": "3, 4",
    "steer": "1, 0",
    "cast": "sword, grey",
    "give": "grey, melon",
    "whisper": 'grey, "Hi"',
    "wait": "1",
    "confirm_trade": "1",
    **dict.fromkeys(("attack", "follow", "pick_up", "interact", "invite", "trade"), "grey"),
    **dict.fromkeys(("use", "equip", "unequip", "drop"), "melon"),
    **dict.fromkeys(("say", "shout"), '"Hi"'),
}


def forbidding(name, with_arguments):
    fields = REPLACEABLE[name].items() if with_arguments else ()
    args = ", ".join(f"the_{field}: {e.types[0]}" for field, e in fields if not e.is_optional)
    args += ", the_target: entity" * (with_arguments and name == "cast")
    command = f"{{args: {{{args}}}, do: refuse(banned)}}"
    return f"refusals: {{banned: Not here.}}\ncommands: {{{name}: {command}}}"


@pytest.mark.parametrize("with_arguments", [True, False])
@pytest.mark.parametrize("name", REPLACEABLE)
def test_the_worlds_rule_answers_a_client_and_a_scenario(name, with_arguments):
    more = forbidding(name, with_arguments)
    ada = OfflineZone(more).join("Ada", 5, 5)
    values = VALUES | {"target": ada.id}
    arguments = {
        key: values.get(key, 1.0) for key, e in REPLACEABLE[name].items() if not e.is_optional
    }
    assert ada.do(name, **arguments) == "banned"
    _, _, hero = duel("", more)
    assert hero.do(f"{name}({WRITTEN.get(name, '')})") == "banned"


def test_nothing_bypasses_an_override_in_a_simulation():
    simulation, grey, hero = duel("", forbidding("use", True))
    assert (hero.eat("melon"), hero.do("eat(melon)")) == ("banned", "banned")
    with pytest.raises(ValueError, match="cannot wait its turn"):
        hero.do("wait(1); eat(melon)")
    assert hero.items == {"melon": 2} and grey.do("use(melon)") == "no_item"
    assert simulation.refusals[0].text == "Not here."


def test_a_client_of_low_level_cannot_equip():
    folder = CASES / "equip-override"
    table = OfflineZone(template=bake_world(check_world(folder))[0])
    assert table.join("Ada", 5, 5).do("equip", item="sword") == "not_allowed"


def test_the_arguments_reach_the_rule_and_none_is_dropped():
    more = """
    commands:
      drop: {args: {what: item}, do: drop(what)}
      whisper: {args: {whom: entity, line: text}, do: 'whisper(whom, "Psst: {line}")'}
    """
    table = OfflineZone(more)
    ada, bob = table.join("Ada", 5, 5), table.join("Bob", 6, 5)
    assert ada.do("drop", item="melon", count=2) == "bad_arguments"
    assert ada.do("drop", item="melon") is None and ada.inventory == {"melon": 1}
    assert ada.do("whisper", target="bob", text="hi") is None
    assert bob.heard("said")[-1][1] == "Psst: hi"


def test_an_override_that_cannot_take_the_built_in_form_refuses_it(tmp_path):
    more = "commands: {leave: {args: {guild: text}, do: say(guild)}}"
    (warning,) = check_world(write(tmp_path, more=more)).world.findings.warnings
    assert "replaces the clients' built-in 'leave'" in warning.message
    ada = OfflineZone(more).join("Ada", 5, 5)
    assert ada.do("leave") == "bad_arguments" and ada.command("leave", guild="Cooks") is None


@pytest.mark.parametrize("name", RESERVED)
def test_some_names_cannot_be_taken(tmp_path, name):
    more = f"commands: {{{name}: {{do: stop()}}}}\ndialogues: {{chat: {{start: {{say: Hi}}}}}}"
    with pytest.raises(WorldError, match="cannot be replaced"):
        check_world(write(tmp_path, more=more))


def test_a_world_with_no_dialogues_may_have_its_own_choose():
    _, _, hero = duel("", "commands: {choose: {args: {job: text}, do: say(job)}}")
    assert hero.do('choose("cook")') is None and hero.said == ["cook"]


def test_both_forms_share_their_rate_limits():
    declared, rates = {"say": CommandSpec(do="stop()", rate=0.001, burst=2)}, CommandRateLimiter()
    rates.charge(Say("a"), declared)
    rates.charge(WorldCommand("say"), declared)
    with pytest.raises(BadRequest):
        rates.charge(Say("a"), declared)
    assert effective_declaration(WorldCommand("say"), declared).is_chat
    assert is_replaced(Say("a"), declared)
    assert not is_replaced(read_request("leave", {}), declared)


def test_a_scenarios_player_goes_on_after_a_use_as_a_clients_does():
    simulation, grey, hero = duel()
    simulation.zone.do("hurt(50, hero)")
    hero.attack(grey)
    assert hero.do("use(melon)") is None
    simulation.expect("not grey.alive and hero.held(melon) == 1", within=15)


def test_a_scenarios_player_is_under_a_clients_limits():
    _, _, hero = duel()
    assert hero.do("wait(4000)") == "bad_arguments" and hero.do("wait(3000)") is None
