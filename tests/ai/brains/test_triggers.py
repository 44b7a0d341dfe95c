import pytest

from tests.support.sandbox import parsed, simulate

REGIONS = """
box: {rect: [10, 10, 10, 10]}
disc: {circle: [15, 15, 5]}
bay: {polygon: [[10, 10], [20, 10], [20, 20], [16, 20], [16, 12], [14, 12], [14, 20], [10, 20]]}
"""


def staged(setting, **options):
    return simulate(**parsed(setting), **options)


@pytest.mark.parametrize(
    ("at", "inside"),
    [((15, 15), "box disc"), ((11, 11), "box bay"), ((12, 15), "box disc bay"), ((21, 15), "")],
)
def test_regions_have_their_shapes(at, inside):
    hero = simulate(regions=parsed(REGIONS)).add_player("hero", at)
    assert [name for name in parsed(REGIONS) if hero.inside(name)] == inside.split()


def test_a_crowd_entering_and_leaving_in_one_tick_is_counted_exactly():
    simulation = staged(
        """
        regions: {hall: {rect: [10, 10, 10, 10]}}
        vars: {guests: 0}
        triggers:
          in: {event: entered(hall), do: guests += 1}
          out: {event: left(hall), do: guests -= 1}
        """,
        actors={f"p{n}": {"player": True, "at": [1, 1]} for n in range(20)},
    )
    simulation.zone.do("teleport(each(players), 15, 15)")
    assert simulation.value("guests") == 20
    simulation.zone.do("teleport(p0, 1, 1); hurt(999, p1)")
    assert simulation.value("guests") == 18


@pytest.mark.parametrize(
    ("keys", "times"), [("once: true", 1), ("cooldown: 2", 3), ("every: 1", 6)]
)
def test_a_periodic_trigger_fires_once_or_repeatedly(keys, times):
    simulation = staged(f"""
        triggers:
          bell: {{at: [10, 10], when: "any(players, within=3)", do: say("dong"), {keys}}}
    """)
    hero = simulation.add_player("hero", (14, 10))
    simulation.run(2)
    simulation.zone.teleport(hero, 12, 10)
    simulation.run(5.95)
    assert simulation.value('times_said("dong")') == times


def test_kill_counts_and_zone_facts_drive_triggers_which_spawn_signal_and_cue():
    simulation = staged(
        """
        regions: {den: {circle: [50, 20, 3]}}
        spawns: [{mob: dummy, at: [10, 10], count: 3}]
        infer: [{when: kills(dummy) >= 2 and not truce, assert: feud}]
        triggers:
          revenge:
            when: feud
            once: true
            do: spawn(wolf, 2, at=den); cue(drums); wait(1); signal(hunt); forget_kills(dummy)
          tally: {event: died(dummy), do: 'say("{attacker} slew a {source}")'}
          peace:
            event: heard
            when: contains(text, "sorry")
            do: assert(truce); despawn(each(mobs))
        """,
        brain="rules: [{event: signal(hunt), when: zone.any(players), do: say('awoo')}]",
    )
    hero = simulation.add_player("hero", (12, 10))
    hero.do("hurt(999, nearest(mobs))")
    simulation.expect('said("hero slew a dummy") and not cued(drums)', throughout=1)
    hero.do("hurt(999, nearest(mobs))")
    simulation.expect("cued(drums) and count(mobs, within=den) == 2", within=1)
    simulation.expect('times_said("awoo") == 2 and kills(dummy) == 0', within=2)
    hero.say("Sorry!")
    simulation.expect("truce and not any(mobs)", within=0.1)


def test_a_brain_shares_the_zones_variables_and_facts():
    simulation = simulate(
        "rules: [{when: not zone.alarm, do: zone.cries += 1; assert(zone.alarm)}]",
        "zones: {field: {vars: {cries: 0}, spawns: [{mob: wolf, at: anywhere, count: 5}]}}",
    )
    simulation.run(2)
    assert (simulation.zone.vars, simulation.zone.fact("alarm")) == ({"cries": 1}, True)


def test_a_trigger_has_timers_and_hears_of_what_is_picked_up():
    simulation = staged("""
        spawns: [{item: pelt, at: [12, 10]}]
        triggers:
          trap: {event: taken(pelt), do: 'start_timer(fuse, 2); hurt(5, source)'}
          clock: {event: [spawn, timer(tick)], do: 'say("tick"); start_timer(tick, 1)'}
    """)
    hero = simulation.add_player("hero", (10, 10))
    hero.do("pick_up(nearest(items))")
    simulation.run(3.5)
    assert (hero.health, simulation.value("times_said()")) == (195, 4)
