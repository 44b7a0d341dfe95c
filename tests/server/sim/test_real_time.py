"""The date, resets, real-time cooldowns and the shared day and night."""

import itertools
from datetime import UTC, datetime

import pytest

from server.sim.data.inputs import Join, Leave
from server.sim.zone.instance import ZoneInstance
from server.zones.calendar import clock_at
from teem import WorldError
from tests.support.yaml_worlds import baked_yaml, simulate
from world.content.specs.calendar import CalendarSpec

WORLD = """
calendar: {timezone: Europe/Paris, reset_hour: 4, reset_day: wednesday, day_length: 240}
abilities:
  hearth: {heals: 1, cooldown: 3600, real_time: true}
  sprint: {heals: 1, cooldown: 3600}
player:
  abilities: [hearth, sprint]
  vars:
    dailies: {default: 0, resets: daily}
    raids: {default: 0, resets: weekly}
    days: 0
    weeks: 0
    bonuses: 0
  rules:
    - {event: new_day, do: days += 1}
    - {event: new_week, do: weeks += 1}
    - {event: joined, cooldown: until_daily_reset, real_time: true, do: bonuses += 1}
commands:
  pray: {cooldown: 600, real_time: true, do: dailies += 1; raids += 1}
  rest: {cooldown: 600, do: dailies += 0}
zones:
  town:
    map: {size: [20, 20]}
    vars: {dawns: 0, sold: {default: 0, resets: daily}}
    triggers: {dawn: {event: new_day, do: dawns += 1}}
  lake: {map: {size: [20, 20]}}
"""


def test_the_date_is_read_in_the_worlds_time_zone():
    sim = simulate(WORLD, starts_at="2031-07-04 18:30")
    words = "real_year real_month real_day real_weekday real_hour until_daily_reset"
    assert [sim.value(each) for each in words.split()] == [2031, 7, 4, 5, 18.5, 9.5 * 3600]
    assert sim.value("now") == datetime(2031, 7, 4, 16, 30, tzinfo=UTC).timestamp()
    assert sim.value("until_weekly_reset") == (4 * 24 + 9.5) * 3600


@pytest.mark.parametrize("reset_hour", [0, 2, 3, 23])
def test_each_day_has_one_reset_even_when_the_clocks_change(reset_hour):
    calendar = CalendarSpec(timezone="Europe/Paris", reset_hour=reset_hour)
    start = datetime(2030, 1, 1, tzinfo=UTC).timestamp()
    clocks = [clock_at(calendar, start + n * 1800) for n in range(365 * 48 + 1)]
    for before, after in itertools.pairwise(clocks):
        assert after.day - before.day == (after.seconds >= before.day_ends_at)
        assert after.week - before.week == (after.seconds >= before.week_ends_at)
    assert clocks[-1].day - clocks[0].day == 365


def test_all_zones_share_one_day_and_night():
    sim = simulate(WORLD)
    sim.run(15)
    assert sim.value("time_of_day") == sim.value("time_of_day", zone="lake") == pytest.approx(1.5)


def test_a_reset_reaches_players_and_zones_once():
    sim = simulate(WORLD, starts_at="2030-01-08 03:59:58")
    ann = sim.add_player("ann")
    ann.do("pray()"), sim.zone.do("sold = 3")
    sim.run(5)
    assert [ann.vars[each] for each in ("dailies", "raids", "days", "weeks")] == [0, 1, 1, 0]
    assert (sim.zone.vars["dawns"], sim.zone.vars["sold"]) == (1, 0)
    sim.skip("2030-01-09 04:00")
    assert [ann.vars[each] for each in ("raids", "days", "weeks")] == [0, 2, 1]


def test_a_player_who_was_away_for_a_month_gets_one_reset_of_each_kind():
    sim = simulate(WORLD)
    ann = sim.add_player("ann")
    ann.do("pray()"), ann.rejoin()
    assert [ann.vars[each] for each in ("dailies", "days", "bonuses")] == [1, 0, 1]
    ann.leave_game(), sim.skip(30 * 86_400), ann.rejoin()
    names = "dailies", "raids", "days", "weeks", "bonuses"
    assert [ann.vars[each] for each in names] == [0, 0, 1, 1, 2]


@pytest.mark.parametrize("is_away", [False, True])
def test_only_a_real_time_cooldown_runs_while_no_ticks_do(is_away):
    sim = simulate(WORLD)
    ann = sim.add_player("ann")
    for each in ("pray()", "rest()", "cast(hearth, ann)", "cast(sprint, ann)"):
        assert ann.do(each) is None
        sim.run(0.2)

    def after(seconds):
        is_away and ann.leave_game()
        sim.skip(seconds)
        is_away and ann.rejoin()
        return ann.do("pray()"), ann.do("rest()"), ann.ready("hearth"), ann.ready("sprint")

    assert after(590) == ("cooldown", "cooldown", False, False)
    assert after(10) == (None, "cooldown", False, False)
    assert after(3000) == (None, "cooldown", True, False)


def test_a_world_with_no_use_for_the_time_is_not_told_it():
    assert baked_yaml(WORLD)[0].real_time.is_used
    assert not baked_yaml("zones: {town: {map: {size: [9, 9]}}}")[0].real_time.is_used


def test_a_misspelt_time_zone_is_a_load_error():
    with pytest.raises(WorldError, match="did you mean 'Europe/Paris'"):
        simulate(WORLD.replace("Paris", "Pariss"))


def test_a_clock_that_goes_back_over_a_reset_does_not_repeat_it():
    sim = simulate(WORLD, starts_at="2030-01-09 03:59:50")
    ann = sim.add_player("ann")
    sim.skip(12), ann.do("pray()"), sim.skip(-5), sim.skip(5), sim.step()
    assert [ann.vars[each] for each in ("dailies", "raids", "days", "weeks")] == [1, 1, 1, 1]
    sim.skip(86400), sim.step()
    assert (ann.vars["dailies"], ann.vars["days"]) == (0, 2)


def test_a_character_from_a_clock_that_is_ahead_gets_no_second_reset():
    calendar, now = baked_yaml(WORLD)[0].spec.calendar, 1_900_000_000.0
    early = clock_at(calendar, clock_at(calendar, now).day_ends_at - 2)
    late = clock_at(calendar, early.seconds + 4)
    ahead, behind = (ZoneInstance(baked_yaml(WORLD)[0], n, 1) for n in (1, 2))
    ahead.step([late, Join(3, "ann")])
    saved = ahead.step([Leave(3, True)]).departed[3]
    saved.variables["dailies"] = 1
    behind.step([early, Join(3, "ann", saved=saved)])
    behind.step([late])
    after = behind.step([Leave(3, True)]).departed[3].variables
    assert (after["dailies"], after["days"]) == (1, 0)
