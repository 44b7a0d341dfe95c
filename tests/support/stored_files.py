"""Write databases and recordings for later versions to open.

    python -m tests.support.stored_files NAME

Add a set whenever a format changes. Never rewrite one that is in tests/data/stored.
"""

import asyncio
import sys
import tempfile
from pathlib import Path

from harness.dealing import found_guild
from server.auth.passwords import PasswordHashPool
from server.replay.recorder import Recorder
from server.sim.template.zone_template import bake_world, check_world
from tests.support.paths import STORED
from tests.support.persistence.dungeons import DungeonServer
from tests.support.persistence.manual_server import ManualServer, write_world
from tests.support.social_server import serving

PASSWORD = "open sesame"
CLASSES = "commands:", "classes: {fighter: {health: 300}, mage: {}}\ncommands:"
QUESTS = (
    "commands:\n",
    "quests: {hoard: {steps: [{collect: gem, count: 9}]}}\n"
    "commands:\n  begin: {do: take_quest(hoard)}\n",
)


async def play(folder):
    """Play a short session. The files store the world's folder, so use a temporary one."""
    templates = bake_world(check_world(write_world(folder / "world")))
    recorder = Recorder(folder / "game.rec", 10**7)
    run = ManualServer(str(folder / "game.db"), templates, recorder=recorder)
    recorder.begin(run.realm)
    for name in ("ann", "bob"):
        run.store.add_account(name, name, await PasswordHashPool().hashed(PASSWORD), "192.0.2.1/32")
        await run.join(name)
    run.do("ann", "train", words="Dame")
    run.do("ann", "equip", item="sabre")
    run.do("ann", "toll")
    run.do("bob", "buy", whom=run.id("pedlar"))
    run.do("bob", "drop", item="coin", count=3)
    run.leave("bob")
    run.do("ann", "attack", target=run.id("wolf"))
    run.tick(120)
    recorder.finish(run.realm)
    recorder.close()
    await run.save(is_last=True)
    await run.crash()


async def delve(folder):
    """Play in two copies of an instanced zone, and crash."""
    recorder = Recorder(folder / "game.rec", 10**7)
    run = DungeonServer(str(folder / "game.db"), CLASSES, recorder=recorder)
    recorder.begin(run.realm)
    for name in ("ann", "bob"):
        await run.join(name)
        run.order(name, "down")
    run.store.add_character(run.store.account("ann").id, "Morgan", "mage", 8)
    run.order("ann", "slay")
    run.order("ann", "bar", seconds=10**9)
    run.leave("bob")
    recorder.finish(run.realm)
    recorder.close()
    await run.save()
    await run.crash()


async def deal(folder):
    """Use every shipped module and a quest, and stop."""
    recorder = Recorder(folder / "game.rec", 10**7)
    async with serving(str(folder / "game.db"), QUESTS, recorder=recorder) as server:
        ann, bob = await server.join("ann", "bob")
        await found_guild(ann, bob)
        await ann.command("friend_add", who="bob")
        await bob.command("friend_add", who="ann")
        await ann.command("guild_deposit", what="sabre")
        await ann.command("mail_item", to="bob", what="gem", count=2, words="Für dich")
        await ann.command("score", points=1.5)
        await bob.command("bank_deposit", what="medal")
        await bob.command("market_sell", what="gem", price=30)
        await bob.command("begin")
        await server.settle()


if __name__ == "__main__":
    for session, ending in (play, ""), (delve, "-instances"), (deal, "-modules"):
        name = sys.argv[1] + ending
        with tempfile.TemporaryDirectory() as folder:
            asyncio.run(session(Path(folder)))
            for suffix in (".db", ".rec"):
                with (STORED / (name + suffix)).open("xb") as target:
                    target.write(Path(folder, f"game{suffix}").read_bytes())
