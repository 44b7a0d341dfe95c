"""Each of the invariant checker's checks fails when the state is corrupted."""

import pytest

from protocol.commands import read_request
from tests.support.arena import Actor, Arena
from tests.support.invariants.interactions import check_interactions
from tests.support.invariants.replication import Client
from tests.support.invariants.state_copy import Violation
from tests.support.melee import RATE, MeleeGame, melee
from world.core.constants import NEVER
from world.core.values import string_id
from world.entities.role_lists import PLAYERS
from world.events.outbox import OutboundType

pytestmark = pytest.mark.slow


def actors(game, name):
    now, arena = game.checker.now, Arena.__new__(Arena)
    arena.tables = game.host.zone.tables
    return [Actor(arena, row) for row in now.living.values() if now.entries[row].name == name]


def evade_for_ever(game, tables):
    for dummy in actors(game, "dummy"):
        dummy.entity.evading = True


def strand_a_mob(game, tables):
    row = actors(game, "dummy")[0].row
    tables.task_queues[row].task_count, tables.act_at[row] = 1, NEVER


def stand_in_a_wall(game, tables):
    actors(game, "dummy")[0].put(14.25, 10)


def leap_a_wall(game, tables):
    actors(game, "dummy")[0].put(16, 10)


def see_through_a_wall(game, tables):
    row, wolf = actors(game, "dummy")[0].row, actors(game, "shaman")[0]
    tables.brain_states[row].threat_count = 1
    tables.threats[0, row].handle, tables.threats[0, row].seen = wolf.entity.handle, True


def strike_through_a_wall(game, tables):
    dummy, wolf = actors(game, "dummy")[0], actors(game, "shaman")[0]
    bite = game.host.zone.values.number_for("bite")
    tables.outbox.outbound_events[0] = (
        OutboundType.HIT,
        dummy.row,
        dummy.id,
        wolf.id,
        bite,
        1.0,
        *[0] * 5,
    )
    tables.outbox.size.count = 1


def fill_a_spawn_slot_twice(game, tables):
    tables.spawn_slots[actors(game, "dummy")[0].entity.spawn_slot].due_at = 0


def free_a_taken_row(game, tables):
    tables.free_rows[tables.clock.free_count] = actors(game, "dummy")[0].row
    tables.clock.free_count += 1


def unlist_a_player(game, tables):
    tables.list_lengths[PLAYERS] -= 1


def lead_a_party_from_outside(game, tables):
    tables.relations[actors(game, "dummy")[0].row].leader = actors(game, "player")[0].row


def orphan_a_summon(game, tables):
    tables.relations[actors(game, "dummy")[0].row].summoner = 1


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
    tables.item_ledgers[0].made += 1


def lose_an_item_for_no_cause(game, tables):
    tables.stacks[0, actors(game, "wolf")[0].row].count -= 1
    tables.item_ledgers[0].gone += 1


def hasten_a_timer(game, tables):
    tables.timers[0, actors(game, "hare")[0].row].period /= 2


def lose_a_timer(game, tables):
    tables.memories[actors(game, "hare")[0].row].timer_count = 0


def order(game, client, command, **arguments):
    game.sent.append([command])
    game.host.queue_command(client.link, len(game.sent) - 1, read_request(command, arguments))
    assert game.tick().answers[0].refusal is None


def adas(game, item):
    """The index of her newest."""
    now = game.checker.now
    return max(
        n for n, one in now.instances.items() if (one.holder, one.item) == (now.rows[1], item)
    )


def slot_of(game, name):
    return list(game.checker.now.roster[0].variables).index(name), game.checker.now.rows[1]


def put(game, actor, x, y):
    """As if it had been there at the last tick."""
    actor.put(x, y)
    game.checker.now.points[actor.row] = x, y


def open_a_trade(game):
    ada, bo = game.clients[0], Client(game.host, 3, "bo")
    game.clients.append(bo)
    game.tick()
    for player in actors(game, "player"):
        put(game, player, 20, 26)
    order(game, ada, "trade", target=3, item="coin", count=2)
    order(game, bo, "trade", target=1, item="sabre")
    return [game.checker.now.rows[id] for id in (1, 3)]


def open_a_conversation(game):
    pedlar = actors(game, "pedlar")[0]
    for each in (pedlar, actors(game, "player")[0]):
        put(game, each, 20, 26)
    order(game, game.clients[0], "interact", target=pedlar.id)
    assert game.clients[0].dialogue


def steer_in_the_open(game, tables):
    put(game, actors(game, "player")[0], 20, 26)
    order(game, game.clients[0], "steer", dx=1, dy=0)
    return tables.bodies[game.checker.now.rows[1]]


def steer_too_fast(game, tables):
    body = steer_in_the_open(game, tables)
    body.end = body.start + (body.end - body.start) / 1.1


def steer_backwards(game, tables):
    body = steer_in_the_open(game, tables)
    body.from_x, body.to_x, body.start = body.x, body.x - 1, game.host.zone.tick


def steer_askew(game, tables):
    body = steer_in_the_open(game, tables)
    body.to_x, body.to_y = body.to_x - 0.5, body.to_y + 0.3


def steer_into_a_wall(game, tables):
    steer_in_the_open(game, tables).to_y = 31


def give_two_instances_one_id(game, tables):
    tables.item_instances[adas(game, "sabre")].serial = tables.item_instances[
        adas(game, "boots")
    ].serial


def give_an_instance_two_holders(game, tables):
    tables.relations[actors(game, "dummy")[0].row].newest_instance = adas(game, "sabre") + 1


def drop_an_instance_from_its_chain(game, tables):
    relations = tables.relations[game.checker.now.rows[1]]
    relations.newest_instance = tables.item_instances[relations.newest_instance - 1].older


def leave_an_instance_with_no_holder(game, tables):
    instance = tables.item_instances[tables.clock.instances_used]
    instance.serial, instance.name = 9999, string_id("boots")
    tables.clock.instances_used += 1
    tables.clock.instances_held += 1


def wear_an_instance_in_the_wrong_slot(game, tables):
    tables.item_instances[adas(game, "boots")].worn_in = string_id("neck")


def wear_two_in_one_slot(game, tables):
    order(game, game.clients[0], "command", name="forge", arguments={"recipe": "sabre"})
    for _ in range(RATE // 2):
        game.tick()
    tables.item_instances[adas(game, "sabre")].worn_in = string_id("hand")


def use_an_id_again(game, tables):
    game.checker.now.instances_made = tables.item_instances[adas(game, "boots")].serial = 9999


def alter_a_property_for_no_cause(game, tables):
    tables.properties[1, adas(game, "token")] = 1


def lose_a_property_in_a_reload(game, tables):
    alter_a_property_for_no_cause(game, tables)
    game.reload(melee())


def lose_a_variable_in_a_reload(game, tables):
    tables.variables[slot_of(game, "deaths")] = 7
    game.reload(melee())


def miscount_a_stat(game, tables):
    tables.variables[slot_of(game, "strength")] += 1


def leave_a_stat_stale(game, tables):
    tables.item_instances[adas(game, "boots")].worn_in = string_id("feet")


def miscount_power(game, tables):
    tables.fighters[actors(game, "dummy")[0].row].power = 2


def overfill_a_variable(game, tables):
    tables.variables[slot_of(game, "mana")] = 31


def overdraw_a_variable(game, tables):
    tables.variables[slot_of(game, "infamy")] = -1


def offer_what_is_not_held_as_a_stack(game, tables):
    row, _ = open_a_trade(game)
    tables.offers[0, row].name = string_id("token")


def change_an_offer_unannounced(game, tables):
    row, _ = open_a_trade(game)
    tables.offers[0, row].count = 1


def agree_without_swapping(game, tables):
    for row in open_a_trade(game):
        tables.trades[row].confirmed = True


def talk_from_afar(game, tables):
    open_a_conversation(game)
    now = game.checker.now
    now.points[now.rows[1]] = 2, 2
    check_interactions(now, now, game.checker.checked)  # a tick would end the conversation


def misinform_a_client_of_a_variable(game, tables):
    game.clients[0].replica.entities[1].vars["title"] = "Queen"


def misinform_a_client_of_the_zone(game, tables):
    del game.clients[0].replica.zone_vars["crier"]


def tell_a_client_a_secret(game, tables):
    game.clients[0].replica.entities[1].vars["secret"] = "unsaid"


def tell_a_client_anothers_mana(game, tables):
    open_a_trade(game)
    game.clients[0].replica.entities[3].vars["mana"] = 30


def spoil_a_clients_second_checksum(game, tables):
    game.clients[0].replica.variables_checksum = lambda: -1


def misinform_a_client_of_its_instances(game, tables):
    game.clients[0].singles[-1]["slot"] = None


def misinform_a_client_of_its_dialogue(game, tables):
    open_a_conversation(game)
    game.clients[0].dialogue["choices"].pop()


def misinform_a_client_of_its_trade(game, tables):
    open_a_trade(game)
    game.clients[0].trade["theirs"]["singles"][0]["properties"]["edge"] = 99


FAULTS = {
    "fights": [evade_for_ever, strand_a_mob],
    "walls": [
        stand_in_a_wall,
        leap_a_wall,
        see_through_a_wall,
        strike_through_a_wall,
        steer_too_fast,
        steer_backwards,
        steer_askew,
        steer_into_a_wall,
    ],
    "bodies": [
        fill_a_spawn_slot_twice,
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
        misinform_a_client_of_a_variable,
        misinform_a_client_of_the_zone,
        tell_a_client_a_secret,
        tell_a_client_anothers_mana,
        spoil_a_clients_second_checksum,
        misinform_a_client_of_its_instances,
        misinform_a_client_of_its_dialogue,
        misinform_a_client_of_its_trade,
    ],
    "items": [
        copy_an_item,
        make_an_item_for_no_cause,
        lose_an_item_for_no_cause,
        give_two_instances_one_id,
        give_an_instance_two_holders,
        drop_an_instance_from_its_chain,
        leave_an_instance_with_no_holder,
        wear_an_instance_in_the_wrong_slot,
        wear_two_in_one_slot,
        use_an_id_again,
        alter_a_property_for_no_cause,
        lose_a_property_in_a_reload,
    ],
    "variables": [
        miscount_a_stat,
        leave_a_stat_stale,
        miscount_power,
        overfill_a_variable,
        overdraw_a_variable,
        lose_a_variable_in_a_reload,
    ],
    "interactions": [
        offer_what_is_not_held_as_a_stack,
        change_an_offer_unannounced,
        agree_without_swapping,
        talk_from_afar,
    ],
    "timers": [hasten_a_timer, lose_a_timer],
}


@pytest.mark.parametrize(
    ("invariant", "spoil"), [(name, each) for name in FAULTS for each in FAULTS[name]]
)
def test_the_checker_detects_a_corrupted_state(invariant, spoil):
    game = MeleeGame(0)
    game.clients.append(Client(game.host, 1, "ada"))
    for _ in range(RATE + 5):
        game.tick()
    with pytest.raises(Violation) as raised:
        spoil(game, game.host.zone.tables)
        for _ in range(35 * RATE):
            game.tick()
    assert raised.value.invariant == invariant
