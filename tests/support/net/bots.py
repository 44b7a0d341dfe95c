"""What a bot has heard, and why its command was refused."""

import pytest

from teem import Refused, Said


def heard(bot, manner):
    return [(e.name, e.text) for e in bot.events if isinstance(e, Said) and e.manner == manner]


async def refusal(command):
    with pytest.raises(Refused) as refused:
        await command
    return refused.value.reason
