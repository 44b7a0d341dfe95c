"""Bots that give, trade, drop and pick up items at random."""


def piles_seen_by(bot):
    return [each for each in bot.entities.values() if each.item]


def random_goods(bot, rng):
    """Return some of what the bot has, as an item's name or an instance's id, and a count."""
    stacks = [(name, rng.randint(1, count)) for name, count in bot.inventory.items()]
    return rng.choice([*stacks, *((each, 1) for each in bot.singles), ("coin", 1)])


async def try_item_transfer(bot, others, rng, done):
    """Try one random give, trade, drop or pick-up, and count it in `done` if it is accepted."""
    other, piles = rng.choice(others), piles_seen_by(bot)
    item, count = random_goods(bot, rng)
    if bot.trading and bot.trading.theirs:
        await bot.confirm_trade()
        done["confirm_trade"] += 1
        return
    match what := rng.choice(["give", "trade", "drop", *["pick_up"] * bool(piles)]):
        case "give":
            await bot.give(other.id, item, count)
        case "trade":
            asking = [each for each in others if each.trading and each.trading.partner == bot.id]
            await bot.trade([*asking, other][0].id, item, count)
        case "drop":
            await bot.drop(item, count)
        case "pick_up":
            await bot.pick_up(rng.choice(piles))
    done[what] += 1
