"""Parties, and items changing hands."""

import pytest

from tests.support.sandbox import duel, simulate

pytestmark = pytest.mark.slow

JOINER = """
rules:
  - {event: invited, do: accept(source)}
  - {while: exists(leader), do: follow(leader)}
"""


def players(*names, **options):
    simulation = simulate(**options)
    return simulation, *(simulation.add_player(name, (10 + n, 10)) for n, name in enumerate(names))


def test_a_party_forms_by_invitation_and_ends_when_one_is_left():
    simulation, ada, bob, cy = players("ada", "bob", "cy")
    assert (bob.accept(), bob.leave(), ada.invite(ada)) == ("not_invited", "no_party", "no_target")
    ada.invite(bob)
    assert (bob.accept(cy), bob.accept(ada), ada.invite(bob)) == ("not_invited", None, "in_party")
    bob.invite(cy)
    cy.accept()
    assert (ada.leader, bob.leader, cy.leader, ada.party) == (None, ada, ada, [bob, cy])
    ada.leave()
    assert (ada.in_party, cy.leader) == (False, bob)
    cy.leave()
    assert not bob.in_party


def test_an_invitation_lapses_and_is_good_only_once():
    simulation, ada, bob = players("ada", "bob")
    ada.invite(bob)
    bob.do("accept(); leave()")
    assert bob.accept() == "not_invited"
    ada.invite(bob)
    simulation.run(60)
    assert bob.accept() == "not_invited"


def test_an_invitation_is_refused_rather_than_push_out_another():
    simulation, ada, *others = players(*"abcdef")
    assert [each.invite(ada) for each in others] == [None] * 4 + ["too_many_invitations"]
    assert others[1].invite(ada) is None
    assert ada.accept(others[0]) is None and others[4].invite(ada) is None
    simulation.run(60)
    assert [each.invite(ada) for each in others[1:]] == [None] * 4


def test_invitations_that_a_mob_has_turned_down_make_way():
    brain = "rules: [{event: invited, when: source.x > 13.5, do: wait(1); accept(source)}]"
    simulation, *hosts = players(*"abcde", brain=brain)
    grey = simulation.add_mob("grey", "wolf", (12, 12))
    assert [each.invite(grey) for each in (*hosts, *hosts[:3])] == [None] * 8
    simulation.expect("grey.leader == e", within=2)


def test_a_party_is_bounded():
    simulation = simulate(JOINER, spawns=[{"mob": "wolf", "at": [10, 10], "count": 45}])
    ada = simulation.add_player("ada", (12, 10))
    ada.do("invite(each(mobs))")
    simulation.step()
    assert len(ada.party) == 39


def test_a_mob_follows_its_leader_cannot_fight_it_and_stays_in_the_party_through_its_death():
    simulation, grey, hero = duel(JOINER)
    hero.invite(grey)
    assert (hero.attack(grey), grey.nearest_enemy) == ("friendly", None)
    hero.move_to(60, 30)
    simulation.expect("hero.x == 60 and distance(grey, hero) < 3", within=13)
    assert grey.distance(grey.home) < 0.5
    hero.hurt(999)
    assert (grey.in_party, grey.leader) == (True, None)
    simulation.expect("hero.alive and hero.x == 99 and distance(grey, hero) < 3", within=15)


def test_a_player_succeeds_a_leader_before_a_mob_that_joined_earlier():
    simulation, grey, hero = duel(JOINER)
    bob = simulation.add_player("bob", (30, 10))
    hero.invite(grey)
    hero.invite(bob)
    bob.accept()
    hero.leave()
    simulation.expect("grey.leader == bob and distance(grey, bob) < 3", within=4)


def test_a_giver_walks_round_a_wall_and_one_with_no_way_keeps_its_gift():
    wall = {
        "size": [100, 40],
        "obstacles": [{"rect": [10.45, 0, 0.1, 14]}, {"rect": [30, 0, 1, 40]}],
    }
    simulation, ada, bob = players("ada", "bob", map=wall)
    assert (ada.give(bob, "melon", 3), ada.give(ada, "melon")) == ("no_item", "no_target")
    ada.give(bob, "melon", 1)
    assert simulation.expect("bob.held(melon) == 3 and ada.held(melon) == 1", within=5) > 1
    simulation.zone.teleport(bob, 40, 10)
    ada.give(bob, "melon")
    simulation.expect("ada.refused(unreachable) and ada.held(melon) == 1", within=9)


def test_a_pile_can_be_picked_up_until_its_time_is_over_and_piles_are_bounded():
    simulation, ada, bob = players(
        "ada", "bob", more="{items: {melon: {lasts: 5}}, player: {items: {melon: 9}}}"
    )
    ada.drop("melon", 2)
    pile = bob.nearest_item("melon")
    assert (pile.held("melon"), ada.attack(pile), ada.pick_up(bob)) == (2, "no_target", "no_target")
    bob.pick_up(pile)
    simulation.expect("bob.held(melon) == 11 and not any(items)", within=1)
    assert [ada.drop("melon") for _ in range(6)] == [None] * 5 + ["no_room"]
    assert simulation.expect("not any(items)", within=6) == pytest.approx(5, abs=0.1)


def test_a_spawned_item_can_be_eaten_as_it_is_picked_up_and_comes_back():
    more = """
        effects: {swift: {duration: 3, speed: 2}}
        items: {pill: {effect: swift, on_pickup: eat}}
    """
    simulation, ada = players(
        "ada", more=more, spawns=[{"item": "pill", "at": [15, 10], "respawn": 2}]
    )
    ada.do("pick_up(nearest_item(pill))")
    simulation.expect("ada.speed == 10 and not ada.has(pill) and not any(items)", within=2)
    assert simulation.expect("any(items)", within=3) == 2


def test_what_is_being_eaten_cannot_also_be_dropped():
    simulation, ada = players("ada", more="items: {melon: {duration: 1}}")
    ada.do("hurt(100); use(melon)")
    ada.drop("melon", 2)
    simulation.run(2)
    assert (ada.health, ada.items, simulation.zone.nearest_item("melon").items) == (
        100,
        {},
        {"melon": 2},
    )


def test_a_fight_ends_when_the_two_join_one_party_and_the_mob_turns_to_other_enemies():
    brain = """
        rules:
          - {event: invited, do: accept(source)}
          - {when: exists(target), do: attack(target)}
    """
    simulation, grey, hero = duel(brain)
    other = simulation.add_player("other", (12, 12))
    hero.hurt(50, grey)
    other.hurt(1, grey)
    hero.invite(grey)
    simulation.run(1)
    simulation.expect(f"hero.health == {hero.health} and grey.target == other", throughout=3)
    assert other.health < 200


def test_the_rest_keep_their_seniority_when_a_later_player_takes_the_lead():
    simulation, grey, hero = duel(JOINER)
    bob, young = simulation.add_player("bob", (30, 10)), simulation.add_mob("young", "wolf", (9, 9))
    for guest in (grey, bob, young):
        hero.invite(guest)
        guest.accept()
    hero.leave()
    assert bob.party == [grey, young]
    bob.leave()
    assert young.leader == grey
