"""A short run of `benchmarks.hostile`."""

import json
import subprocess
import sys

from tests.support.paths import ROOT

BEHAVIOURS = {
    *("flooding", "stalled", "half_open", "garbage", "huge", "deep", "not_numbers"),
    *("others_ids", "out_of_reach", "guessing", "coming_and_going"),
}


def test_a_good_bot_stays_in_sync_among_bad_clients_of_every_kind():
    command = [sys.executable, "-m", "benchmarks.hostile", "--seconds", "5", "--json"]
    ran = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert ran.returncode == 0, ran.stderr
    report = json.loads(ran.stdout)
    assert report["commands"] and report["checksums"]
    assert (report["desyncs"], report["exit_status"]) == (0, 0)
    assert set(report["visits"]) == BEHAVIOURS
    assert {"flooding", "malformed", "oversized", "too_fast"} <= set(report["clients_dropped"])
    griefer = report["rude_player"]
    assert griefer["friend_can_invite"] and griefer["owner_can_log_in"]
    assert 0 < griefer["guests_let_in"] <= 10 and griefer["coins_held"] == 10
    assert {"bad_arguments", "no_target", "no_item", "too_fast"} <= set(report["refusals"])
