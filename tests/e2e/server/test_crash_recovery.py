"""Killing a real server while bots trade."""

from harness.crash_recovery import measure


def test_killing_a_real_server_loses_no_account_and_copies_or_loses_no_item(db):
    """How much progress is lost depends on the machine, so only the benchmark judges that."""
    faults, losses, done = measure(2, db=db)
    assert faults == [] and len(losses) == 2
    assert done["give"] and done["pick_up"]
