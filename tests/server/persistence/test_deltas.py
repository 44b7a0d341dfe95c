"""A save's size follows what has changed."""

import random

import msgpack
import pytest

from server.persistence.queries.checkpoint_deltas import CheckpointEncoder, decode
from server.sim.characters.capture import CapturedEntity
from server.sim.data.character import Character
from server.sim.data.inputs import Join
from server.sim.realm import new_zone
from server.sim.saves.checkpoints import take_checkpoint
from server.sim.saves.salvage import _restore_pile
from tests.support.melee import MeleeGame
from tests.support.persistence.manual_server import world

pytestmark = pytest.mark.slow


def plain(checkpoint):
    return msgpack.unpackb(msgpack.packb(checkpoint))


def whole(tick, **tables):
    """A checkpoint of some tables of bytes."""
    packed = {k: [["|u1", [len(each)], each], [len(each)], []] for k, each in tables.items()}
    return {"tick": tick, "rows": ["<i8", [0], b""], "tables": packed}


class Saves:
    """Each is read back, and must be the checkpoint that was taken."""

    def __init__(self):
        self.encoder, self.base, self.bases = CheckpointEncoder(), None, 0

    def size_of(self, checkpoint):
        base, self.delta = self.encoder.encode(checkpoint)
        self.base, self.bases = base or self.base, self.bases + bool(base)
        assert plain(decode(self.base, self.delta)) == plain(checkpoint)
        return len(base or b"") + len(self.delta)


def test_piles_and_players_that_do_not_change_cost_next_to_nothing():
    roomy = world(("max_drops: 16", "max_drops: 3000"), ("max_players: 8", "max_players: 100"))
    zone, rng, saves = new_zone(roomy[0], 1), random.Random(0), Saves()
    zone.step([Join(4 * each + 3, f"p{each}") for each in range(100)])
    for number in range(2000):
        has = Character(items={"coin": 1}, at=(rng.uniform(1, 9), rng.uniform(1, 9)))
        pile = CapturedEntity(0, 0, 3600 if number % 200 else 3, has)
        assert not _restore_pile(zone, pile, {"owner": 0, "dropper": 0}).items
    sizes = []
    for _ in range(10):  # in which a few piles go from among the rest
        for _ in range(10):
            zone.step([])
        rows = [each.row for each in zone.players.values()]
        sizes.append(saves.size_of(take_checkpoint(zone, rows)()))
    assert saves.bases == 1 and max(sizes[1:]) < sizes[0] / 30, sizes


def test_every_checkpoint_of_random_play_is_read_back_as_it_was_taken():
    game, saves = MeleeGame(1), Saves()
    for _ in range(40):
        game.play(game.rng.randint(1, 5))
        rows = [each.row for each in game.host.zone.players.values()]
        saves.size_of(take_checkpoint(game.host.zone, rows)())
    assert saves.bases < 20


def test_a_new_base_is_written_once_deltas_have_grown_and_tables_may_come_and_go():
    rng, saves, total = random.Random(0), Saves(), 0
    cells = [rng.randbytes(100) for _ in range(1000)]
    for number in range(200):
        for _ in range(10):
            cells[rng.randrange(1000)] = rng.randbytes(100)
        tables = {"cells": b"".join(cells)} | ({"rare": b"x"} if number % 7 else {})
        total += saves.size_of(whole(number, **tables))
    assert 5 < saves.bases < 30 and total < 200 * 100_000 / 5


def test_a_delta_is_never_read_against_another_base():
    one, other = Saves(), Saves()
    one.size_of(whole(1))
    other.size_of(whole(2))
    with pytest.raises(ValueError, match="not from its base"):
        decode(one.base, other.delta)
