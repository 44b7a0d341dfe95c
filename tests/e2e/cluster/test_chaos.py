"""A short chaos run against a cluster."""

from harness.chaos import run


async def test_through_kills_and_failovers_each_character_is_in_one_zone_with_every_item(cluster):
    faults = [("zone", "kill"), ("zone", "restart"), ("postgres", "kill"), ("nats", "freeze")]
    faults += [("postgres", "lossy failover")]
    outcome = await run(cluster, 30, 1, faults, down=(0.5, 2.0))
    assert outcome.errors == []
    assert outcome.audits and outcome.takeovers >= 2 and outcome.commands["give"]
