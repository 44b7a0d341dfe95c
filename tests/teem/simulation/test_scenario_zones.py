"""Scenarios and simulations in which players cross portals."""

import pytest

from server.sim.saves.snapshots import state_hash
from server.sim.template.zone_template import bake_zone, check_world
from teem import ExpectationError, Simulation, WorldError
from teem.simulation.recording import KEYFRAME_TICKS, record_scenario
from tests.support.docs import examples
from tests.support.net.inspector import inspecting_replay
from tests.support.sandbox import simulate, write

pytestmark = pytest.mark.slow

WORLD = """
player:
  speed: 20
  vars: {logins: 0, rumour: ""}
  rules: [{event: joined, do: logins += 1}, {event: heard, do: rumour = text}]
effects: {venom: {duration: 60}}
zones:
  field:
    entry: [5, 5]
    portals: [{at: [10, 5], radius: 0.5, to: cave, arrive: [3, 3]}]
  cave:
    map: {size: [30, 20]}
    entry: [20, 10]
    max_players: 3
    vars: {drips: 0, visits: 0}
    regions: {mouth: {rect: [0, 0, 6, 6]}}
    spawns: [{mob: dummy, at: [25, 15]}]
    portals: [{at: [3, 9], radius: 1, to: field}]
    triggers:
      drip: {every: 1, do: drips += 1}
      greet: {event: entered(mouth), do: 'visits += 1; say("Welcome")'}
scenarios:
  there and back:
    actors:
      hero: {player: true, at: [5, 5], health: 77}
      bat: {mob: wolf, at: [8, 3], zone: cave}
      post: {find: dummy, zone: cave}
    steps:
      - {expect: bat.in_zone(cave) and post.x == 25 and hero.in_zone(field)}
      - {wait: 31}
      - {as: hero, do: 'say("Off"); move_to(10, 5)'}
      - {expect: hero.in_zone(cave), within: 1}
      - {expect: hero.x == 3 and hero.health == 77 and hero.logins == 1 and hero.said("Off")}
      - {as: hero, do: attack(bat)}
      - {expect: bat.health < 100, within: 2}
      - {zone: cave, do: visits += 10}
      - {zone: cave, expect: visits == 11 and said("Welcome")}
      - {as: hero, do: 'move_to(3, 9)'}
      - {expect: hero.in_zone(field) and bat.health < 100, within: 2}
  lost:
    actors: {hero: {player: true, at: [5, 5]}}
    steps:
      - {wait: 31}
      - {as: hero, do: 'move_to(10, 5)'}
      - {expect: hero.x == 15, within: 1}
"""


def players(*names, **setting):
    simulation = simulate(more=WORLD, **setting)
    return simulation, *(simulation.add_player(name, (5, 5)) for name in names)


def cross(simulation, *heroes):
    for hero in heroes:
        origin = hero.zone_name
        hero.move_to(*{"field": (10, 5), "cave": (3, 9)}[origin])
        simulation.expect(lambda h=hero, z=origin: h.zone_name != z, within=2)


def test_a_scenario_follows_its_actors_from_zone_to_zone(tmp_path):
    simulation = Simulation.play(write(tmp_path, more=WORLD), "there and back")
    assert simulation.actors["hero"].zone == simulation.zone
    assert simulation.actors["bat"].zone == simulation.zones["cave"]


def test_a_failure_says_where_each_actor_is(tmp_path):
    with pytest.raises(ExpectationError, match=r"hero.x = 3\n(.|\n)*in cave: hero"):
        Simulation.play(write(tmp_path, more=WORLD), "lost")


def test_the_whole_character_transfers_and_is_never_between_zones():
    simulation, hero = players("hero")
    hero.do("summon(dummy)")
    simulation.zone.do("apply(venom, hero)")
    hero.move_to(10, 5)
    simulation.expect("hero.has_effect(venom) and hero.count(summons) == 1", throughout=1)
    assert (hero.zone_name, hero.position, hero.items) == ("cave", (3, 3), {"melon": 2})
    assert hero.summons[0].zone_name == "cave" and simulation.value("count(mobs)") == 0


def test_a_zone_that_starts_late_is_as_if_it_had_run_all_along():
    hashes = []
    for is_early in (True, False):
        simulation, hero = players("hero")
        assert not is_early or simulation.zones["cave"].vars["drips"] <= 1
        simulation.run(5)
        assert len(simulation._runner.realm.zones) == 1 + is_early
        cross(simulation, hero)
        hashes.append(simulation.state_hash)
    assert hashes[0] == hashes[1] and simulation.value("drips", zone="cave") >= 5


def test_an_expression_or_a_command_may_name_actors_in_two_zones():
    simulation, ann, bob = players("ann", "bob")
    cross(simulation, bob)
    simulation.zone.do("hurt(10, ann); hurt(30, bob)")
    assert simulation.value("ann.health - bob.health") == 20
    assert simulation.value("ann.alive and exists(bob) and ann.kind == bob.kind and ann != bob")
    assert simulation.value("count(players, it.x < ann.x + 1 and it.x > bob.x)") == 1
    assert ann.attack(bob) == "no_target"


def test_a_party_and_its_leader_survive_zone_transfers():
    simulation, ann, bob, cy = players("ann", "bob", "cy")
    for each in (bob, cy):
        ann.invite(each)
        each.accept()
    cross(simulation, cy)
    assert (cy.in_party, cy.party, cy.leader, bob.leader) == (True, [], None, ann)
    cross(simulation, bob, ann)
    assert (cy.leader, bob.leader, len(ann.party)) == (ann, ann, 2)
    ann.leave_game()
    assert cy.leader == bob
    cross(simulation, cy)
    bob.leave()
    simulation.step()
    assert not (bob.in_party or cy.in_party)


def test_a_party_that_transfers_in_one_tick_keeps_its_leader():
    simulation, ann, bob = players("ann", "bob")
    bob.invite(ann)
    ann.accept()
    simulation._runner.command(["ann", "bob"], "move_to(10, 5)")
    simulation.run(1)
    assert (ann.zone_name, ann.leader) == ("cave", bob)


def test_whispers_and_invitations_reach_other_zones():
    simulation, ann, bob = players("ann", "bob")
    cross(simulation, bob)
    assert ann.do('whisper(bob, "psst")') is None
    assert bob.vars["rumour"] == "psst" and ann.said("psst")
    assert [bob.accept(), ann.invite(bob), bob.accept()] == ["not_invited", None, None]
    assert ann.in_party and bob.in_party and ann.invite(bob) == "in_party"


def test_a_full_zone_turns_a_player_back_and_sends_a_login_to_the_first():
    simulation, *others, late = players("ann", "bob", "cy", "late")
    cross(simulation, *others)
    late.move_to(10, 5)
    simulation.expect("late.refused(full) and late.in_zone(field)", within=1)
    others[0].rejoin()
    assert (others[0].zone_name, others[0].position) == ("cave", (3, 3))
    others[0].leave_game()
    late.move_to(5, 5)
    simulation.expect("late.x == 5", within=1)
    cross(simulation, late)
    others[0].rejoin()
    assert (others[0].zone_name, others[0].position) == ("field", (5, 5))


def test_an_actor_can_be_added_to_any_zone_at_any_time():
    simulation, ann = players("ann")
    simulation.run(1)
    bob, grey = (
        simulation.add_player("bob", zone="cave"),
        simulation.add_mob("grey", "wolf", (9, 9), zone="cave"),
    )
    assert (bob.position, grey.zone_name) == ((20, 10), "cave")
    assert simulation.find("post", "dummy", zone="cave").position == (25, 15)
    cross(simulation, ann, bob)
    assert (ann.zone_name, bob.zone_name) == ("cave", "field")


def test_a_map_of_its_own_may_have_a_portal():
    setting = {"map": {"size": [20, 9]}, "portals": [{"at": [10, 5], "to": "cave"}]}
    simulation, hero = players("hero", **setting)
    hero.move_to(10, 5)
    simulation.expect("hero.in_zone(cave) and hero.x == 20", within=1)


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ({"portals": [{"at": [9, 9], "to": "cav"}]}, "unknown zone 'cav'"),
        ({"actors": {"a": {"player": True, "zone": "cav"}}}, "unknown zone 'cav'"),
        ({"actors": {"a": {"player": True, "zone": "cave", "at": [50, 5]}}}, "off the map"),
        ({"actors": {"a": {"find": "wolf", "zone": "cave"}}}, "no spawn of 'wolf'"),
        ({"steps": [{"expect": "true", "zone": "cav"}]}, "unknown zone 'cav'"),
        ({"steps": [{"expect": "in_zone(cav)"}]}, "unknown zone 'cav'"),
        ({"steps": [{"wait": 1, "zone": "cave"}]}, "cannot have `as` or `wait`"),
    ],
)
def test_the_checker_knows_the_zones(setting, message):
    with pytest.raises(WorldError, match=message):
        simulate(more=WORLD, **setting)


@pytest.mark.parametrize("title", ["there and back", "lost"])
def test_every_zone_ends_in_the_same_state_when_the_recording_is_replayed(tmp_path, title):
    compiler = check_world(write(tmp_path, more=WORLD))
    recording = record_scenario(
        bake_zone(compiler, compiler.world.scenarios[title]), title, 0
    )._recording
    for start in (0, KEYFRAME_TICKS):
        recording.seek_keyframe(start)
        assert len(list(recording.play(recording.last_tick))) == recording.last_tick - start
        assert [*map(state_hash, recording.zones)] == [*map(state_hash, recording.realm.zones)]


async def test_the_inspector_opens_in_the_zone_of_the_actor_that_failed(tmp_path):
    compiler = check_world(write(tmp_path, more=WORLD))
    replay = record_scenario(bake_zone(compiler, compiler.world.scenarios["lost"]), "lost", 0)
    async with inspecting_replay(replay) as inspector:
        assert (inspector.about["pickedZone"], inspector.about["picked"]) == ("cave", 1)
        await inspector.look_until(lambda frame: frame["winding"] is None)
        assert (await inspector.look(zone="cave"))["zones"] == ["field", "cave"]
        assert await inspector.ask("find", zone="", who="hero") == {"zone": "cave", "key": 1}


def test_the_example_in_the_docs_passes(tmp_path):
    zones, scenario = (
        examples("docs/topics/zones.md", "yaml")[0],
        examples("docs/how-to/test-a-world.md", "yaml")[1],
    )
    bat = "mobs: {bat: {extends: wolf}}\n"
    zones = zones.replace("  yard:\n", "  yard:\n    map: {size: [60, 40]}\n")
    write(
        tmp_path,
        "rules: [{when: any(enemies), do: attack(nearest(enemies))}]",
        zones + scenario + bat,
    )
    Simulation.play(tmp_path, "the hero wakes the bat")


@pytest.mark.parametrize(
    ("step", "message"),
    [
        ("{do: 'teleport(hero, 50, 30)'}, {expect: hero.in_zone(field)}", None),
        ("{zone: field, do: 'teleport(hero, 50, 30)'}", None),
        ("{zone: cave, do: 'teleport(hero, 50, 30)'}", "off the map of the zone 'cave'"),
        ("{do: 'teleport(hero, 500, 30)'}, {expect: hero.in_zone(field)}", "off the map"),
    ],
)
def test_a_place_in_a_step_is_checked_in_the_zones_where_it_may_be_played(tmp_path, step, message):
    steps = f"steps: [{step}, {{expect: hero.alive}}]"
    write(
        tmp_path, more=WORLD + f"  far: {{zone: cave, actors: {{hero: {{player: true}}}}, {steps}}}"
    )
    if message:
        with pytest.raises(WorldError, match=message):
            check_world(tmp_path)
    else:
        assert not [e for e in check_world(tmp_path).world.findings.warnings if "map" in e.message]
