"""Player events and dialogue."""

import pytest

from protocol.commands import WorldCommand
from server.sim.data.inputs import Leave, PlayerCommand
from teem import Bot, Refused, Traded, TradeOffered
from tests.support.offline_zone import OfflineClient, OfflineZone, baked
from tests.support.sandbox import alone, duel, simulate
from tests.support.servers import serving

pytestmark = pytest.mark.slow

EVERY_EVENT = """
player:
  respawn: 1
  rules:
    - {event: joined, do: say("joined")}
    - {event: entered(den), do: say("entered")}
    - {event: left(den), do: say("left")}
    - {event: killed, do: 'say("killed {victim} of {victim.max_health}")'}
    - {event: got_item, do: 'say("got {amount} {item}")'}
    - {event: died, do: 'say("died of {attacker}"); exchange(destroy(melon))'}
    - {event: revived, do: say("revived")}
    - {event: left_game, do: say("left_game")}
mobs: {wolf: {loot: {pelt: 1}}}
zones:
  field:
    regions: {den: {rect: [0, 0, 20, 20]}}
    vars: {log: ""}
    triggers:
      diary:
        event: [joined, entered, left, killed, got_item, died(player), revived, left_game]
        do: log = "{log}{source} "
"""


def test_a_players_rules_and_the_triggers_hear_of_its_whole_life():
    simulation, grey, hero = duel(more=EVERY_EVENT)
    simulation.step()
    hero.hurt(999, grey)
    simulation.add_mob("brown", "wolf", (5, 5)).hurt(999, hero)
    simulation.run(1.1)
    assert hero.items == {"melon": 1, "pelt": 1}
    hero.leave_game()
    assert simulation.zone.said == [
        *("joined", "entered", "killed wolf of 100", "got 1 pelt"),
        *("left", "died of wolf", "revived", "left_game"),
    ]
    assert simulation.zone.vars["log"] == "hero " * 8


COUNTER = """
credit_range: 30
effects: {dazed: {duration: 9, stun: true}}
mobs: {dummy: {loot: {pelt: 1}}}
player:
  vars: {slain: 0, pelts: 0}
  rules:
    - {event: killed(dummy), do: slain += 1}
    - {event: got_item(pelt), do: pelts += amount}
"""


def test_no_kill_or_item_is_missed_however_many_come_in_one_tick():
    spawns = [{"mob": "dummy", "at": [20, 20], "count": 300, "spread": 5}]
    simulation, _, hero = duel(more=COUNTER, spawns=spawns)
    hero.do("move_to(90, 10)")
    hero.do("hurt(999, each(mobs, it.kind == dummy))")
    assert dict(hero.vars) == {"slain": 300, "pelts": 300}
    assert hero.moving


def test_credit_goes_to_the_living_of_the_party_who_are_near_and_for_a_summon():
    simulation, _, hero = duel(more=COUNTER, spawns=[{"mob": "dummy", "at": [15, 10], "count": 2}])
    places = {"near": 20, "stunned": 20, "far": 60, "dead": 20, "stranger": 20}
    others = {name: simulation.add_player(name, (x, 10)) for name, x in places.items()}
    for name in ("near", "stunned", "far", "dead"):
        hero.invite(others[name])
        others[name].accept()
    hero.do("apply(dazed, stunned); hurt(999, dead); summon(wolf)")
    hero.do("hurt(999, nearest(mobs, it.kind == dummy))")
    hero.summons[0].do("hurt(999, nearest(mobs, it.kind == dummy))")
    slain = {name: each.vars["slain"] for name, each in {"hero": hero, **others}.items()}
    assert slain == {"hero": 2, "near": 2, "stunned": 2, "far": 0, "dead": 0, "stranger": 0}


def test_a_kill_in_the_tick_of_leaving_is_saved():
    more = (
        COUNTER
        + """
commands: {slay: {do: "hurt(999, nearest(mobs))"}}
zones: {field: {spawns: [{mob: dummy, at: [12, 10]}]}}
"""
    )
    table = OfflineZone(more)
    ada = table.join("ada", 10, 10)
    report = table.zone.step(
        [PlayerCommand(ada.id, 1, WorldCommand("slay")), Leave(ada.id, saving=True)]
    )
    assert report.departed[ada.id].variables == {"slain": 1, "pelts": 1}


@pytest.mark.slow
def test_a_rule_that_feeds_itself_holds_up_no_tick():
    more = 'player: {rules: [{event: got_item(pelt), do: "exchange(create(pelt), create(pelt))"}]}'
    simulation, _, hero = duel(more=more)
    hero.do("exchange(create(pelt))")
    assert hero.held("pelt") == 31
    simulation.run(0.5)
    assert simulation._runner.zone.tables.counters.events_dropped == 0
    assert any("`no_room`" in each for each in simulation.warnings)


def test_a_command_in_the_tick_of_joining_comes_after_joined_and_is_kept():
    table = OfflineZone("player: {rules: [{event: joined, do: 'exchange(create(pelt))'}]}")
    ada = OfflineClient(table, 99, "ada")
    ada.send("drop", item="pelt")
    ada.send("move_to", x=90, y=39)
    table.run(3)
    assert (len(ada.heard("accepted")), ada.at) == (2, (90, 39))


def test_every_customer_of_a_crowd_is_served_by_a_slow_brain():
    brain = "rules: [{event: interact, do: 'wait(0.2); exchange(create(pelt, to=source))'}]"
    table = OfflineZone("zones: {field: {spawns: [{mob: wolf, at: [10, 10]}]}}", brain)
    clients = [table.join(f"p{n}", 12, 10) for n in range(20)]
    for client in clients:
        client.send("interact", target=client.mob("wolf").id)
    table.run(6)
    assert [client.inventory.get("pelt") for client in clients] == [1] * 20
    assert table.zone.tables.counters.events_dropped == 0


SHOP = """
items: {coin: {}}
player: {items: {coin: 3}}
mobs: {dummy: {items: {pelt: 1}, vars: {visits: 0}, dialogue: stall}}
zones: {field: {spawns: [{mob: dummy, at: [10, 10]}]}}
commands: {perish: {do: hurt(999)}, slay: {args: {whom: entity}, do: "hurt(999, whom)"}}
dialogues:
  stall:
    bare: {when: not has(pelt), say: Sold out.}
    counter:
      do: visits += 1
      say: "Visit {visits}, {source}."
      choices:
        - {say: A secret., when: source.name == "bo", goto: counter}
        - {say: Buy., do: "exchange(move(coin, 3, giver=source), move(pelt, to=source))",
           goto: start}
        - {say: Rich only., when: source.held(coin) == 3}
"""


@pytest.fixture
def shop():
    table = OfflineZone(SHOP)
    ada, bo = table.join("ada", 12, 10), table.join("bo", 8, 10)
    for client in (ada, bo):
        client.send("interact", target=client.mob("dummy").id)
    table.run(0.05)
    return table, ada, bo


def pick(client, text):
    page = client.private_state["dialogue"]
    return {"turn": page["turn"], "choice": page["choices"].index(text)}


def test_two_who_address_a_mob_in_one_tick_each_have_a_conversation(shop):
    _, ada, bo = shop
    assert [
        (each.private_state["dialogue"]["text"], each.private_state["dialogue"]["choices"])
        for each in (ada, bo)
    ] == [
        ("Visit 1, ada.", ["Buy.", "Rich only."]),
        ("Visit 2, bo.", ["A secret.", "Buy.", "Rich only."]),
    ]
    assert b"secret" not in ada.bytes
    assert (ada.do("choose", **pick(ada, "Rich only.")), ada.private_state["dialogue"]) == (
        None,
        None,
    )
    assert bo.private_state["dialogue"]


def test_of_two_who_buy_the_last_one_in_one_tick_one_gets_it_and_the_other_keeps_his_coins(shop):
    _, ada, bo = shop
    ada.send("choose", **pick(ada, "Buy."))
    assert bo.do("choose", **pick(bo, "Buy.")) == "no_item"
    assert (ada.inventory, bo.inventory) == ({"melon": 2, "pelt": 1}, {"melon": 2, "coin": 3})
    assert (ada.private_state["dialogue"]["text"], ada.private_state["dialogue"]["choices"]) == (
        "Sold out.",
        [],
    )


def test_a_choice_that_fails_half_way_does_not_do_its_page_again():
    choice = "{say: Pay, do: 'cue(bell); exchange(destroy(melon, 9, source))'}"
    page = f"{{say: Take this., do: 'exchange(create(pelt, to=source))', choices: [{choice}]}}"
    _, grey, hero = duel(
        more=f"mobs: {{wolf: {{dialogue: gift}}}}\ndialogues: {{gift: {{one: {page}}}}}"
    )
    hero.interact(grey)
    assert [hero.choose(0), hero.choose(0), hero.held("pelt")] == [None, None, 1]


def test_a_dialogue_opens_at_once_however_busy_the_brain_is():
    table = OfflineZone(
        SHOP.replace("dialogue: stall", "dialogue: stall, brain: wolf"),
        "rules: [{event: interact, do: wait(5)}]",
    )
    clients = [table.join(f"p{n}", 12, 10) for n in range(10)]
    for client in clients:
        client.send("interact", target=client.mob("dummy").id)
    table.run(0.5)
    assert [client.private_state["dialogue"]["text"][:8].strip(",") for client in clients] == [
        f"Visit {n + 1}" for n in range(10)
    ]


def test_a_pick_counts_once_and_only_if_it_still_holds(shop):
    _, ada, bo = shop
    secret = pick(bo, "A secret.")
    assert [bo.do("choose", **secret), bo.do("choose", **secret)] == [None, "changed"]
    assert ada.do("choose", turn=1, choice=2) == "no_choice"
    ada.do("drop", item="coin")
    assert ada.do("choose", **pick(ada, "Rich only.")) == "no_choice"


@pytest.mark.parametrize("mishap", ["dies", "spends", "walks off", "the seller dies", "ends it"])
def test_a_buyer_loses_nothing_by_a_mishap_in_the_tick_of_his_purchase(shop, mishap):
    table, ada, bo = shop
    {
        "dies": lambda: ada.send("command", name="perish"),
        "spends": lambda: ada.send("drop", item="coin"),
        "walks off": lambda: ada.put(17, 10),
        "the seller dies": lambda: bo.send(
            "command", name="slay", arguments={"whom": bo.mob("dummy").id}
        ),
        "ends it": lambda: ada.send("end_talk"),
    }[mishap]()
    has_spent = mishap == "spends"
    assert ada.do("choose", **pick(ada, "Buy.")) == ("no_item" if has_spent else "no_conversation")
    assert ada.inventory == {"melon": 2, "coin": 3 - has_spent}
    assert bool(ada.private_state["dialogue"]) == has_spent


def test_a_buyer_who_leaves_takes_either_the_goods_or_the_coins():
    for buys_first, items in ((True, {"pelt": 1}), (False, {"coin": 3})):
        simulation, _, hero = duel(more=SHOP)
        hero.interact(simulation.find("seller", "dummy"))
        if buys_first:
            hero.choose("buy")
        hero.rejoin()
        assert (hero.choose(0), hero.items) == ("no_conversation", {"melon": 2, **items})


def test_a_conversation_outlasts_a_resync_and_a_reload_of_something_else(shop):
    table, ada, _ = shop
    page = ada.private_state.pop("dialogue")
    table.reload(SHOP.replace("{coin: {}}", "{coin: {}, cake: {}}"))
    assert ada.private_state["dialogue"] == page
    table.reload(SHOP.replace("Rich only", "The rich"))
    assert ada.private_state["dialogue"] is None


def test_a_brain_opens_a_dialogue_and_goes_on_with_its_tasks():
    brain = """
    rules:
      - {event: interact, do: "talk(source, hint)"}
      - {when: idle, do: wait(99)}
    """
    more = 'dialogues: {hint: {one: {say: "I am {name}.", choices: [{say: Go, do: cue(gone)}]}}}'
    simulation, grey = alone(brain, more)
    hero = simulation.add_player("ada", (30, 10))
    hero.interact(grey)
    simulation.expect("ada.told('I am wolf')", within=5)
    assert hero.distance(grey) == pytest.approx(3.8, abs=0.3)
    hero.choose("go")
    assert simulation.value("grey.cued(gone)") and grey.explain().tasks == ["wait(99)"]


def test_a_mobs_explanation_has_the_choices_made_with_it():
    simulation = simulate(more=SHOP)
    seller, hero = simulation.find("seller", "dummy"), simulation.add_player("ada", (12, 10))
    hero.interact(seller)
    hero.choose("buy")
    assert "move(pelt, to=source)" in str(seller.explain())


async def test_bots_talk_equip_and_trade():
    world = SHOP.replace("{coin: {}}", "{coin: {}, cap: {slot: head}}\nslots: [head]")
    world = world.replace("{items: {coin: 3}}", "{items: {coin: 3, cap: 1}}")
    world = world.replace("{field: {", "{field: {entry: [12, 10], ")
    async with (
        serving(baked(world)) as server,
        Bot.connect(server.url, "ada") as ada,
        Bot.connect(server.url, "bo") as bo,
    ):
        await ada.interact(next(each for each in ada.entities.values() if each.kind == "dummy"))
        with pytest.raises(Refused, match="no_choice"):
            await ada.choose("nonsense")
        await ada.choose("buy")
        assert (ada.dialogue.text, ada.inventory["pelt"]) == ("Sold out.", 1)
        (cap,) = ada.singles.values()
        await ada.equip(cap)
        assert ada.equipment["head"].id == cap.id
        tick = await ada.trade("bo", cap)
        await bo.trade(ada.id, "coin", 2)
        assert TradeOffered(tick, ada.id, "ada") in bo.events
        await ada.confirm_trade(await ada.until(lambda: ada.trading.theirs and ada.trading, 20))
        assert Traded(await bo.confirm_trade(), ada.id) in bo.events
        assert (cap.id in bo.singles, bo.trading, bo.inventory["coin"]) == (True, None, 1)
