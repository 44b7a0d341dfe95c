"""Events, targets and groups."""

import math

import pytest

from tests.support.sandbox import alone, duel, simulate

pytestmark = pytest.mark.slow

WALL = {"size": [100, 40], "obstacles": [{"rect": [20, 0, 1, 30]}]}


def telling(*events, text=""):
    rules = [f"""{{event: "{e}", do: 'say("{e} {text}")', tasks: keep}}""" for e in events]
    return f"rules: [{', '.join(rules)}]"


@pytest.mark.parametrize(
    "departure", ["teleport(hero, 22, 10)", "teleport(hero, 10, 30)", "hurt(999, hero)"]
)
def test_an_enemy_is_lost_once_behind_a_wall_out_of_range_or_dead(departure):
    simulation, grey, _ = duel(telling("enemy_lost", text="{source}"), map=WALL, entry=[99, 1])
    simulation.expect("not grey.said()", throughout=1)
    simulation.zone.do(departure)
    simulation.run(3)
    assert grey.said == ["enemy_lost hero"]


def test_a_health_threshold_is_crossed_once_each_way():
    simulation, grey = alone(telling("health_below(50)", "health_below(12.5)", "health_above(80)"))
    for change in ("hurt(50", "hurt(1", "hurt(1", "heal(40", "hurt(80", "heal(1"):
        simulation.zone.do(f"{change}, grey)")
    words = [each.strip() for each in grey.said]
    assert words == [
        "health_below(50)",
        "health_above(80)",
        "health_below(50)",
        "health_below(12.5)",
    ]


def test_one_hit_that_crosses_two_thresholds_passes_through_both_phases():
    simulation, grey = alone("""
        states:
          one: {rules: [{event: health_below(60), do: wait(1); goto(two)}]}
          two: {enter: say("two"), rules: [{event: health_below(30), do: goto(three)}]}
          three: {enter: say("three")}
    """)
    simulation.zone.hurt(80, grey)
    simulation.run(2)
    assert grey.said == ["two", "three"]


@pytest.mark.parametrize("enter", ["", "wait(1)"])
def test_the_hit_that_starts_a_fight_does_not_skip_a_phase(enter):
    simulation, grey, hero = duel(f"""
        states:
          calm: {{enter: {enter}, rules: [{{event: attacked, do: goto(one)}}]}}
          one: {{rules: [{{event: health_below(60), do: goto(two)}}]}}
          two: {{}}
    """.replace("enter: ,", ""))  # fmt: skip
    hero.hurt(50, grey)
    simulation.expect("grey.state == two", within=2)


@pytest.mark.parametrize(("at", "sees"), [((15, 10), True), ((21.5, 10), False), ((10, 25), False)])
def test_a_mob_learns_of_hits_on_allies_in_sight(at, sees):
    simulation, grey, hero = duel(telling("ally_hurt", text="{attacker} {source}"), map=WALL)
    friend = simulation.add_mob("friend", "dummy", at)
    simulation.zone.teleport(hero, at[0] + 1, at[1])
    hero.cast("sword", friend)
    simulation.step()
    assert grey.said == ["ally_hurt hero dummy"] * sees


def test_spawn_kill_death_and_got_home_raise_their_events():
    brain = telling("spawn", "kill(player)", "kill(dummy)", "got_home", "death")
    simulation, grey, hero = duel(brain)
    grey.hurt(999, hero)
    grey.go_home()
    simulation.step()
    simulation.zone.hurt(999, grey)
    assert [each.strip() for each in grey.said] == ["spawn", "kill(player)", "got_home", "death"]
    assert (grey.alive, grey.health, grey.position) == (False, 0, None)
    simulation.expect('grey.said("death") and not hero.said() and not hero.target.said()')


def test_a_dying_mob_knows_its_killer_and_its_variables_and_can_leave_things_behind():
    simulation, grey, hero = duel(
        """
        vars: {n: 2}
        rules: [{event: death, do: 'say("{source}!"); summon(dummy, n); drop(pelt)'}]
        """,
        "mobs: {wolf: {health: 5, items: {pelt: 1}}}",
    )
    hero.attack(grey)
    simulation.run(1)
    assert grey.said == ["hero!"]
    assert simulation.value("count(mobs) == 2 and any(items, it.has(pelt) and it.x == 10)")


def test_waypoints_are_announced_by_number_and_a_pause_at_one_resumes_forwards():
    simulation = simulate(
        """
        rules:
          - {event: waypoint(2), do: say("rest"); wait(1), tasks: front}
          - {event: waypoint, do: 'say("{amount}")', tasks: keep}
          - {do: patrol()}
        """,
        routes={"round": [[10, 10], [16, 10], [16, 16]]},
    )
    grey = simulation.add_mob("grey", "wolf", (10, 10), route="round")
    simulation.expect(lambda: len(grey.said) == 5, within=9)
    assert grey.said == ["1", "rest", "3", "1", "rest"]


def test_a_failure_gives_its_reason():
    brain = telling("task_failed(no_patrol)", "task_failed", text="{text}") + "\nenter: eat(melon)"
    simulation, grey = alone(brain)
    simulation.run(1)
    grey.do("wait(0); patrol()")
    simulation.run(1)
    assert grey.said == ["task_failed no_item", "task_failed(no_patrol) no_patrol"]


@pytest.mark.parametrize(
    ("speech", "x", "heard"),
    [("say", 21, True), ("say", 23, False), ("shout", 60, True), ("shout", 71, False)],
)
def test_speech_carries_its_own_distance_and_through_walls(speech, x, heard):
    brain = telling("heard", text="{text}")
    simulation, grey, hero = duel(brain, "shout_range: 60", hero_at=(x + 0.5, 10), map=WALL)
    getattr(hero, speech)("hey")
    assert grey.said == ["heard hey"] * heard


def test_a_whisper_reaches_only_its_hearer():
    simulation, grey, hero = duel("{vars: {last: ''}, rules: [{event: heard, do: last = text}]}")
    other = simulation.add_mob("other", "wolf", (11, 10))
    hero.whisper(grey, "psst")
    assert (grey.vars["last"], other.vars["last"]) == ("psst", "")


def test_a_signal_goes_to_one_to_those_near_or_to_all_but_never_back_to_its_sender():
    simulation, grey = alone("{vars: {n: 0}, rules: [{event: signal(go), do: n += amount}]}")
    near, far = (
        simulation.add_mob(name, "wolf", (x, 10)) for name, x in (("near", 14), ("far", 90))
    )
    grey.do("signal(go, far, 1); signal(go, amount=10, within=5); signal(go, amount=100)")
    assert [mob.vars["n"] for mob in (grey, near, far)] == [0, 110, 101]


@pytest.mark.parametrize(
    ("condition", "holds"),
    [
        ('ends_with("Really?  ", "?") and starts_with(" STRASSE 1", "straße")', True),
        ('mentions("hi, tam!", "Tam") and contains("tamper", "TAM")', True),
        ('ends_with("Halte\xa0! 👨\u200d🔬", "🔬")', True),
        ('mentions("tamper", "Tam") or mentions("a+b", ".")', False),
    ],
)
def test_text_terms_give_the_expected_results(condition, holds):
    assert simulate().value(condition) is holds


@pytest.fixture
def crowd():
    """A wolf with three enemies and two allies in sight, and one of each behind a wall."""
    actors = {"grey": {"mob": "wolf", "at": [15, 10]}}
    for name, x in (("a", 13), ("b", 10), ("c", 5), ("hidden", 22)):
        actors[name] = {"player": True, "at": [x, 10]}
    for name, at in (("near", [15, 12]), ("sore", [15, 18]), ("unseen", [23, 10])):
        actors[name] = {"mob": "dummy", "at": at}
    simulation = simulate(map=WALL, actors=actors, regions={"west": {"rect": [0, 0, 11, 40]}})
    simulation.zone.do(
        "hurt(150, b); hurt(120, c); hurt(190, hidden); hurt(50, sore); hurt(90, unseen)"
    )
    simulation.actors["grey"].do("hate(c, 30); hate(a, 10); hate(hidden, 20)")
    return simulation


@pytest.mark.parametrize(
    "condition",
    [
        "grey.target == c and grey.second_threat == hidden and grey.threat(a) == 10",
        "grey.nearest_enemy == a and grey.weakest_enemy == b",
        "grey.nearest_ally == near and grey.weakest_ally == sore",
        "grey.count(enemies) == 3 and grey.count(allies) == 2 and grey.count(others) == 5",
        "grey.count(threats) == 3 and grey.count(players, within=west) == 2",
        "grey.any(enemies, it.distance(grey) < 6 and it.health_pct < 50)",
        "not grey.any(enemies, it.health_pct < 50, within=4)",
        "grey.furthest(enemies, it.health_pct < 50) == c",
        "grey.nearest(mobs, it.x > 20) == nobody",
        "count(players, it.any(players, it.health_pct < 50, within=3.5)) == 1",
        "count(players) == 4 and weakest(others) == hidden",
        "a.sees(grey) and not hidden.sees(grey)",
        "grey.target.inside(west) and grey.target.kind == player and near.kind == dummy",
        "not grey.leader.health < 1 and not grey.leader.health >= 1",
        "not grey.leader.health != 1",
        "(1 if a.alive else 2) + 7 % 4 + max(1, 2) + min(1, 2) + abs(-1) + floor(1.9) == 9",
        "distance(point(18, 14), grey) == 5 and distance(west, point(5.5, 20)) == 0",
    ],
)
def test_target_and_group_expressions_give_the_expected_values(crowd, condition):
    crowd.expect(condition)


def test_a_random_enemy_may_be_any_on_the_threat_table(crowd):
    drawn = set()
    for _ in range(40):
        crowd.step()
        drawn.add(crowd.value("grey.random_threat").name)
    assert drawn == {"a", "c", "hidden"}


def test_ahead_lies_along_the_way_that_one_is_walking():
    simulation, _, hero = duel()
    assert simulation.value("hero.ahead(5)") == (12, 10)
    hero.move_to(42, 10)
    assert math.dist(simulation.value("hero.ahead(5)"), (hero.x + 5, 10)) < 0.01


def test_a_threshold_is_crossed_again_after_the_mobs_own_rule_has_healed_it():
    simulation, grey = alone(
        "{vars: {n: 0}, rules: [{event: health_below(50), do: n += 1; heal(100)}]}"
    )
    for _ in range(3):
        simulation.zone.hurt(60, grey)
    assert grey.vars == {"n": 3}


def test_a_player_killed_by_a_dying_mob_is_counted_even_if_it_revives_at_once():
    brain = """rules: [{event: death, do: "hurt(999, source)"}]"""
    simulation, grey, hero = duel(brain, "player: {respawn: 0}")
    hero.hurt(999, grey)
    simulation.run(1)
    assert simulation.value("kills(player) == 1 and hero.alive")
