import pytest

from teem import ExpectationError, Simulation, WorldError
from tests.support.paths import GLADE
from tests.support.sandbox import duel

pytestmark = pytest.mark.slow


def test_a_played_scenario_can_go_on_with_further_actors():
    title = Simulation.scenarios(GLADE)[2]
    simulation = Simulation.play(GLADE, title, seed=3)
    grey = simulation.actors["grey"]
    assert (title, grey.items) == ("a hurt wolf eats its melon", {})
    simulation.add_player("friend", (12, 12), speed=9).attack(grey)
    simulation.expect(lambda: not grey.alive, within=20)


def test_a_zones_own_mobs_can_be_found():
    simulation = Simulation(GLADE)
    wolves = [simulation.find(name, "wolf", at=(95, 20)) for name in ("a", "b", "c")]
    assert len(set(wolves)) == 3
    assert wolves[0].distance((95, 20)) <= wolves[1].distance((95, 20)) <= 5


def test_throughout_fails_at_the_first_tick_that_breaks_it_and_within_at_its_end():
    simulation, _, hero = duel()
    hero.move_to(50, 10)
    with pytest.raises(ExpectationError, match=r"at 1\.60 s it does not hold\n  hero.x = 20"):
        simulation.expect("hero.x < 19.9", throughout=9)
    with pytest.raises(AssertionError, match=r"within 1 s, but at 2\.60 s"):
        simulation.expect(lambda: hero.x > 49, within=1)


@pytest.mark.parametrize(
    ("misuse", "error", "message"),
    [
        (lambda s: s.add_mob("x", "wulf", (1, 1)), WorldError, "did you mean 'wolf'"),
        (lambda s: s.add_mob("x", "wolf", (1, 1), sped=1), WorldError, "did you mean 'speed'"),
        (lambda s: s.add_player("x", (999, 1)), WorldError, "off the map"),
        (lambda s: s.add_player("hero"), ValueError, "already an actor 'hero'"),
        (lambda s: s.expect("gray.alive"), ValueError, "did you mean 'grey'"),
        (lambda s: s.expect(True), TypeError, "text in the brain language, or a function"),
        (lambda s: setattr(s.actors["hero"], "health", 1), AttributeError, "cannot be set"),
        (lambda s: s.run(float("nan")), ValueError, "a time is from 0"),
        (lambda s: s.actors["hero"].do("atack(grey)"), ValueError, "did you mean 'attack'"),
        (lambda s: s.actors["hero"].helth, AttributeError, "did you mean 'health'"),
    ],
)
def test_a_misuse_is_reported_and_harms_nothing(misuse, error, message):
    simulation, _, _ = duel()
    before = simulation.state_hash
    with pytest.raises(error, match=message):
        misuse(simulation)
    assert simulation.state_hash == before
    assert simulation.add_player("x").alive
