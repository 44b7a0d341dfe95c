"""The example follower bot, against a real server."""

import subprocess
import sys

import pytest

from harness.processes import serving_process
from teem import Bot, Hit, Said
from tests.support.paths import ROOT

EXAMPLE = ROOT / "examples" / "follower.py"
ANSWERS = {
    "Is it far?": {"Who knows?", "Ask me after supper.", "I was about to ask you."},
    "Hurry!": {"No need to shout.", "Right away!", "Steady on!"},
    "It is late.": {"Quite so.", "If you say so.", "I thought as much."},
    "Are you there, wilkin?": {"That is my name."},
}


@pytest.fixture
def url():
    """A gallery server, which the example is joining."""
    with (
        serving_process("gallery", "--seed", 1) as server,
        subprocess.Popen([sys.executable, EXAMPLE, server.url]) as example,
    ):
        try:
            yield server.url
        finally:
            example.kill()


async def next_event(bot, kind, wanted):
    def take():
        while bot.events:
            event = bot.events.popleft()
            if isinstance(event, kind) and wanted(event):
                return event
        return None

    return await bot.until(take, timeout=30)


async def test_the_example_follower_talks_joins_follows_and_fights(url):
    async with Bot.connect(url, name="ada") as ada:
        follower = await ada.until(
            lambda: next((e for e in ada.entities.values() if e.name == "Wilkin"), None), timeout=30
        )
        await ada.say("no mark, so no answer")
        for speech, answers in ANSWERS.items():
            await ada.say(speech)
            answer = await next_event(ada, Said, lambda said: said.speaker == follower.id)
            assert answer.text in answers

        await ada.invite(follower)
        await ada.until(lambda: follower.id in ada.party, timeout=30)
        assert ada.leader == ada.id

        await ada.move_to(45, 36)
        await ada.until(lambda: ada.me.x < 46 and ada.me.distance_to(follower) < 4, timeout=30)

        rats = {entity.id for entity in ada.entities.values() if entity.kind == "rat"}
        await ada.move_to(53, 63)
        hit = await next_event(ada, Hit, lambda hit: hit.attacker == follower.id)
        assert hit.victim in rats
