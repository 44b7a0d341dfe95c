"""What survives a hot reload of the world."""

import pytest

from server.sim.realm import Realm
from server.sim.saves.snapshots import restore_snapshot, state_hash, take_snapshot
from server.sim.template.zone_template import bake_world, check_world
from tests.support.sandbox import duel, write

pytestmark = pytest.mark.slow


def reload(simulation, folder, brain="", more="", script=None):
    """As the server does, but keeping the simulation's actors."""
    simulation._compiler = check_world(write(folder, brain, more, script))
    simulation._runner.continue_with(
        simulation._bake(simulation._setting, simulation._runner.zone.template)
    )


FIGHTER = """
vars: {n: 0, gone: 1}
enter: start_timer(bell, 60)
rules: [{event: timer(bell), do: say("ding"), tasks: keep}]
states:
  calm: {rules: [{event: attacked, do: n += 5; assert(sore); goto(fight)}]}
  fight:
    rules:
      - {once: true, do: say("once"), tasks: keep}
      - {do: attack(target)}
"""
REORDERED = """
vars: {fresh: 7, n: 0}
enter: start_timer(bell, 60)
rules:
  - {event: signal(x), do: signal(x)}
  - {event: timer(bell), do: say("dong"), tasks: keep}
start: calm
states:
  fight:
    rules:
      - {when: health < 0, do: goto(calm)}
      - {once: true, do: say("once"), tasks: keep}
      - {do: attack(target)}
  calm: {rules: [{event: attacked, do: n += 5; assert(sore); goto(fight)}]}
"""


def test_a_fight_goes_on_by_name_and_new_stats_apply(tmp_path):
    simulation, grey, hero = duel(FIGHTER, "player: {health: 9000}")
    hero.cast("sword", grey)
    simulation.run(40 - simulation.time)
    before = grey.explain()
    more = """
        player: {health: 9000}
        abilities: {aaa: {damage: 1, range: 0}}
        mobs: {wolf: {health: 200, speed: 3, abilities: [bite, aaa]}}
    """
    reload(simulation, tmp_path, REORDERED, more)
    after = grey.explain()
    for field in ("state", "threat", "facts", "timers", "cooldowns"):
        assert getattr(after, field) == getattr(before, field)
    assert (grey.health, grey.speed, grey.vars) == (180, 3, {"fresh": 7, "n": 5})
    assert simulation.expect('grey.said("dong")', within=30) == 20
    simulation.run(70)
    assert grey.said == ["once", "dong"]
    assert hero.health < 9000 - 8 * 120


def test_a_reload_of_the_same_content_changes_nothing_that_follows(tmp_path):
    brain = """
        rules:
          - {event: attacked, do: attack(source)}
          - {when: idle, do: 'wander(9); wait(random(0, 1))'}
    """
    trails = []
    for reloads in (False, True):
        simulation, grey, hero = duel(brain)
        trails.append([])
        for second in range(8):
            simulation.run(1)
            if second == 5:
                hero.attack(grey)
            if reloads:
                reload(simulation, tmp_path, brain)
            trails[-1].append((grey.position, grey.health, hero.health))
    assert trails[0] == trails[1]


@pytest.mark.parametrize(
    ("edited", "state", "said"),
    [
        ("states: {new: {enter: say('new')}}", "new", ["new"]),
        ("states: {a: {enter: goto(b)}, b: {enter: wait(1); say('edited')}}", "b", ["edited"]),
        (
            "states: {a: {enter: goto(b)}, b: {states: {inner: {enter: say('inner')}}}}",
            "inner",
            ["inner"],
        ),
    ],
    ids=["its state has gone", "its entry has changed", "its state has gained children"],
)
def test_no_edit_strands_a_mob(tmp_path, edited, state, said):
    simulation, grey, _ = duel("states: {a: {enter: goto(b)}, b: {enter: wait(9); say('old')}}")
    simulation.run(1)
    reload(simulation, tmp_path, edited)
    simulation.run(10)
    assert (grey.state, grey.said) == (state, said)


def test_a_script_is_reloaded_and_its_variables_stay(tmp_path):
    script = "from teem import action\n@action\ndef count(mob):\n    mob.vars['n'] += STEP\n"
    brain = "{vars: {n: 0}, rules: [{event: signal(go), do: count()}]}"
    simulation, grey, _ = duel(brain, script=script.replace("STEP", "1"))
    simulation.zone.signal("go")
    reload(simulation, tmp_path, brain, script=script.replace("STEP", "10"))
    simulation.zone.signal("go")
    assert grey.vars == {"n": 11}


def test_a_new_wall_moves_any_body_that_stood_there_and_reroutes_a_walk(tmp_path):
    simulation, grey, hero = duel(hero_at=(1, 1))
    simulation.zone.teleport(hero, 12, 10)
    grey.move_to(40, 10)
    reload(
        simulation, tmp_path, more="zones: {field: {map: {obstacles: [{rect: [11.5, 5, 10, 10]}]}}}"
    )
    assert hero.position == pytest.approx((11.1, 10), abs=0.01)
    simulation.expect("not (11.5 < grey.x < 21.5 and 5 < grey.y < 15)", throughout=7)
    assert grey.position == (40, 10)


def realm_of(folder, more):
    return bake_world(check_world(write(folder, more=more)))


def test_spawns_come_and_go_and_what_is_lost_is_reported(tmp_path):
    def world(spawns, items=""):
        return realm_of(tmp_path, f"{items}\nzones: {{field: {{spawns: [{spawns}]}}}}")

    kept, gone = "{mob: wolf, at: [5, 5], count: 2}", "{mob: dummy, at: [9, 9], count: 3}"
    realm = Realm(world(f"{gone}, {kept}", "items: {gem: {}}\nmobs: {wolf: {items: {gem: 4}}}"), 1)
    wolves = realm.zones[0].tables.entities["id"][3:5].tolist()
    losses = realm.reload(world(kept.replace("2", "900")))
    zone = realm.zones[0]
    assert losses == [
        "3 of 'dummy' vanished, with their kind or their spawn",
        "8 of 'gem' went, since the world no longer has it",
    ]
    assert (realm.total("mobs"), zone.tables.entities["id"][3:5].tolist()) == (900, wolves)
    copy = restore_snapshot(zone.template, take_snapshot(zone))
    zone.step()
    copy.step()
    assert state_hash(copy) == state_hash(zone)


def test_what_needs_a_restart_is_refused_and_changes_nothing(tmp_path):
    realm = Realm(realm_of(tmp_path, ""), 1)
    before = realm.state_hash()
    with pytest.raises(ValueError, match="needs a restart"):
        realm.reload(realm_of(tmp_path, "tick_rate: 10"))
    assert realm.state_hash() == before


def test_old_talk_is_forgotten_but_not_what_a_mob_remembers():
    brain = "{vars: {first: ''}, rules: [{event: heard, once: true, do: first = text}]}"
    simulation, grey, hero = duel(brain)
    hero.say("remember me")
    for batch in range(80):
        mob = hero._mob()
        for number in range(64):
            mob.say(f"chatter {batch} {number}")
        simulation.step()
    assert len(simulation._runner.zone.values.runtime_texts) < 2000
    assert (grey.vars["first"], hero.name) == ("remember me", "hero")


def test_a_parent_whose_running_entry_is_edited_is_entered_again(tmp_path):
    brain = "states: {outer: {enter: wait(5); goto(done), states: {inner: {}}}, done: {}}"
    simulation, _, _ = duel(brain)
    simulation.run(1)
    reload(simulation, tmp_path, brain.replace("5", "6"))
    assert simulation.expect("grey.state == done", within=9) == pytest.approx(6, abs=0.06)


def test_a_reload_does_not_stop_a_leash_and_a_new_entry_sees_who_is_there(tmp_path):
    brain = """
        vars: {n: 0}
        states:
          calm: {enter: wait(1), rules: [{event: attacked, do: goto(fight)}]}
          fight: {rules: [{do: attack(target)}]}
    """
    simulation, grey, hero = duel(brain, "mobs: {wolf: {leash: 20}}")
    hero.do("hurt(5, grey); move_to(90, 10)")
    simulation.expect("grey.x > 25 and grey.state == calm", within=9)
    reload(simulation, tmp_path, brain.replace("wait(1)", "wait(2)"), "mobs: {wolf: {leash: 20}}")
    simulation.expect("grey.x == 10 and grey.health == 100", within=5)
    hero.do("stop(); teleport(self, 12, 10)")
    reload(simulation, tmp_path, "{vars: {n: 0}, states: {new: {enter: n = count(players)}}}")
    assert grey.vars == {"n": 1}
