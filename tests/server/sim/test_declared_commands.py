"""One declaration gives a command its rate limit, action, scenario word and `Bot` method."""

import inspect
import subprocess
import sys
from dataclasses import fields
from typing import Literal

import pytest

from ai.actions.dispatch import ACTION_NUMBERS, ACTIONS
from ai.compiler.codegen.actions.statements import ALIASES
from protocol.commands import REQUESTS, BadRequest, Command, Count, Id, WorldCommand, read_request
from protocol.declarations import ActionCall, RateLimit, command
from protocol.private_state import Dialogue
from server.net import rate_limits
from server.sessions.command_rate_limits import CommandRateLimiter
from server.sim.commands.bindings import BINDINGS, BINDINGS_BY_ACTION, CommandBinding
from server.sim.commands.dispatcher import HANDLERS
from teem import Bot
from teem.client.commands import BotCommands
from teem.tools.scaffold.reference import reference_page
from tests.support.offline_zone import OfflineZone

STEP_COMMANDS = [name for name, each in REQUESTS.items() if issubclass(each, Command)]
SAMPLES = {"item": "melon", "ability": "sword", "text": "Hi", "name": "wave"}  # otherwise 1


class SendingBot(BotCommands):
    """Its commands return what a server would read."""

    dialogue = Dialogue(1, 2, "Well?", ["Yes", "No"])

    async def _ask(self, name, /, **arguments):
        return read_request(name, arguments)


def required_arguments(name):
    parameters = inspect.signature(REQUESTS[name]).parameters
    return {key: SAMPLES.get(key, 1) for key, e in parameters.items() if e.default is e.empty}


@pytest.fixture
def greet():
    """A command that is new to the engine."""

    @command("greet", ActionCall("give", to="target", item="item"), rate=RateLimit(0, 2))
    class Greet(Command):
        """Hand over one item."""

        target: Id
        item: Literal["melon", "sword"] = "melon"

    yield Greet
    del REQUESTS["greet"]


@pytest.mark.parametrize("name", STEP_COMMANDS)
def test_the_step_has_an_action_or_a_handler_for_each_command(name):
    assert REQUESTS[name] in {*BINDINGS, *HANDLERS}


@pytest.mark.parametrize("binding", BINDINGS.values(), ids=lambda each: each.command.spec.name)
def test_a_commands_name_is_the_scenario_word_for_its_action(binding):
    spec = binding.command.spec
    assert ALIASES.get(spec.name, spec.name) == spec.action.name
    assert BINDINGS_BY_ACTION[ACTION_NUMBERS[spec.action.name]] is binding
    if "tasks" in (each.name for each in fields(binding.command)):
        assert not ACTIONS[spec.action.name].is_instant


@pytest.mark.parametrize("name", REQUESTS)
def test_each_command_is_refused_after_its_declared_burst(name, monkeypatch):
    monkeypatch.setattr(rate_limits.time, "monotonic", lambda: 0.0)
    rates, request, taken = CommandRateLimiter(), read_request(name, required_arguments(name)), 0
    with pytest.raises(BadRequest, match="too many"):
        for taken in range(rate_limits.COMMANDS.burst + 1):  # noqa: B007
            rates.charge_any()
            rates.charge(request, {})
    assert taken == (request.spec.rate or rate_limits.COMMANDS).burst


@pytest.mark.parametrize("name", [each for each in STEP_COMMANDS if each != "confirm_trade"])
async def test_a_bots_method_sends_its_command_with_the_declared_defaults(name):
    required = required_arguments(name)
    args = [1] if name == "choose" else required.values()  # the bot knows the turn
    assert await getattr(SendingBot(), name)(*args) == read_request(name, required)


def test_no_other_attribute_of_a_bot_hides_a_command():
    for name in STEP_COMMANDS:
        assert getattr(Bot, name, None) is getattr(BotCommands, name, None)


async def test_a_new_declaration_is_enough_for_a_bot_a_rate_limit_and_the_reference(greet):
    bot, rates = SendingBot(), CommandRateLimiter()
    assert await bot.greet(7, item="sword") == greet(7, "sword")
    with pytest.raises(BadRequest, match="target"):
        await bot.greet(-1)
    rates.charge(greet(7), {})
    rates.charge(greet(7), {})
    with pytest.raises(BadRequest, match="too many"):
        rates.charge(greet(7), {})
    assert '| `greet(target, item="melon")` | `give` | 0, 2 | Hand over' in reference_page()


def test_a_new_declaration_is_enough_for_the_step(greet, monkeypatch):
    monkeypatch.setitem(BINDINGS, greet, CommandBinding(greet, greet.spec.action))
    table = OfflineZone()
    ada, bob = table.join("Ada", 5, 5), table.join("Bob", 6, 5)
    assert ada.do("greet", target=bob.id) is None
    assert (ada.inventory, bob.inventory) == ({"melon": 1}, {"melon": 3})


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (ActionCall("gift"), "is no action"),
        (ActionCall("give", whom="target"), "cannot give whom=target"),
        (ActionCall("give", to="friend"), "cannot give to=friend"),
        (ActionCall("give", to="target"), "no field for item"),
    ],
)
def test_a_declaration_that_does_not_fit_its_action_is_an_error(greet, call, message):
    with pytest.raises(TypeError, match=message):
        CommandBinding(greet, call)


def test_a_name_cannot_be_declared_twice():
    with pytest.raises(TypeError, match="declared twice"):

        @command("command")
        class Again(Command):
            """A second one."""

            count: Count

    assert REQUESTS["command"] is WorldCommand


def test_a_bot_has_no_method_for_what_is_not_declared():
    with pytest.raises(AttributeError, match="has no attribute 'atack'"):
        SendingBot().atack(1)


def test_a_bot_starts_without_loading_the_declarations():
    code = "import sys; from teem import Bot; print('pydantic' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"
