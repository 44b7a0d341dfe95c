"""Each of the checker's checks fails when the state is spoilt."""

import pytest

from tests.arena import Actor, Arena
from tests.invariants import Client, Violation
from tests.melee import RATE, Game
from world.catalog import NEVER
from world.journal import What
from world.lists import PLAYERS


def actors(game, name):
    now, arena = game.checker.now, Arena.__new__(Arena)
    arena.tables = game.host.zone.tables
    return [Actor(arena, row) for row in now.living.values() if now.entries[row].name == name]


def evade_for_ever(game, tables):
    for dummy in actors(game, "dummy"):
        dummy.entity.evading = True


def strand_a_mob(game, tables):
    row = actors(game, "dummy")[0].row
    tables.agendas[row].task_count, tables.act_at[row] = 1, NEVER


def stand_in_a_wall(game, tables):
    actors(game, "dummy")[0].put(14.25, 10)


def leap_a_wall(game, tables):
    actors(game, "dummy")[0].put(16, 10)


def see_through_a_wall(game, tables):
    row, wolf = actors(game, "dummy")[0].row, actors(game, "shaman")[0]
    tables.minds[row].threat_count = 1
    tables.threats[0, row].handle, tables.threats[0, row].seen = wolf.entity.handle, True


def strike_through_a_wall(game, tables):
    dummy, wolf = actors(game, "dummy")[0], actors(game, "shaman")[0]
    bite = game.host.zone.values.number_for("bite")
    tables.journal.happenings[0] = What.HIT, dummy.row, dummy.id, wolf.id, bite, 1.0, 0, 0, 0
    tables.journal.tally.count = 1


def fill_a_berth_twice(game, tables):
    tables.berths[actors(game, "dummy")[0].entity.berth].due_at = 0


def free_a_taken_row(game, tables):
    tables.free_rows[tables.clock.free_count] = actors(game, "dummy")[0].row
    tables.clock.free_count += 1


def unlist_a_player(game, tables):
    tables.list_lengths[PLAYERS] -= 1


def lead_a_party_from_outside(game, tables):
    tables.ties[actors(game, "dummy")[0].row].leader = actors(game, "player")[0].row


def orphan_a_summon(game, tables):
    tables.ties[actors(game, "dummy")[0].row].summoner = 1


def misinform_a_client_of_health(game, tables):
    game.clients[0].replica.entities[game.clients[0].id].health += 1


def spoil_a_clients_checksum(game, tables):
    game.clients[0].replica.checksum = lambda: -1


def hide_an_entity_from_a_client(game, tables):
    del game.clients[0].replica.entities[game.clients[0].id]


def misinform_a_client_of_its_items(game, tables):
    game.clients[0].inventory["coin"] += 1


def misinform_a_client_of_its_party(game, tables):
    game.clients[0].party = [1, 3]


def copy_an_item(game, tables):
    tables.stacks[0, actors(game, "wolf")[0].row].count += 1


def make_an_item_for_no_cause(game, tables):
    copy_an_item(game, tables)
    tables.ledgers[0].made += 1


def lose_an_item_for_no_cause(game, tables):
    tables.stacks[0, actors(game, "wolf")[0].row].count -= 1
    tables.ledgers[0].gone += 1


def hasten_a_timer(game, tables):
    tables.timers[0, actors(game, "hare")[0].row].period /= 2


def lose_a_timer(game, tables):
    tables.memories[actors(game, "hare")[0].row].timer_count = 0


FAULTS = {
    "fights": [evade_for_ever, strand_a_mob],
    "walls": [stand_in_a_wall, leap_a_wall, see_through_a_wall, strike_through_a_wall],
    "bodies": [
        fill_a_berth_twice,
        free_a_taken_row,
        unlist_a_player,
        lead_a_party_from_outside,
        orphan_a_summon,
    ],
    "views": [
        misinform_a_client_of_health,
        spoil_a_clients_checksum,
        hide_an_entity_from_a_client,
        misinform_a_client_of_its_items,
        misinform_a_client_of_its_party,
    ],
    "items": [copy_an_item, make_an_item_for_no_cause, lose_an_item_for_no_cause],
    "timers": [hasten_a_timer, lose_a_timer],
}


@pytest.mark.parametrize(
    ("invariant", "spoil"), [(name, each) for name in FAULTS for each in FAULTS[name]]
)
def test_the_checker_notices_a_state_spoilt_by_hand(invariant, spoil):
    game = Game(0)
    game.clients.append(Client(game.host, 1, "ada"))
    for _ in range(RATE + 5):
        game.tick()
    spoil(game, game.host.zone.tables)
    with pytest.raises(Violation) as raised:
        for _ in range(35 * RATE):
            game.tick()
    assert raised.value.invariant == invariant
