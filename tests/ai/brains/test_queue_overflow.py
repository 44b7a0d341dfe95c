"""Full queues: an event that affects gameplay is kept, or the action that caused it is refused."""

import pytest

from tests.support.sandbox import alone, duel, simulate
from world.core.values import string_id
from world.events.event_queue import MAX_SENT_EVENTS, queue_event
from world.events.event_types import SIGNAL

pytestmark = pytest.mark.slow

SPELL = """
abilities: {zap: {heals: 1, cooldown: 5, cost: {mana: 2}}}
mobs: {wolf: {abilities: [bite, zap], vars: {mana: {default: 100, regen: 0.5}, n: 0}}}
"""


def crowd(count):
    return [{"mob": "dummy", "at": [50, 20], "count": count, "spread": 15}]


def test_a_busy_mob_hears_every_death_of_a_crowd():
    brain = "{vars: {n: 0}, enter: wait(2), rules: [{event: signal(gone), do: wait(0); n += 1}]}"
    more = "{mobs: {dummy: {brain: d}}, brains: {d: {rules: [{event: death, do: signal(gone)}]}}}"
    simulation, grey = alone(brain, more, spawns=crowd(300))
    simulation.zone.do("hurt(999, each(mobs, it.kind == dummy))")
    simulation.expect("grey.n == 300", within=40)
    simulation.run(2)
    assert (grey.vars["n"], grey.explain().events_lost) == (300, 0)


def test_a_signal_is_refused_when_its_listeners_queue_is_full():
    brain = "{vars: {n: 0}, enter: wait(99), rules: [{event: signal(go), do: wait(0); n += 1}]}"
    zone = "zones: {field: {vars: {sent: 0}}}"
    sender = "{event: timer(t), do: 'signal(go, amount=zone.sent); zone.sent += 1'}"
    more = f"""
    {zone}
    mobs: {{dummy: {{brain: d}}}}
    brains: {{d: {{enter: 'start_timer(t, 0.5, repeat=true)', rules: [{sender}]}}}}
    """
    simulation, grey = alone(brain, more, spawns=crowd(200), zone="field")
    simulation.run(5)
    assert simulation.value("zone.sent") == len(grey.explain().events) == 1024
    assert "`no_room`" in simulation.warnings[0] and "world.yaml:" in simulation.warnings[0]


def test_a_storm_of_signals_does_bounded_work_and_names_its_line():
    brain = "rules: [{event: signal(go), when: health > 0, do: signal(go)}]"
    simulation = simulate(brain, spawns=[{"mob": "wolf", "at": [50, 20], "count": 600}])
    simulation.zone.do("signal(go)")
    clock = simulation._runner.zone.tables.clock
    for _ in range(20):
        simulation.step()
        assert clock.relay_work < 2_500_000
    assert "`signal(go)` failed with `no_room`" in simulation.warnings[0]


PHASES = """
states:
  interlude: {rules: [{event: signal(go), do: goto(fight)}]}
  fight:
    rules:
      - {event: health_below(50), do: say("half")}
      - {event: timer(enrage), do: say("enraged")}
"""


def test_a_threshold_waits_for_a_state_that_names_it():
    simulation, grey = alone(PHASES + "enter: start_timer(enrage, 99)", "mobs: {wolf: {regen: 0}}")
    simulation.zone.do("hurt(60, grey)")
    simulation.run(5)
    simulation.zone.signal("go")
    simulation.run(3)
    assert grey.said == ["half"]


def test_a_waiting_threshold_is_undone_by_healing():
    simulation, grey = alone(PHASES + "enter: start_timer(enrage, 99)")
    for action in ("hurt(60, grey)", "heal(60, grey)", "signal(go)"):
        simulation.zone.do(action)
        simulation.run(3)
    assert (grey.state, grey.said) == ("fight", [])


@pytest.mark.parametrize("timer", ["start_timer(enrage, 1)", "start_timer(enrage, 3, repeat=true)"])
def test_a_timer_waits_once_for_a_state_that_names_it(timer):
    simulation, grey = alone(PHASES + f"enter: {timer}")
    simulation.run(9.5)
    simulation.zone.signal("go")
    simulation.run(2)
    assert grey.said == ["enraged"]


def test_a_threshold_event_that_a_rule_has_handled_is_not_repeated():
    simulation, grey = alone(
        """
        states:
          a: {rules: [{event: health_below(50), continue: true, do: say("x"); wait(1); goto(b)}]}
          b: {enter: wait(1); goto(a)}
        """,
        "mobs: {wolf: {regen: 0}}",
    )
    simulation.zone.do("hurt(60, grey)")
    simulation.run(9)
    assert grey.said == ["x"]


def test_an_action_on_cooldown_starts_when_the_cooldown_ends():
    brain = "rules: [{event: signal(go), do: cast(zap); n += amount}, {when: idle, do: wander(3)}]"
    simulation, grey = alone(brain, SPELL)
    for amount in (1, 10, 100):
        simulation.zone.do(f"signal(go, amount={amount})")
    assert simulation.expect("grey.n == 11", within=6) == pytest.approx(5, abs=0.3)
    assert simulation.expect("grey.n == 111", within=6) == pytest.approx(5, abs=0.3)
    simulation.expect("grey.n == 111", throughout=8)


@pytest.mark.parametrize("asks", ["event: spawn", "once: true"])
def test_an_action_waits_until_it_can_be_paid_for(asks):
    simulation, _ = alone(f"{{enter: mana = 0, rules: [{{{asks}, do: cast(zap); n += 1}}]}}", SPELL)
    assert simulation.expect("grey.n == 1", within=6) > 3
    simulation.expect("grey.n == 1", throughout=10)


@pytest.mark.parametrize("end", ["n = 7", "signal(rest)"])
def test_a_waiting_action_ends_with_its_while_or_its_state(end):
    brain = """
    states:
      a:
        enter: mana = 0
        rules:
          - {event: signal(rest), do: goto(b)}
          - {event: signal(go), while: n == 0, do: cast(zap); say("cast")}
      b: {}
    """
    simulation, grey = alone(brain, SPELL)
    simulation.zone.signal("go")
    simulation.run(1)
    simulation.zone.do(end.replace("n =", "grey.n ="))
    simulation.run(9)
    assert grey.said == []


def test_a_rule_waits_for_room_on_the_task_list():
    long = "; ".join(["wait(0.2)"] * 15)
    rule = '{event: signal(go), tasks: back, do: wait(0); wait(0); wait(0); say("done")}'
    simulation, grey = alone(f"{{enter: {long}, rules: [{rule}]}}")
    simulation.zone.signal("go")
    simulation.run(5)
    assert grey.said == ["done"]


def test_a_new_effect_never_evicts_an_active_one():
    effects = {f"e{n}": {"duration": 60 + n} for n in range(40)}
    simulation, _, _ = duel(more=f"effects: {effects}")
    for name in effects:
        simulation.zone.do(f"apply({name}, hero)")
    assert all(simulation.value(f"hero.has_effect({name})") for name in effects)


def test_a_player_hears_of_all_the_loot_of_one_blast():
    more = """
    abilities: {nova: {area: 40, around: self, damage: 999}}
    player:
      abilities: [nova]
      vars: {pelts: 0}
      rules: [{event: got_item(pelt), do: pelts += amount}]
    mobs: {dummy: {loot: {pelt: 1}}}
    """
    simulation, _, hero = duel(more=more, hero_at=(50, 20), spawns=crowd(6000))
    hero.do("cast(nova)")
    simulation.run(1)
    assert hero.vars["pelts"] == hero.held("pelt") == 6000


def test_a_gift_is_refused_while_the_receivers_event_queue_is_full():
    brain = """
    rules:
      - {when: idle, once: true, do: wait(999)}
      - {event: [signal(go), received], do: wait(1)}
    """
    simulation, grey, hero = duel(brain, "mobs: {wolf: {enemies: []}}")
    simulation.run(1)
    for amount in range(MAX_SENT_EVENTS):
        queue_event(
            simulation._runner.zone.tables,
            simulation._runner.zone.values.row(grey._handle),
            SIGNAL,
            string_id("go"),
            0,
            float(amount),
        )
    assert hero.do("give(grey, melon)") == "no_room" and hero.items == {"melon": 2}


BOUNTY = """
mobs: {wolf: {vars: {got: 0}}, dummy: {brain: d, vars: {bounty: 7}}}
brains: {d: {rules: [{event: death, do: signal(gone)}]}}
"""


def test_a_killer_can_ask_about_its_victim():
    rule = "{event: kill, when: source.bounty > 0, do: 'got += source.bounty; say(\"{source}\")'}"
    brain = f"{{enter: 'hurt(999, nearest(allies))', rules: [{rule}]}}"
    simulation, grey = alone(brain, BOUNTY, spawns=[{"mob": "dummy", "at": [12, 10]}])
    simulation.run(1)
    assert (grey.vars["got"], grey.said, simulation.value("count(mobs)")) == (7, ["dummy"], 1)


def test_the_listener_to_a_crowds_last_signals_can_ask_about_each_sender():
    brain = "rules: [{event: signal(gone), do: got += source.bounty}]"
    simulation, grey = alone(brain, BOUNTY, spawns=crowd(50))
    simulation.zone.do("hurt(999, each(mobs, it.kind == dummy))")
    simulation.run(1)
    assert (grey.vars["got"], simulation.warnings) == (350, [])
    assert simulation._runner.zone.tables.counters.mobs == 1


@pytest.mark.parametrize(("waits", "line"), [(16, "`wait(1)`"), (17, "`dawdle(17)`")])
def test_what_a_script_crowds_off_the_task_list_fails_and_is_logged(waits, line):
    script = """
    from teem import action

    @action
    def dawdle(mob, waits: int):
        for _ in range(waits):
            mob.wait(0.1)
    """
    brain = f"""
    vars: {{failed: 0}}
    rules:
      - {{event: task_failed(too_many_tasks), do: failed += 1}}
      - {{once: true, do: dawdle({waits}); wait(1)}}
    """
    simulation, grey = alone(brain, script=script)
    simulation.run(4)
    assert grey.vars["failed"] == 1
    assert f"{line} failed with `too_many_tasks`" in simulation.warnings[0]
