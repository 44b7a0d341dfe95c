"""Bots that use the bank, mail, a guild's vault and the market at random, and race each other."""

import asyncio
from collections import Counter
from contextlib import suppress

from harness.trading import random_goods
from teem import Disconnected, Message, Refused

# With no tax, the number of coins never changes.
MODULES = {"modules": ["bank", "guilds", "mail", "market"], "params": {"market_tax": 0}}
GUILD = "Wolves"
ANSWER_SECONDS = 1  # a message can be lost with its connection
PAGE = 10


async def ask(bot, command, /, answer=None, seconds=ANSWER_SECONDS, **arguments):
    """Send a command, and return the fields of the message that answers it."""

    def latest():
        found = (e for e in reversed(bot.events) if isinstance(e, Message))
        return next((each for each in found if each.name == (answer or command)), None)

    before = latest()
    await bot.command(command, **arguments)
    return (await bot.until(lambda: latest() is not before and latest(), seconds)).fields


async def found_guild(leader, *members):
    """Put the bots in one guild, in which each may withdraw from the vault."""
    await leader.command("guild_found", title=GUILD)
    for each in members:
        await _patiently(leader.command, "guild_invite", who=each.welcome["name"])
        await each.command("guild_join", title=GUILD)
        await _patiently(leader.command, "guild_rank", who=each.welcome["name"], rank=2)


async def try_dealing(bot, names, rng, done):
    """Try to put something in a module or to take something out, at random.

    `names` are the characters that can be sent mail. `done` counts the commands that are accepted.
    """
    what, count = random_goods(bot, rng)
    goods = {"what": what, "count": count}
    putting, taking = rng.choice(
        [
            (("bank_deposit", goods), _from_bank),
            (("guild_deposit", goods), _from_vault),
            (("mail_item", goods | {"to": rng.choice(names)}), _from_mail),
            (("market_sell", goods | {"price": rng.randint(1, 3)}), _from_market),
        ]
    )
    with suppress(Refused, TimeoutError):
        for command, arguments in [putting] if rng.random() < 0.4 else await taking(bot, rng):
            with suppress(Refused):
                await bot.command(command, **arguments)
                done[command] += 1


async def race(bots, rng, done):
    """Have one bot offer something, and two others go for it at the same moment.

    Count the race by how many won. Both can, if a third bot has deposited between them, or if a
    crash has undone the first one's win.
    """
    owner, *rivals = rng.sample(bots, 3)
    what, count = random_goods(owner, rng)
    with suppress(Refused, TimeoutError):
        if rng.random() < 0.5:
            await owner.command("market_sell", what=what, count=count, price=1)
            listings = (await ask(owner, "market_stall"))["listings"]
            prizes = [("market_buy", {"key": each["key"]}) for each in listings]
        else:
            await owner.command("guild_deposit", what=what, count=count)
            items = (await _vault(owner))["items"].items()
            prizes = [("guild_withdraw", {"what": item, "count": held}) for item, held in items]
        for command, arguments in prizes[:1]:
            wins = await asyncio.gather(*(_wins(each, command, arguments) for each in rivals))
            done[f"{command} race won by {sum(wins)}"] += 1


async def containers_seen_by(bots):
    """Return every container that the bots can list. The first bot must be in the guild."""
    found = [each.vars["bank"] for each in bots]
    found.append(await _patiently(_vault, bots[0], seconds=None))
    found += [each["goods"] for each in await _all_pages(bots[0], "market", "listings")]

    async def own(bot):
        stall = await _patiently(ask, bot, "market_stall", seconds=None)
        return [stall["takings"], *(e["parcel"] for e in await _all_pages(bot, "mail", "letters"))]

    lists = await asyncio.gather(*(own(each) for each in bots if each.welcome["account"]))
    return found + [container for each in lists for container in each]


def items_in(containers):
    return sum((Counter(each["items"]) for each in containers), Counter())


async def _from_bank(bot, rng):
    return _withdrawals("bank_withdraw", bot.vars.get("bank", {"items": {}}), rng)


async def _from_vault(bot, rng):
    return _withdrawals("guild_withdraw", await _vault(bot), rng)


def _withdrawals(command, container, rng):
    items = container["items"].items()
    return [(command, {"what": item, "count": rng.randint(1, held)}) for item, held in items]


async def _from_mail(bot, rng):
    letters = (await ask(bot, "mail"))["letters"][:3]
    return [(what, {"key": e["key"]}) for e in letters for what in ("mail_take", "mail_delete")]


async def _from_market(bot, rng):
    listings, name = (await ask(bot, "market"))["listings"][:2], bot.welcome["name"]
    commands = ["market_cancel" if each["seller"] == name else "market_buy" for each in listings]
    keys = ({"key": each["key"]} for each in listings)
    return [*zip(commands, keys, strict=True), ("market_collect", {})]


async def _vault(bot, **options):
    return (await ask(bot, "guild", "guild_vault_contents", **options))["vault"]


async def _wins(bot, command, arguments):
    with suppress(Refused, Disconnected):
        await bot.command(command, **arguments)
        return True
    return False


async def _all_pages(bot, command, field):
    found = []
    while True:
        found += (
            page := (await _patiently(ask, bot, command, seconds=None, skip=len(found)))[field]
        )
        if len(page) < PAGE:
            return found


async def _patiently(function, *arguments, **named):
    """Call a function until neither a rate limit nor an outage refuses it."""
    while True:
        try:
            return await function(*arguments, **named)
        except Refused as refusal:
            if refusal.reason not in ("too_fast", "unavailable"):
                raise
        await asyncio.sleep(0.1)
