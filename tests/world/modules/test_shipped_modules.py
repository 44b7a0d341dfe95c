"""The shipped modules, played in a simulation."""

import pytest
from typer.testing import CliRunner

from teem.cli.app import app
from tests.support.social import WORLD
from tests.support.yaml_worlds import baked_yaml, simulate
from world.parsing.files import shipped_modules


@pytest.fixture
def sim():
    actors = {name: {"player": True} for name in ("ann", "bob", "cy", "gus")}
    actors["bob"]["zone"], actors["gus"]["guest"] = "cave", True
    found = simulate(WORLD, actors=actors)
    yield found
    assert found.script_errors == found.warnings == []


@pytest.fixture
def cast(sim):
    return [sim.actors[each] for each in ("ann", "bob", "cy", "gus")]


def asks(actor, command, /, answer=None, **arguments):
    assert actor.command(command, **arguments) is None
    return dict(actor.messages)[answer or command]


@pytest.mark.parametrize("name", shipped_modules())
def test_a_module_works_alone_and_as_a_copy(name):
    world = "items: {coin: {}}\nzones: {yard: {map: {size: [9, 9]}}}\n"
    copy = CliRunner().invoke(app, ["module", name]).output
    for each in (simulate(f"{world}modules: [{name}]"), simulate(world + copy)):
        each.add_player("ann"), each.run(1)
        assert each.script_errors == each.warnings == each.refusals == []
    assert name in CliRunner().invoke(app, ["module"]).output


def test_a_world_overrides_a_modules_parameter():
    world = WORLD + "params: {bank_is_open: x < 10, market_currency: gem}"
    ann = simulate(world).add_player("ann", (20, 20))
    assert ann.command("bank_deposit", what="coin") == "bank_closed"
    assert asks(ann, "market")["currency"] == "gem"


def test_a_bank_keeps_items_through_a_logout(cast):
    ann = cast[0]
    assert ann.command("bank_deposit", what="coin", count=101) == "no_item"
    assert ann.command("bank_deposit", what="coin", count=60) is None
    ann.rejoin()
    assert ann.command("bank_withdraw", what="coin", count=15) is None
    assert (ann.items["coin"], ann.vars["bank"]["items"]) == (55, {"coin": 45})


def test_friends_agree_and_then_see_each_other(sim, cast):
    ann, bob, cy, gus = cast
    assert [ann.command("friend_add", who=each) for each in ("ann", "gus", "BOB", "bob")] == [
        *("friend_is_you", "no_character", None, "cooldown")
    ]
    assert gus.command("friend_add", who="ann") == "needs_account"
    assert asks(bob, "friends") == {"friends": {}, "requests": ["ann"]}
    assert bob.command("friend_add", who="ann") is None
    assert asks(ann, "friends")["friends"] == {"bob": "cave"}
    bob.leave_game(), sim.step(2)
    assert dict(ann.messages)["friend_presence"] == {"who": "bob", "is_online": False}
    assert asks(ann, "friends")["friends"] == {"bob": ""} and cy.messages == []
    assert ann.command("friend_remove", who="Bob") is None
    assert sim.value("friend_list[bob].friends") == []


def test_mail_reaches_one_who_is_offline_and_only_that_one(sim, cast):
    ann, bob, cy, _ = cast
    bob.leave_game()
    assert ann.command("mail_item", to="bob", what="coin", count=1_000_000) == "no_item"
    assert ann.command("mail_item", to="bob", what="medal") == "item_bound"
    assert ann.command("mail_send", to="bob", words="Hello {name}") is None
    ann.do("newest(sabre).edge = 9")
    assert ann.command("mail_item", to="bob", what="sabre") is None
    bob.rejoin(), sim.step()
    assert dict(bob.messages)["mail_waiting"] == {"letters": 2}
    parcel, note = asks(bob, "mail")["letters"]
    assert (note["words"], note["sender"], asks(cy, "mail")["letters"]) == (
        "Hello {name}",
        "ann",
        [],
    )
    assert cy.command("mail_take", key=parcel["key"]) == "no_letter"
    assert bob.command("mail_delete", key=parcel["key"]) == "not_empty"
    assert [bob.command("mail_take", key=parcel["key"]) for _ in "12"] == [None, "no_item"]
    assert sorted(each.properties["edge"] for each in bob.singles.values()) == [5, 9]
    assert [bob.command("mail_delete", key=each["key"]) for each in (parcel, note)] == [None, None]
    assert asks(bob, "mail") == {"letters": [], "skip": 0, "total": 0} and "sabre" not in ann.items


def test_one_sender_cannot_fill_a_mailbox(cast):
    ann, _, cy, _ = cast
    sent = [ann.command("mail_item", to="bob", what="coin") for _ in range(11)]
    assert (sent, ann.items["coin"]) == ([None] * 10 + ["mailbox_full"], 90)
    assert cy.command("mail_send", to="bob", words="Hi") is None


def test_a_guild_has_ranks_a_vault_and_a_channel(sim, cast):
    ann, bob, cy, _ = cast
    assert ann.command("guild_found", title="The Wolves") is None
    assert bob.command("guild_found", title="the  wolves") == "guild_name_taken"
    assert bob.command("guild_join", title="The Wolves") == "not_invited"
    assert ann.command("guild_invite", who="bob") is None
    assert asks(bob, "guild", "no_guild") == {"invitations": ["The Wolves"]}
    assert bob.command("guild_decline", title="The Wolves") is None
    assert asks(bob, "guild", "no_guild") == {"invitations": []}
    assert bob.command("guild_join", title="The Wolves") == "not_invited"
    assert ann.command("guild_invite", who="bob") is None
    assert bob.command("guild_join", title="The Wolves") is None
    assert bob.command("guild_say", words="Hello") is None
    assert cy.command("guild_say", words="Me too") == "not_member"
    sim.expect('ann.heard_chat("guild: bob: Hello") and not cy.heard_chat()')
    assert ann.command("guild_deposit", what="gem", count=3) is None
    assert bob.command("guild_withdraw", what="gem") == "guild_rank_too_low"
    assert bob.command("guild_rank", who="bob", rank=4) == "guild_rank_too_low"
    assert ann.command("guild_rank", who="bob", rank=2) is None
    assert bob.command("guild_withdraw", what="gem") is None
    shown = asks(ann, "guild")
    assert (shown["ranks"], shown["zones"]) == (
        {"ann": 4, "bob": 2},
        {"ann": "yard", "bob": "cave"},
    )
    assert [shown[f"{each}_rank"] for each in ("invite", "kick", "withdraw")] == [3, 3, 2]
    assert shown["is_leaderless"] is False
    assert bob.command("guild_kick", who="ann") == "guild_rank_too_low"
    assert ann.command("guild_leave") == "guild_needs_leader"
    assert ann.command("guild_rank", who="bob", rank=4) is None
    assert bob.command("guild_kick", who="ann") is None
    assert ann.command("guild_withdraw", what="gem") == "no_guild"
    assert bob.command("guild_leave") == "not_empty"
    assert bob.command("guild_withdraw", what="gem", count=2) is None
    assert bob.command("guild_leave") is None
    assert not sim.value('exists(guild["the wolves"])') and bob.items["gem"] == 8


def test_a_leaderboard_ranks_accounts(sim, cast):
    for actor, points in zip([*cast, cast[0]], (5, 9, 9, 50, 1), strict=True):
        actor.command("score", points=points)
    cast[1].do('best_score("race", 7); best_score("race", 3)'), sim.step()
    shown = asks(cast[0], "leaderboard")
    assert (shown["names"], shown["scores"], shown["place"]) == (["bob", "cy", "ann"], [9, 9, 6], 3)
    assert [asks(each, "leaderboard")["place"] for each in cast[1:]] == [1, 1, 0]
    assert asks(cast[3], "leaderboard", board="race")["scores"] == [7] and sim.refusals == []


def test_a_listing_is_sold_once(sim, cast):
    ann, bob, cy, _ = cast
    for count, price in ((2, 60), (1, 40), (1, 500)):
        assert ann.command("market_sell", what="gem", count=count, price=price) is None
    pair, single, dear = (
        e["key"] for e in asks(bob, "market_search", "market", what="gem")["listings"]
    )
    assert ann.command("market_buy", key=pair) == "own_listing"
    assert bob.command("market_buy", key=dear) == "no_item"
    assert bob.command("market_cancel", key=single) == "no_listing"
    ann.leave_game()
    assert [each.command("market_buy", key=pair) for each in (bob, cy)] == [None, "no_listing"]
    ann.rejoin()
    assert [ann.command("market_collect"), ann.command("market_cancel", key=dear)] == [None, None]
    assert [(each.items["coin"], each.items["gem"]) for each in cast[:3]] == [
        (157, 2),
        (40, 7),
        (100, 5),
    ]
    stall = asks(ann, "market_stall")
    assert [each["key"] for each in stall["listings"]] == [single]
    assert (stall["currency"], stall["tax"]) == ("coin", 0.05)


def test_an_ignored_player_cannot_write_befriend_or_invite(cast):
    ann, _, cy, _ = cast
    cy.command("guild_found", title="Pests"), ann.do("ignore(cy)")
    for then in (lambda: None, ann.leave_game):
        then()
        assert cy.command("mail_send", to="ann", words="Boo") == "ignored"
        assert cy.command("mail_item", to="ann", what="coin") == "ignored"
        assert [cy.command(e, who="ann") for e in ("friend_add", "guild_invite")] == ["ignored"] * 2
    assert cy.command("mail_send", to="bob", words="Boo") is None


def test_a_misspelt_parameter_gets_a_warning():
    world = baked_yaml(WORLD + "params: {market_curency: gem}")[0].compiler.world
    (warning,) = world.findings.warnings
    assert "did you mean 'market_currency'?" in str(warning)
