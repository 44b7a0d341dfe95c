"""A player's list of ignored names, within one zone."""

import pytest

from protocol.commands import BadRequest, read_request
from protocol.wire import MAX_IGNORED
from server.sim.zone.text_gc import collect_unused_texts
from tests.support.offline_zone import OfflineZone
from tests.support.persistence.crashes import crashed, saved_checkpoint
from world.core.roles import Role

WORLD = """
commands:
  pester: {args: {whom: entity}, do: 'whisper(whom, "Oi"); invite(whom)'}
  call: {do: signal(speak)}
mobs: {troll: {brain: troll}}
brains: {troll: {rules: [{event: signal(speak), do: 'say("Grr")'}]}}
zones: {field: {spawns: [{mob: troll, at: [9, 5]}]}}
"""


def company():
    table = OfflineZone(WORLD)
    return table, *(table.join(name, 5, 5) for name in ("Ada", "Troll", "Cy"))


def pester(griefer, victim):
    """Returns what the victim gets of it."""
    victim.events.clear()
    for command in ("say", "shout"):
        griefer.do(command, text="Oi")
    griefer.do("whisper", target=victim.id, text="Oi")
    griefer.do("invite", target=victim.id), griefer.command("pester", whom=victim.id)
    griefer.do("trade", target=victim.id), griefer.do("cancel_trade")
    return [event[0] for event in victim.events]


ALL = ["said", "said", "said", "invited", "said", "invited", "trade_offered", "trade_withdrawn"]


def test_nothing_of_an_ignored_player_gets_through_until_it_is_unignored():
    table, ada, troll, cy = company()
    assert ada.do("ignore", target="tROLL") is None
    assert (ada.private_state["ignored"], pester(troll, ada)) == (["Troll"], [])
    assert pester(troll, cy) == pester(cy, ada) == ALL
    ada.command("call")
    table.run(0.3)
    assert ada.heard("said")[-1] == [ada.mob("troll").id, "Grr"]  # a mob of that name
    assert ada.do("unignore", target=troll.id) is None
    assert (ada.private_state["ignored"], pester(troll, ada)) == ([], ALL)


def test_the_latest_invitation_is_never_an_ignored_players():
    _, ada, troll, cy = company()
    troll.do("invite", target=ada.id), ada.do("ignore", target=troll.id)
    assert ada.do("accept") == "not_invited"
    cy.do("invite", target=ada.id), troll.command("pester", whom=ada.id)
    assert ada.do("accept") is None
    assert ada.heard("party")[-1] == [[[cy.id, "Cy"], [ada.id, "Ada"]]]


def test_the_list_outlasts_a_crash_and_a_reload_but_not_its_player():
    table, ada, troll, _ = company()
    ada.do("ignore", target=troll.id), ada.do("ignore", target="Not here")
    collect_unused_texts(table.zone.values)
    saved = {
        each.id: each.state.ignored for each in saved_checkpoint(table.zone).holders(Role.PLAYER)
    }
    assert (saved[ada.id], saved[troll.id]) == (["Troll", "Not here"], [])
    table.host.replace_zone(crashed(table.zone))
    table.reload(WORLD + "earshot: 5")
    assert (ada.private_state["ignored"], pester(troll, ada)) == (["Troll", "Not here"], [])
    row = ada.row
    ada.leave()
    di = table.join("Di", 5, 5)
    assert (di.row, pester(troll, di)) == (row, ALL) and "ignored" not in di.private_state


def test_what_cannot_be_ignored_is_refused_and_the_list_has_a_limit():
    _, ada, troll, _ = company()
    for target in (ada.id, "ADA", ada.mob("troll").id, 999, " "):
        assert ada.do("ignore", target=target) == "no_target"
    assert ada.do("unignore", target="Troll") == "not_ignored"
    names = [f"{number:🙂>32}" for number in range(MAX_IGNORED - 1)] + ["Troll"]
    assert [ada.do("ignore", target=each) for each in names] == [None] * MAX_IGNORED
    assert (ada.do("ignore", target="Cy"), ada.do("ignore", target="troll")) == (
        "ignore_list_full",
        None,
    )
    assert (ada.private_state["ignored"], pester(troll, ada)) == (names, [])


@pytest.mark.parametrize("name", ["", "a\nb", "x" * 33, None])
def test_a_name_that_no_player_could_have_is_a_bad_argument(name):
    with pytest.raises(BadRequest, match="target"):
        read_request("ignore", {"target": name})
