"""Minimax search in combat."""

import pytest

from ai.minimax.alpha_beta import begin_search, continue_search
from ai.minimax.fight_setup import begin_fight_model, end_fight_model
from harness.duels import count_wins
from tests.support.ai.decisions import decisions, faults, tables
from tests.support.sandbox import duel, simulate
from world.state.zone import EMPTIED, TABLES

pytestmark = pytest.mark.slow


def fighter(search, victim="nearest_enemy"):
    return f"""
        searches: {{look: {search}}}
        rules: [{{when: exists({victim}), do: "outwit(look, {victim})"}}]
    """


def first_choice(search, more, prepare="", hero_at=(11.5, 10)):
    simulation, wolf, _ = duel(fighter(search), more, hero_at=hero_at)
    if prepare:
        simulation.zone.do(prepare)
    simulation.expect(lambda: decisions(wolf, "chose"), within=1)
    return decisions(wolf, "chose")[0]


def test_one_step_scores_each_ability_by_the_worlds_own_numbers():
    more = """
        abilities:
          burn: {damage: 30, type: fire, cooldown: 5}
          stab: {damage: 2 * rage, cost: {rage: rage}, cooldown: 5}
          lick: {on: self, heals: 11, cooldown: 5}
        player: {armour: {fire: 0.5}}
        mobs: {wolf: {abilities: [bite, burn, stab, lick], vars: {rage: 9}, speed: 0}}
    """
    choice = first_choice(
        "{depth: 1, guesses: 1, score: health - it.health}", more, "hurt(50, grey)"
    )
    gains = {move: float(worth) + 150 for move, worth in choice.values.items()}
    assert gains == {
        **{"bite(hero)": 8, "attack(hero)": 8 + 15 + 18, "burn(hero)": 8 + 15},
        **{"stab(hero)": 8 + 18, "lick": 8 + 11, "hold": 0},
    }
    assert choice.text.startswith("chose attack(hero) by look (depth 1")


def test_the_search_predicts_what_then_happens():
    more = """
        abilities:
          bite: {cooldown: 0.7}
          sword: {cooldown: 1.3, range: 3}
          venom: {damage: 1, effect: poisoned, cast_time: 0.5, cooldown: 20}
        effects: {poisoned: {duration: 3, damage: 6, every: 0.5, power: 0.5}}
        mobs: {wolf: {abilities: [bite, venom], speed: 0}}
    """
    simulation, wolf, hero = duel(
        fighter("{depth: 2, deeper: 0, round: 5, score: health - it.health}"), more, None, (11, 10)
    )
    hero.attack(wolf)
    simulation.expect(lambda: decisions(wolf, "chose"), within=1)
    predicted = wolf.best_score
    simulation.step(99)
    assert wolf.health - hero.health == predicted and hero.health < 120


def test_a_mob_hoards_no_ability_and_fights_an_enemy_that_hits_harder():
    more = """
        abilities: {nuke: {damage: 100, cooldown: 8}, sword: {damage: 30}}
        player: {health: 5000}
        mobs: {wolf: {abilities: [bite, nuke], health: 5000}}
    """
    simulation, wolf, hero = duel(fighter("{depth: 6, round: 0.5}"), more)
    hero.attack(wolf)
    simulation.run(20)
    assert 5000 - hero.health >= 3 * 100 + 19 * 8


def test_a_random_outcome_is_worth_its_expected_value_and_a_risk_of_death_counts():
    more = """
        abilities: {sword: {damage: 40 if chance(0.3) else 1}, bite: {range: 3}}
        player: {speed: 3}
        mobs: {wolf: {health: HEALTH}}
    """
    stout, frail = (
        first_choice(
            "{depth: 2, deeper: 0, score: -it.health}", more.replace("HEALTH", each), "", (13.7, 10)
        )
        for each in ("100", "30")
    )
    assert stout.text.startswith("chose attack") and frail.text.startswith("chose retreat")
    assert -300_000 < float(frail.values["attack(hero)"].removeprefix("at most ")) < -100_000


def test_with_guesses_the_search_cannot_see_an_enemys_cooldown():
    more = """
        abilities: {smite: {damage: 50, range: 30, cooldown: 60}}
        player: {abilities: [smite]}
        mobs: {wolf: {health: 500, speed: 0}}
    """

    def expected_damage(guesses):
        brain = f"searches: {{look: {{depth: 2, deeper: 0, score: health, guesses: {guesses}}}}}"
        simulation, wolf, hero = duel(brain, more)
        hero.cast("smite", wolf)
        wolf.do("outwit(look, hero)")
        return wolf.health - wolf.best_score

    assert expected_damage(0) == 0 and 24 < expected_damage(16) < 29


def test_several_enemies_move_as_one_side_and_the_mob_kills_the_one_that_it_can():
    actors = {
        "grey": {"mob": "wolf", "at": [10, 10], "speed": 0},
        "big": {"player": True, "at": [11.5, 10]},
        "small": {"player": True, "at": [8.5, 10], "health": 8},
    }
    simulation = simulate("searches: {look: {depth: 4, score: health}}", actors=actors)
    wolf = simulation.actors["grey"]
    wolf.do("hate(big, 100); hate(small, 1); outwit(look)")
    assert wolf.best_score == pytest.approx(
        100 - 10 * 3, abs=0.01
    )  # both strike at once, and then one
    assert wolf.target.name == "big" and not simulation.actors["small"].alive


def test_a_search_leaves_no_trace_in_the_zone():
    more = """
        abilities:
          hex: {damage: "random(1, 9)", effect: slowed, cost: {mana: 2, pelt: 1}, range: 9, area: 3}
        effects: {slowed: {duration: 2, speed: 0.5, adds: {might: -1, max_health: -5}}}
        player: {abilities: [sword, hex], vars: {mana: 9}, items: {pelt: 2}, stats: {might: 3}}
        mobs:
          wolf: {abilities: [bite, hex], vars: {mana: {default: 9, regen: 1}}, items: {pelt: 3}}
    """
    simulation, _, _ = duel("searches: {look: {depth: 6, score: 'random(0, 1)'}}", more)
    zone, rows = (
        tables(simulation),
        [*map(simulation._runner.zone.values.row, simulation._runner.handles.values())],
    )
    own = {
        name: each for name, each in zone.own_bytes().items() if TABLES[name].reload is not EMPTIED
    }
    before = {name: bytes(each) for name, each in own.items()}
    search = zone.minimax_searches[0]
    search.max_depth, search.max_positions = 6, 10_000
    begin_fight_model(zone, *rows, 0)
    begin_search(zone, 0)
    assert continue_search(zone, rows[0], 0, 10_000) > 300
    end_fight_model(zone)
    assert [name for name, each in own.items() if bytes(each) != before[name]] == []


def test_a_crowd_shares_the_budget_and_none_is_starved():
    more = """
        thought_budget: 600
        player: {health: 1000000, speed: 0}
        mobs: {wolf: {sight: 100}}
        zones: {field: {spawns: [{mob: wolf, at: [12, 12], spread: 5, count: 40}]}}
    """
    simulation, _, _ = duel(fighter("{depth: 12, budget: 200, round: 0.25}"), more)
    zone, spent = tables(simulation), 0
    for _ in range(100):
        simulation.step()
        assert zone.counters.thought_work - spent <= 610
        spent = int(zone.counters.thought_work)
    ticks = zone.minimax_results["tick"][0][zone.minimax_results["name"][0] != 0]
    assert len(ticks) == 41 and ticks.min() > 100 - 30 and zone.counters.thoughts_put_off > 100


def test_searching_wins_clearly_more_duels_than_the_greedy_rules():
    wins = {kind: count_wins(kind, range(20)) for kind in ("duellist", "hothead", "brawler")}
    assert wins["duellist"] >= 18 and wins["hothead"] < 5 < wins["brawler"] <= 14


@pytest.mark.parametrize(
    ("brain", "message"),
    [
        ("rules: [do: outwit(deep)]", "search 'deep'"),
        ("searches: {a: {score: it}}", "should be a number"),
        ("searches: {a: {depth: 33}}", "32"),
    ],
)
def test_mistakes_are_reported(brain, message):
    assert message in faults(brain)
