import pytest

from server.sim.saves.snapshots import restore_snapshot, state_hash, take_snapshot
from teem import Bot, Message, Refused
from tests.support.offline_zone import OfflineZone, baked
from tests.support.sandbox import duel, simulate
from tests.support.servers import serving

ECHO = """
items: {ring: {single: true}}
player: {items: {ring: 1}}
zones: {field: {spawns: [{mob: dummy, at: [12, 10]}, {mob: wolf, at: [90, 10]}]}}
commands:
  echo:
    args:
      n: {type: whole, min: -2, max: 5, default: 1}
      share: {type: number, default: 0.5}
      sure: {type: truth, default: false}
      words: {type: text, min: 1, max: 5, default: hi}
      side: {one_of: [left, right], default: left}
      whom: {type: entity, default: nobody}
      where: {type: place, default: nobody}
      what: {type: own_item, default: melon}
    do: |
      send(self, echo, n=n, share=share, sure=sure, words=words, side=side,
           whom=whom, where=where, what=what)
  need: {args: {count: whole}, do: "send(self, need, many=count + count(mobs))"}
"""


@pytest.fixture(scope="module")
def ada():
    return OfflineZone(ECHO).join("ada", 10, 10)


def test_arguments_reach_the_rule_and_a_message_reaches_the_one_player(ada):
    bo, ring = ada.table.join("bo", 11, 10), ada.private_state["singles"][0]["id"]
    arguments = {"n": -2.0, "share": 3, "sure": True, "words": "{é}", "side": "right"}
    arguments |= {"whom": ada.mob("dummy").id, "where": [1.5, 2]}
    assert [ada.command("echo"), ada.command("echo", **arguments, what=ring)] == [None, None]
    defaults = {"n": 1, "share": 0.5, "sure": False, "words": "hi", "side": "left"}
    assert ada.heard("message")[-2:] == [
        ["echo", {**defaults, "whom": None, "where": None, "what": "melon"}],
        ["echo", {**arguments, "what": "ring"}],
    ]
    assert bo.heard("message") == []
    ada.command("need", count=2)
    assert ada.heard("message")[-1] == ["need", {"many": 3}]


@pytest.mark.parametrize(
    ("arguments", "reason", "text"),
    [
        ({"n": 6}, "bad_arguments", "n should be a whole number from -2 to 5, not 6"),
        ({"n": 1.5}, "bad_arguments", "whole number"),
        ({"n": True}, "bad_arguments", "whole number"),
        ({"n": "1"}, "bad_arguments", "whole number"),
        ({"share": -1}, "bad_arguments", "from 0 to 1,000,000,000"),
        ({"share": float("nan")}, "bad_arguments", "a number"),
        ({"share": 2**64 - 1}, "bad_arguments", "a number"),
        ({"sure": 1}, "bad_arguments", "true or false"),
        ({"words": ""}, "bad_arguments", "1 to 5 characters"),
        ({"words": b"hi"}, "bad_arguments", "text"),
        ({"side": "up"}, "bad_arguments", "one of left, right"),
        ({"whom": "bo"}, "bad_arguments", "an entity's id"),
        ({"whom": 2**64 - 1}, "bad_arguments", "an entity's id"),
        ({"whom": 0}, "no_target", ""),
        ({"whom": 2 * (2**20 + 1)}, "no_target", ""),  # the wolf, which is out of view
        ({"where": [1]}, "bad_arguments", "[x, y]"),
        ({"where": [1, float("inf")]}, "bad_arguments", "[x, y]"),
        ({"where": {"x": 1}}, "bad_arguments", "[x, y]"),
        ({"what": "cake"}, "bad_arguments", "the name of an item"),
        ({"what": 999}, "no_item", ""),
        ({"what": "pelt"}, "no_item", ""),
        ({"words": "\u200b"}, "bad_arguments", "1 to 5 characters"),
        ({"colour": 1}, "bad_arguments", "'colour' is no argument of this; it has n, share"),
    ],
)
def test_a_bad_argument_is_refused_with_its_cause(ada, arguments, reason, text):
    assert ada.command("echo", **arguments) == reason
    assert text in ada.events[-1][3]


def test_a_missing_argument_and_an_unknown_command_are_refused(ada):
    assert (ada.command("need"), ada.events[-1][3]) == ("bad_arguments", "count is missing")
    assert ada.command("fly") == "unknown_command"


COOK = """
items: {stew: {}}
effects: {dazed: {duration: 1, stun: true}}
player: {respawn: 1, vars: {cooked: {default: 0, seen_by: owner}}}
refusals: {greedy: That is too many.}
commands:
  cook:
    args: {count: whole}
    rules:
      - {when: count > 5, do: refuse(greedy)}
      - when: count > 0
        do: wait(1); exchange(destroy(melon, count), create(stew, count)); cooked += count
  grab: {args: {count: whole}, cooldown: 2, do: "exchange(destroy(melon, count)); wait(1)"}
  half: {do: cooked = -1; eat(pelt); cooked = -2}
  snack: {cooldown: 60, do: eat(pelt)}
  gamble: {when: chance(0), do: cooked = 9}
  perish: {do: hurt(999)}
  faint: {do: apply(dazed)}
  pray: {while_dead: true, do: cooked = 9}
"""


def test_the_first_rule_that_holds_answers_and_a_refusal_has_the_worlds_text():
    ada = OfflineZone(COOK).join("ada", 10, 10)
    assert (ada.command("cook", count=6), ada.events[-1][3]) == ("greedy", "That is too many.")
    assert ada.command("cook", count=0) == "not_allowed"


def test_a_command_that_takes_time_keeps_its_arguments_while_others_come():
    table = OfflineZone(COOK)
    ada = table.join("ada", 10, 10)
    ada.command("cook", count=2)
    assert [ada.command("cook", count=7), ada.command("grab", count=9)] == ["greedy", "no_item"]
    table.run(1)
    assert (ada.inventory, ada.vars["cooked"]) == ({"stew": 2}, 2)


@pytest.mark.parametrize(
    ("name", "arguments", "reason"),
    [("grab", {"count": 3}, "no_item"), ("snack", {}, "no_item"), ("gamble", {}, "not_allowed")],
)
def test_a_refused_command_changes_no_state(name, arguments, reason):
    tables = OfflineZone(COOK), OfflineZone(COOK)
    clients = [table.join("ada", 10, 10) for table in tables]
    for client in clients:
        client.do("move_to", x=50, y=10)
    assert clients[0].command(name, **arguments) == reason
    tables[1].run(0.05)
    assert state_hash(tables[0].zone) == state_hash(tables[1].zone)


def test_a_later_failure_is_reported_under_the_commands_name_and_ends_the_rest():
    table = OfflineZone(COOK)
    ada = table.join("ada", 10, 10)
    assert ada.command("half") is None
    ada.command("cook", count=3)
    table.run(1)
    assert [each[:2] for each in ada.heard("task_failed")] == [
        ["half", "no_item"],
        ["cook", "no_item"],
    ]
    assert (ada.inventory, ada.vars["cooked"]) == ({"melon": 2}, -1)


@pytest.mark.parametrize("mishap", ["dies", "walks off", "steps aside", "drops one"])
def test_a_cook_who_is_cut_short_loses_nothing(mishap):
    table = OfflineZone(COOK)
    ada = table.join("ada", 10, 10)
    ada.command("cook", count=2)
    table.run(0.5)
    {
        "dies": lambda: ada.command("perish"),
        "walks off": lambda: ada.do("steer", dx=1, dy=0),
        "steps aside": lambda: ada.do("move_to", x=11, y=10, tasks="front"),
        "drops one": lambda: ada.do("drop", item="melon"),
    }[mishap]()
    table.run(3)
    assert ada.inventory == {"melon": 1 if mishap == "drops one" else 2}


def test_a_cooldown_starts_only_when_a_command_is_accepted():
    table = OfflineZone(COOK)
    ada = table.join("ada", 10, 10)
    assert [ada.command("grab", count=n) for n in (9, 1, 1)] == ["no_item", None, "cooldown"]
    table.run(2)
    assert ada.command("grab", count=1) is None


@pytest.mark.parametrize(("cause", "reason"), [("perish", "dead"), ("faint", "stunned")])
def test_the_dead_and_the_stunned_can_give_only_commands_that_allow_it(cause, reason):
    ada = OfflineZone(COOK).join("ada", 10, 10)
    ada.command(cause)
    assert (ada.command("cook", count=1), ada.command("pray"), ada.vars["cooked"]) == (
        reason,
        None,
        9,
    )


def test_a_cooldown_and_a_once_outlast_death_and_absence():
    more = """
    player:
      respawn: 1
      rules: [{event: [joined, revived], once: true, do: exchange(create(pelt))}]
    commands: {daily: {cooldown: 10, while_dead: true, do: exchange(create(melon))}}
    """
    simulation, _, hero = duel(more=more)
    assert hero.command("daily") is None
    hero.hurt(999)
    assert hero.command("daily") == "cooldown"
    simulation.run(2)
    hero.rejoin()
    assert hero.command("daily") == "cooldown"
    simulation.run(8)
    assert (hero.command("daily"), hero.items) == (None, {"melon": 4, "pelt": 1})


def test_a_client_cannot_pick_the_price_that_suits_it():
    more = """
    items: {gold: {}, blade: {single: true, properties: {price: 40}}}
    player: {items: {gold: 40, blade: 1}}
    commands:
      buy: {args: {what: item}, do: "exchange(destroy(gold, what.price), create(what))"}
      sell: {args: {what: own_item}, do: "exchange(destroy(what), create(gold, what.price / 2))"}
    """
    _, _, hero = duel(more=more)
    hero.do("newest(blade).price = 2")
    assert hero.command("buy", what=next(iter(hero.singles))) == "bad_arguments"
    assert (hero.command("sell", what="blade"), hero.held("gold")) == (None, 41)


def test_no_message_is_lost_however_many_come_in_a_tick():
    script = """
    from teem import action

    @action
    def flood(player):
        player.send(player, "bulk", words="x" * 30_000)
    """
    ada = OfflineZone("commands: {flood: {}}", script=script).join("ada", 10, 10)
    for _ in range(9):
        ada.send("command", name="flood")
    ada.command("flood")
    assert len(ada.heard("message")) == 10


def test_commands_replay_from_a_snapshot_to_the_same_state():
    table = OfflineZone(COOK)
    ada, inputs = table.join("ada", 10, 10), []
    ada.command("cook", count=2)
    copy, step = restore_snapshot(table.zone.template, take_snapshot(table.zone)), table.zone.step
    table.zone.step = lambda given, *lap: inputs.append(given) or step(given, *lap)
    table.run(1.2)
    ada.send("steer", dx=1, dy=1, tick=table.zone.tick + 5)
    ada.send("command", name="half")
    table.run(1)
    for step_inputs in inputs:
        copy.step(step_inputs)
    assert (state_hash(copy), ada.inventory) == (state_hash(table.zone), {"stew": 2})


def test_a_reload_keeps_a_commands_tasks_unless_it_was_edited():
    table = OfflineZone(COOK)
    ada = table.join("ada", 10, 10)
    ada.command("cook", count=1)
    table.reload(COOK.replace("commands:", "commands:\n  wave: {do: cue(wave)}"))
    table.run(1)
    ada.command("cook", count=1)
    table.reload(COOK.replace("cooked += count", "cooked += 5"))
    table.run(1)
    assert (ada.inventory, ada.vars["cooked"]) == ({"melon": 1, "stew": 1}, 1)


SCRIPT = """
from teem import Item, Mob, action, create, destroy, on

@action
def engrave(player: Mob, ring: Item, motto: str) -> None:
    player.vars["tries"] += 1
    if motto == "rude":
        return player.refuse("rude")
    player.exchange(destroy("melon", len(motto)))
    ring.properties["motto"] = motto
    player.vars["done"] += 1
    rows = [{"id": ring.id, **ring.properties}]
    player.send(player, "engraved", by=player, rows=rows, odd=1 / len(motto))

@on("got_item", mob="player")
def found(player, event):
    player.say(f"{event.amount} {event.item}")

@on("joined")
def arrival(zone, event):
    zone.exchange(create("pelt", 3, event.source))
"""
SCRIPTED = """
items: {ring: {single: true, properties: {motto: ""}}}
player: {items: {ring: 1}, vars: {tries: 0, done: 0}}
refusals: {rude: Mind your words.}
commands: {engrave: {args: {ring: own_item, motto: text}}}
"""


def test_a_script_answers_a_command_and_hears_of_players():
    simulation, _, hero = duel(more=SCRIPTED, script=SCRIPT)
    (ring,) = hero.singles.values()
    assert hero.command("engrave", ring=ring, motto="rude") == "rude"
    assert hero.command("engrave", ring=ring, motto="") == "script_error"
    assert dict(hero.vars) == {"tries": 0, "done": 0}
    hero.command("engrave", ring=ring, motto="long")
    assert (dict(hero.vars), simulation.refusals[-1].reason) == ({"tries": 0, "done": 0}, "no_item")
    hero.do("engrave(newest(ring), 'ok')")
    fields = {"by": hero.id, "rows": [{"id": ring.id, "motto": "ok"}], "odd": 0.5}
    assert (hero.messages, hero.items) == ([("engraved", fields)], {"ring": 1, "pelt": 3})
    assert hero.said == ["3 pelt"]


def test_a_players_explanation_has_the_rule_that_answered():
    hero = simulate(more=COOK).add_player("hero", (5, 5))
    hero.command("cook", count=2)
    (decision,) = hero.explain().decisions
    assert (decision.values, len(decision.passed_over)) == ({"count": "2"}, 1)


@pytest.mark.usefixtures("frozen_rate_limits")
async def test_a_bot_gives_the_worlds_commands_within_their_own_rates():
    world = (
        COOK + '  hail: {help: Say hello., rate: 0.01, burst: 2, do: "send(self, hail, to=name)"}'
    )
    async with serving(baked(world)) as server, Bot.connect(server.url, "ada") as bot:
        assert (bot.commands["hail"]["help"], bot.commands["cook"]["args"]) == (
            "Say hello.",
            {"count": {"type": "whole"}},
        )
        answer = await bot.command("hail")
        assert (bot.events[-1], answer.position) == (
            Message(answer, "hail", {"to": "ada"}),
            (99, 39),
        )
        await bot.command("hail")
        for name, arguments, reason in (
            ("hail", {}, "too_fast"),
            ("cook", {"count": 9}, "greedy"),
            ("cook", {"count": "\n"}, "bad_arguments"),
            ("cook", {"count": {1, 2}}, "bad_arguments"),
            ("cook", {"count": [0] * 17}, "bad_arguments"),
            ("cook", {"count": {1: 2}}, "bad_arguments"),
        ):
            with pytest.raises(Refused) as refused:
                await bot.command(name, **arguments)
            assert refused.value.reason == reason
        await bot.command("cook", count=2)
        await bot.until(lambda: bot.vars["cooked"] == 2 and bot.checksums, 20)
        assert bot.desyncs == 0
