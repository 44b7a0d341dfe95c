from collections import Counter

import pytest

from tests.support.ai.decisions import decisions, faults, tables
from tests.support.persistence.crashes import crashed, salvaged
from tests.support.sandbox import simulate

pytestmark = pytest.mark.slow

BRAIN = """
    vars: {mark: nobody}
    rules:
      - {when: idle, do: mark = anyone(players), continue: true}
      - when: idle
        learn: {name: arms, opponent: mark, per: it.worn(body)}
        choose:
          - do: cast(cut, mark); say("cut {mark.worn(body)}"); wait(0.1)
          - do: cast(crush, mark); say("crush {mark.worn(body)}"); wait(0.1)
"""
MORE = """
    slots: [body]
    abilities:
      cut: {range: 9, damage: "random(8, 12)", type: cut, cooldown: 0.05}
      crush: {range: 9, damage: "random(8, 12)", type: crush, cooldown: 0.05}
    items:
      mail: {slot: body, armour: {cut: 0.6}}
      padding: {slot: body, armour: {crush: 0.6}}
    effects:
      turned_mail: {duration: 999, armour: {crush: 0.85}}
      turned_padding: {duration: 999, armour: {cut: 0.85}}
    player: {health: 1000000, items: {mail: 1, padding: 1}}
    mobs: {wolf: {abilities: [cut, crush], speed: 0}}
"""
ACTORS = {
    "grey": {"mob": "wolf", "at": [10, 10]},
    "ann": {"player": True, "at": [12, 10]},
    "bob": {"player": True, "at": [8, 10]},
}


def armoured(seed=0):
    simulation = simulate(BRAIN, MORE, seed=seed, actors=ACTORS)
    simulation.actors["ann"].equip("mail")
    simulation.actors["bob"].equip("padding")
    return simulation, simulation.actors["grey"]


def share_of_cuts(simulation, wolf):
    """Train the wolf, then return the share of its attacks that cut mail, and padding."""
    simulation.run(25)
    before = len(wolf.said)
    simulation.run(25)
    said = Counter(wolf.said[before:])
    return [said[f"cut {a}"] / (said[f"cut {a}"] + said[f"crush {a}"]) for a in ("mail", "padding")]


@pytest.mark.parametrize("seed", [0, 1])
def test_it_shifts_to_what_each_armour_is_weak_against_and_again_when_they_swap(seed):
    simulation, wolf = armoured(seed)
    on_mail, on_padding = share_of_cuts(simulation, wolf)
    assert on_mail < 0.2 and on_padding > 0.8
    simulation.zone.do("apply(turned_mail, ann); apply(turned_padding, bob)")
    on_mail, on_padding = share_of_cuts(simulation, wolf)
    assert on_mail > 0.8 and on_padding < 0.2
    assert wolf.explain().thoughts["arms against mail"].startswith("cast(cut, mark)")
    assert sorted(decisions(wolf, "do cast")[-1].values.values())[:2] == ["9%", "91%"]


def test_learned_values_survive_a_crash():
    simulation, _ = armoured()
    simulation.run(10)
    old = simulation._runner.zone
    fields = ["name", "against", "choice", "value", "tries"]
    zones = old, crashed(old), salvaged(old)[0]
    before, after, by_name = (sorted(each.tables.lessons[fields].tolist()) for each in zones)
    assert before == after == by_name and sum(each[-1] > 1 for each in after) >= 4


def test_a_choice_that_kills_the_mob_is_learnt_by_its_kind():
    brain = """
        rules:
          - learn: {name: berries, opponent: self, score: health}
            choose: [do: wait(0.2); hurt(999), do: wait(0.2)]
    """
    more = "zones: {field: {spawns: [{mob: wolf, at: [5, 5], respawn: 0.1}]}}"
    simulation = simulate(brain, more)
    simulation.run(60)
    assert sorted(tables(simulation).lessons["value"])[:2] == [-100, 0]
    assert simulation.value("kills(wolf)") < 0.2 * tables(simulation).lessons["tries"].sum()


def test_mistakes_are_reported():
    assert "needs `choose`" in faults("rules: [{learn: a, do: wait(1)}]")
    choices = "choose: [do: wait(1), do: wait(2)]"
    assert "should be text" in faults(f"rules: [{{learn: {{name: a, per: it.health}}, {choices}}}]")
