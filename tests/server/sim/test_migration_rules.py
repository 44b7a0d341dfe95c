"""What a migration can read and do, as a designer tests it: with an actor that has `saved`."""

import textwrap
from dataclasses import replace

import pytest

from teem import Simulation
from tests.support.yaml_worlds import simulate
from world.parsing.diagnostics import WorldError

WORLD = """
slots: [hand]
player:
  teachable: [zap]
  stats: {might: 1}
  vars: {silver: {default: 0, was: shillings}, rank: {default: low, one_of: [low, high]}}
  rules: [{event: timer(egg), when: hero, do: silver += 1}]
abilities: {zap: {damage: 1}}
effects: {blessed: {duration: 60, adds: {might: 5, max_health: 20}}}
items: {rug: {}, blade: {slot: hand, was: sword, properties: {edge: 1}}}
commands: {boast: {do: "assert(hero); start_timer(egg, 9)"}}
zones:
  town: {map: {size: [9, 9]}, vars: {tolls: 0}}
  crypt: {map: {size: [9, 9]}, instance: {per: party}}
migrations:
"""


def returning(migrations, **saved):
    text = WORLD + textwrap.indent(textwrap.dedent(migrations), "  ")
    simulation = simulate(text, actors={"ann": {"player": True, "saved": saved}})
    return simulation, simulation.actors["ann"]


def state(simulation):
    zone = simulation._runner.zone
    return zone.characters.take(zone.players[1].row)


def aside(simulation):
    return simulation._runner.realm._set_aside.get(1)


def test_renames_come_first():
    simulation, _ = returning(
        "1: {do: silver *= 2; worn(hand).edge = 4}", vars={"shillings": 21}, wears="sword"
    )
    simulation.expect("ann.silver == 42 and ann.worn(hand).edge == 4")


def test_a_character_gets_only_the_migrations_after_its_own():
    simulation, _ = returning("1: {do: silver += 1}\n2: {do: silver += 10}", migration=1)
    simulation.expect("ann.silver == 10")


def test_a_value_that_no_longer_fits_can_be_read():
    migration = """
    1:
      old_vars: {rank: low, silver: false}
      rules:
        - {when: old.rank == "captain", do: rank = "high"; old.rank = "low"}
        - {when: old.silver, do: silver = 9; old.silver = false}
    """
    simulation, _ = returning(migration, vars={"rank": "captain", "shillings": True})
    simulation.expect('ann.rank == "high" and ann.silver == 9')
    assert not aside(simulation)


def test_removed_things_have_defaults_and_former_names():
    migration = """
    1:
      old_vars: {copper: {default: 0, was: pennies}, luck: 7}
      old_items: {pelt: {was: hide}}
      do: silver = old.copper + old.luck + old.pelt; old.copper = 0; old.pelt -= 4
    """
    simulation, _ = returning(migration, vars={"pennies": 100}, items={"pelt": 2, "hide": 3})
    simulation.expect("ann.silver == 112")
    assert (aside(simulation).variables, aside(simulation).items) == ({}, {"pelt": 1})


def test_one_migration_can_hand_a_removed_thing_to_the_next():
    migrations = """
    1: {old_items: [pelt, fur], do: old.fur += old.pelt * 2; old.pelt = 0}
    2: {old_items: fur, do: "exchange(create(rug, old.fur)); old.fur = 0"}
    """
    simulation, _ = returning(migrations, items={"pelt": 2, "fur": 1})
    simulation.expect("ann.held(rug) == 5")
    assert not aside(simulation)


def test_a_fact_that_nothing_asserts_any_longer_can_be_read():
    simulation, _ = returning("1: {when: knight, do: retract(knight); learn(zap)}", facts="knight")
    assert state(simulation).abilities and "facts" not in state(simulation).mind


EVERYTHING = (
    "silver = 5; might += 1; max_health += 9; learn(zap); apply(blessed); assert(hero); "
    "start_timer(egg, 1); lock_out(crypt, 9); worn(hand).edge = 4; unequip(blade); "
    "exchange(create(rug), create(blade)); send(self, news); old.pelt = 0"
)


@pytest.mark.parametrize(
    ("last", "why"),
    [
        ("refuse(not_allowed)", "`refuse(not_allowed)` failed with `not_allowed`"),
        ("silver = 1 / 0", "failed with `unknown_number`"),
        ("old.pelt = -1", "`old.pelt` is a count, and cannot be -1"),
        ("exchange(create(blade, 200))", "failed with `hands_full`"),
    ],
)
def test_a_failure_undoes_everything_and_holds_back_the_later_migrations(last, why):
    saved = {"wears": "blade", "items": {"pelt": 2}}
    migrations = f"1: {{old_items: pelt, do: '{EVERYTHING}; {last}'}}\n2: {{do: silver += 1}}"
    (failed, ann), (untouched, _) = returning(migrations, **saved), returning("1: {}", **saved)
    assert any(why in each for each in failed.script_errors)
    assert state(failed) == replace(state(untouched), migration=0)
    assert aside(failed) == aside(untouched) and not ann.messages
    failed.expect("ann.might == 1 and ann.max_health == 100")


def test_a_migration_that_succeeds_can_do_all_that():
    simulation, ann = returning(f"1: {{old_items: pelt, do: '{EVERYTHING}'}}", wears="blade")
    simulation.expect("ann.silver == 6 and ann.might == 7 and ann.held(blade) == 2", within=2)
    assert ann.messages and not simulation.script_errors


@pytest.mark.parametrize(
    ("migrations", "message"),
    [
        ("2: {}", "migration 1 is missing"),
        ("0: {}", "at least 1"),
        ("1: {do: wait(1)}", "a migration cannot wait"),
        ("1: {do: drop(rug)}", "a migration cannot drop"),
        ("1: {do: zone.tolls += 1}", "can change only its player"),
        ("1: {do: 'apply(blessed, each(players))'}", "can change only its player"),
        ("1: {do: 'exchange(create(rug, to=zone))'}", "can change only its player"),
        ("1: {do: silver = old.copper}", "unknown old value 'copper'"),
        ("1: {old_items: sword}", "'sword' is not gone; use held(blade)"),
        ("1: {old_vars: {silver: 0}}", "'silver' is not gone"),
        ("1: {old_items: [a, b, c, d, e, f, g, h, i]}", "at most 8"),
    ],
)
def test_a_mistake_is_a_load_error(migrations, message):
    with pytest.raises(WorldError) as raised:
        returning(migrations)
    assert message in str(raised.value) and f"world.yaml:{WORLD.count(chr(10)) + 1}:" in str(
        raised.value
    )


def test_a_scenario_fails_if_a_migration_does(tmp_path):
    scenario = "{actors: {ann: {player: true, saved: {}}}, steps: [{expect: exists(ann)}]}"
    text = f"{WORLD}  1: {{do: exchange(destroy(rug))}}\nscenarios: {{back: {scenario}}}"
    (tmp_path / "world.yaml").write_text(text)
    with pytest.raises(AssertionError, match="migration 1 failed"):
        Simulation.play(tmp_path, "back")
