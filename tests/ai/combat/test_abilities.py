"""Armour, casts, areas, heals, taunts, effects, summons and leashes."""

import pytest

from tests.support.sandbox import duel

POWERS = """
player: {abilities: [sword, kick, mend, jeer, bash, sting, net, flame]}
abilities:
  kick: {range: 30, interrupts: true, cooldown: 0}
  mend: {range: 30, heals: 40, cooldown: 0}
  jeer: {range: 30, taunt: 3}
  bash: {range: 30, effect: dazed}
  sting: {range: 30, effect: poison, cooldown: 0}
  net: {range: 30, effect: netted}
  flame: {range: 30, damage: 20, type: fire, cooldown: 0}
  bolt: {range: 10, damage: 50, cast_time: 2, cooldown: 5}
  meteor: {range: 20, damage: 30, area: 3, cast_time: 1, interruptible: false}
  howl: {on: ally, area: 6, around: self, effect: frenzy}
  drain: {range: 5, damage: 10, heals: 7}
effects:
  poison: {duration: 4, damage: 5, speed: 0.5}
  dazed: {duration: 2, stun: true}
  netted: {duration: 5, speed: 0}
  frenzy: {duration: 9, power: 2, armour: 0.5}
mobs:
  wolf: {abilities: [bite, bolt, meteor, howl, drain], armour: {all: 0.25, fire: -1}}
  imp: {extends: wolf, health: 10, brain: imp}
brains:
  imp: {rules: [{event: called, do: "attack(target, using=bite)"}]}
"""
BITER = "rules: [{when: exists(target), do: 'attack(target, using=[bite])'}]"
WALLED = {"size": [100, 40], "obstacles": [{"rect": [20, 0, 0.5, 30]}]}


def test_armour_goes_by_damage_type_and_an_effects_armour_reduces_the_rest():
    simulation, grey, hero = duel(more=POWERS)
    losses = []
    for command in (
        "cast(sword, grey)",
        "cast(flame, grey)",
        "apply(frenzy, grey); cast(flame, grey)",
    ):
        before = grey.health
        hero.do(command)
        losses.append(before - grey.health)
    assert losses == [7.5, 40, 20]


def test_an_attack_uses_only_the_abilities_chosen_and_closes_to_the_range_of_the_first():
    simulation, grey, hero = duel(more=POWERS, hero_at=(30, 10))
    grey.do("attack(hero, using=[drain])")
    simulation.expect("hero.health < 200", within=4)
    assert hero.health == 190
    assert 5 < grey.distance(hero) <= 5.8


def test_a_cast_takes_its_time_and_its_cooldown_runs_from_its_end():
    simulation, grey, hero = duel(more=POWERS)
    grey.cast("bolt", hero)
    assert grey.casting
    assert simulation.expect("hero.health == 150", within=3) == 2
    assert grey.cast("bolt", hero) == "cooldown"
    assert simulation.expect("grey.ready(bolt)", within=6) == 4.95


@pytest.mark.parametrize(("ability", "health"), [("bolt", 200), ("meteor", 170)])
def test_an_interrupt_ends_a_cast_that_allows_it_and_starts_its_cooldown(ability, health):
    brain = """rules: [{event: interrupted, do: 'say("{source}!")', tasks: keep}]"""
    simulation, grey, hero = duel(brain, POWERS)
    grey.cast(ability, hero)
    hero.cast("kick", grey)
    simulation.run(3)
    assert (hero.health, grey.said) == (health, ["hero!"] * (health == 200))
    assert not grey.ready("bolt") or ability == "meteor"


@pytest.mark.parametrize("escape", [(21, 10), (10, 35)], ids=["behind a wall", "out of range"])
def test_a_cast_whose_victim_gets_away_is_lost_without_a_cooldown(escape):
    simulation, grey, hero = duel(more=POWERS, map=WALLED)
    simulation.zone.teleport(grey, 15, 10)
    grey.cast("bolt", hero)
    simulation.zone.teleport(hero, *escape)
    simulation.run(3)
    assert (hero.health, grey.ready("bolt")) == (200, True)
    assert grey.explain().decisions[-1].text == "cast failed: interrupted"


def test_an_area_lands_where_the_target_stood_and_spares_allies_and_those_behind_walls():
    simulation, grey, hero = duel(more=POWERS, hero_at=(19, 10), map=WALLED)
    others = [
        simulation.add_player("beside", (19, 12)),
        simulation.add_player("walled", (21, 10)),
        simulation.add_player("beyond", (19, 14)),
        simulation.add_mob("ally", "dummy", (18, 10), health=200),
    ]
    grey.cast("meteor", hero)
    hero.move_to(19, 1)
    simulation.run(2)
    assert [each.health for each in (hero, *others)] == [200, 170, 200, 200, 200]


def test_a_helpful_area_touches_the_user_and_its_allies_and_power_multiplies_damage():
    simulation, grey, hero = duel(more=POWERS, hero_at=(11, 10))
    ally = simulation.add_mob("ally", "dummy", (14, 10))
    grey.cast("howl")
    assert [each.has_effect("frenzy") for each in (grey, ally, hero)] == [True, True, False]
    grey.hurt(20)
    grey.cast("drain", hero)
    assert (hero.health, grey.health) == (180, 87)


def test_a_heal_adds_threat_only_for_what_it_restores_and_only_on_mobs_fighting_the_healed():
    simulation, grey, hero = duel(more=POWERS)
    healer, idler = (
        simulation.add_player("healer", (20, 10)),
        simulation.add_mob("idler", "wolf", (11, 11)),
    )
    hero.cast("sword", grey)
    simulation.zone.hurt(30, hero)
    healer.cast("mend", hero)
    assert (hero.health, grey.threat(healer), grey.target) == (200, 15, healer)
    assert not idler.in_combat


def test_a_taunt_holds_the_mob_for_its_time_whatever_the_threat():
    simulation, grey, hero = duel(BITER, POWERS)
    tank = simulation.add_player("tank", (12, 12))
    grey.hate(hero, 100)
    tank.cast("jeer", grey)
    assert grey.threat(tank) == 100
    grey.hate(hero, 900)
    simulation.expect("grey.target == tank", throughout=2.8)
    simulation.expect("grey.target == hero", within=0.3)


def test_poison_ticks_on_schedule_even_if_refreshed_and_slows_a_walk_under_way():
    simulation, grey, hero = duel(more=POWERS)
    grey.move_to(90, 10)
    hero.cast("sting", grey)
    start = grey.x
    simulation.run(1.5)
    assert grey.x - start == pytest.approx(4.5, abs=0.16)
    hero.cast("sting", grey)
    simulation.expect("not grey.has_effect(poison)", within=4)
    assert (grey.health, grey.speed, grey.threat(hero)) == (100 - 5 * 3.75, 6, 5 * 3.75)


def test_a_stun_stops_thinking_and_acting_and_a_timed_sequence_resumes_with_the_time_left():
    brain = "{enter: wait(3); say('done'), rules: [{event: heard, do: say('eh'), tasks: keep}]}"
    simulation, grey, hero = duel(brain, POWERS)
    simulation.run(1)
    hero.cast("bash", grey)
    hero.say("hello")
    simulation.expect("not grey.said()", throughout=1.8)
    simulation.expect(lambda: grey.said == ["eh", "done"], within=3)
    assert simulation.time == pytest.approx(5, abs=0.11)


def test_a_netted_mob_does_not_give_up_its_chase():
    simulation, grey, hero = duel(BITER, POWERS, hero_at=(20, 10))
    hero.cast("net", grey)
    simulation.expect("grey.x < 11 and grey.target == hero", throughout=4.8)
    simulation.expect("hero.health < 200", within=3)


BOSS = """
vars: {phase: 1, wipes: {default: 0, keep: true}}
rules: [{event: got_home, do: wipes += 1}, {event: [timer(doom), timer(age)], do: phase += 10}]
states:
  calm: {rules: [{event: attacked, do: goto(fight)}]}
  fight:
    enter: phase = 2; start_timer(doom, 99); start_timer(age, 99, keep=true); summon(imp, 2)
    rules: [{do: "attack(target, using=bite)"}]
"""


@pytest.mark.parametrize(
    ("leash", "ending"),
    [
        ("leash: 15", "move_to(90, 10)"),
        ("leash_time: 4", "move_to(90, 10)"),
        ("leash: 99", "hurt(999)"),
    ],
)
def test_a_leash_resets_the_encounter(leash, ending):
    simulation, grey, hero = duel(
        BOSS, POWERS.replace("armour: {all", f"{leash}, speed: 3, armour: {{all")
    )
    hero.cast("sting", grey)
    simulation.expect(
        "grey.count(summons, it.target == hero and it.summoner == grey) == 2", within=1
    )
    hero.do(ending)
    simulation.expect("grey.wipes == 1", within=15)
    explanation = grey.explain()
    assert (explanation.state, grey.health, grey.position) == ("calm", 100, (10, 10))
    assert (grey.vars["phase"], list(explanation.timers), explanation.effects) == (1, ["age"], {})
    assert simulation.value("count(mobs)") == 1


def test_summons_despawn_with_their_time_or_their_summoner_and_are_bounded():
    simulation, grey, hero = duel(more=POWERS)
    grey.do("summon(imp, seconds=2); summon(imp); spawn(dummy)")
    assert grey.summon("imp", 18) == "no_room"
    assert simulation.expect("count(mobs) == 3", within=3) == pytest.approx(2, abs=0.06)
    simulation.zone.hurt(999, grey)
    simulation.step()
    assert [mob.kind for mob in simulation.zone.mobs] == ["dummy"]
    assert simulation.value("kills(imp) == 0 and kills(wolf) == 1")
