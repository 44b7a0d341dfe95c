"""What is sent to one client alone is never left out of its frames."""

from tests.support.offline_zone import OfflineZone


def test_events_that_a_frame_has_no_room_for_come_in_the_next_after_any_answers():
    table = OfflineZone()
    ada = table.join("ada", 10, 10)
    lines = [f"{number:500}" for number in range(1000)]
    for line in lines:
        table.host.send_event(ada.id, "said", 0, line, "whisper", None)
    assert [ada.do("stop") for _ in range(2)] == [None, None]
    assert len(ada.heard("said")) < len(lines)
    table.run(1)
    assert [each[1] for each in ada.heard("said")] == lines


def test_each_of_a_flood_of_commands_is_answered():
    table = OfflineZone()
    ada = table.join("ada", 10, 10)
    for sequence in range(1000):
        table.host.refuse(ada.client, sequence, "not_allowed", "No. " * 100)
    table.run(1)
    assert [each[0] for each in ada.heard("refused")] == list(range(1000))
