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


class Band:
    """One process's share of a party."""

    def __init__(self, count):
        self.parties = PartyManager(hosts := [])
        self.table = OfflineZone(WORLD, parties=self.parties)
        hosts.append(self.table.host)
        self.seats = [self.log_in(rank) for rank in range(count)]

    def log_in(self, rank, party=PARTY):
        seat = self.table.seat(f"p{rank}")
        self.parties.add(seat.id, f"p{rank}", party, rank)
        self.run()
        return seat

    def run(self):
        for _ in range(3):
            self.parties.enforce_size_limit()
            self.table.host.tick()

    def in_the_zone(self):
        return [each for each, _ in get_party(self.table.zone, self.seats[0].row)]

    def learn_of_far_members(self, ranks):
        far = [PartyMember(1001 + 2 * rank, f"far{rank}", PARTY, rank) for rank in ranks]
        self.parties.learn({PARTY: far}, [PARTY])
        self.run()


def is_put_out(seat):
    reasons = [each[:2] for each in seat.heard("task_failed")]
    return reasons == [["accept", "party_full"]] and seat.heard("party")[-1:] in ([], [[[]]])


@pytest.mark.parametrize("rank", [1, 99])
def test_one_who_comes_back_to_a_party_that_has_filled_makes_the_newest_leave(rank):
    band = Band(MAX_MEMBERS)
    seats = [*band.seats, band.log_in(rank)]
    newest = seats.pop(-1 if rank == 99 else -2)
    assert sorted(band.in_the_zone()) == [each.id for each in seats]
    assert is_put_out(newest)


def test_members_in_other_processes_count_when_a_zone_lets_one_in():
    band = Band(2)
    guest = band.log_in(0, party=0)
    assert band.seats[0].do("invite", target=guest.id) is None
    band.learn_of_far_members(range(2, MAX_MEMBERS))
    guest.do("accept")
    band.run()
    assert is_put_out(guest) and guest.id not in band.in_the_zone()
    assert max(len(each) for (each,) in band.seats[0].heard("party")) == MAX_MEMBERS


def test_a_mob_gives_up_its_place_before_a_player_does():
    band = Band(2)
    assert band.seats[0].command("recruit") is None
    band.table.run(0.5)
    band.learn_of_far_members(range(2, MAX_MEMBERS - 1))
    assert len(band.in_the_zone()) == 3 and band.parties.is_full(PARTY)
    band.learn_of_far_members(range(2, MAX_MEMBERS))
    assert band.in_the_zone() == [each.id for each in band.seats]
