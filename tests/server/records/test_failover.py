"""Records, when a lone server's database loses its last saves."""

import pytest

from server.persistence.store import StoreError
from tests.support.persistence.sql import execute
from tests.support.social_server import social, stored_records

MORE_ZONES = "zones:\n", "zones:\n" + "".join(f"  {e}: {{map: {{size: [9, 9]}}}}\n" for e in "abc")


async def test_lost_records_are_written_again_with_every_zone_though_the_first_try_fails(start, db):
    run = await start(social(MORE_ZONES))
    run.server.autosave.on_records_written(run.realm.zones[-1], {("guild", "wolves"): {}})
    await run.save()
    execute(db, "DELETE FROM records", "UPDATE tenure SET serial = serial - 1")
    batches, commit = [], run.store.commit

    def fail_the_second(batch):
        batches.append(batch)
        if len(batches) == 2:
            raise StoreError("it is down again")
        return commit(batch)

    run.store.commit = fail_the_second
    with pytest.raises(StoreError, match="down again"):
        await run.save()
    await run.save()
    assert stored_records(db) == {("guild", "wolves"): {}}
    assert batches[-1].checkpoints.keys() == {each.key for each in run.realm.zones}
