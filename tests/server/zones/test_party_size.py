"""A party has at most 40 members, however they come to it."""

import pytest

from server.sim.queries.private_state import get_party
from server.zones.parties import PartyManager, PartyMember
from tests.support.offline_zone import OfflineZone
from world.gameplay.parties import MAX_MEMBERS

PARTY = 7
WORLD = """
commands: {recruit: {do: "spawn(wolf); wait(0.1); invite(nearest(mobs))"}}
mobs: {wolf: {enemies: []}}
brains: {wolf: {rules: [{event: invited, do: accept(source)}]}}
"""


class PartyFixture:
    """One process's share of a party."""

    def __init__(self, count):
        self.parties = PartyManager(hosts := [])
        self.table = OfflineZone(WORLD, parties=self.parties)
        hosts.append(self.table.host)
        self.clients = [self.log_in(rank) for rank in range(count)]

    def log_in(self, rank, party=PARTY):
        client = self.table.add_client(f"p{rank}")
        self.parties.add(client.id, f"p{rank}", party, rank)
        self.run()
        return client

    def run(self):
        for _ in range(3):
            self.parties.enforce_size_limit()
            self.table.host.tick()

    def in_the_zone(self):
        return [each for each, _ in get_party(self.table.zone, self.clients[0].row)]

    def learn_of_far_members(self, ranks):
        far = [PartyMember(1001 + 2 * rank, f"far{rank}", PARTY, rank) for rank in ranks]
        self.parties.learn({PARTY: far}, [PARTY])
        self.run()


def was_removed(client):
    reasons = [each[:2] for each in client.heard("task_failed")]
    return reasons == [["accept", "party_full"]] and client.heard("party")[-1:] in ([], [[[]]])


@pytest.mark.parametrize("rank", [1, 99])
def test_a_member_who_returns_to_a_full_party_makes_the_newest_leave(rank):
    group = PartyFixture(MAX_MEMBERS)
    clients = [*group.clients, group.log_in(rank)]
    newest = clients.pop(-1 if rank == 99 else -2)
    assert sorted(group.in_the_zone()) == [each.id for each in clients]
    assert was_removed(newest)


def test_members_in_other_processes_count_when_a_zone_lets_one_in():
    group = PartyFixture(2)
    guest = group.log_in(0, party=0)
    assert group.clients[0].do("invite", target=guest.id) is None
    group.learn_of_far_members(range(2, MAX_MEMBERS))
    guest.do("accept")
    group.run()
    assert was_removed(guest) and guest.id not in group.in_the_zone()
    assert max(len(each) for (each,) in group.clients[0].heard("party")) == MAX_MEMBERS


def test_a_mob_gives_up_its_place_before_a_player_does():
    group = PartyFixture(2)
    assert group.clients[0].command("recruit") is None
    group.table.run(0.5)
    group.learn_of_far_members(range(2, MAX_MEMBERS - 1))
    assert len(group.in_the_zone()) == 3 and group.parties.is_full(PARTY)
    group.learn_of_far_members(range(2, MAX_MEMBERS))
    assert group.in_the_zone() == [each.id for each in group.clients]
