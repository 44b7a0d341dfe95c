"""The packed package plays on a real server. The scripts hold their own assertions."""

from functools import cache
from pathlib import Path

import pytest

from harness.cluster import TOKEN
from harness.ports import free_port
from server.sim.template.zone_template import bake_world, check_world
from tests.support.net.clients import LossyProxy, eventually, players, serving

WORLD = Path(__file__).parent


@cache
def templates():
    return bake_world(check_world(WORLD))


async def emptied(server):
    await eventually(lambda: not players(server))


@pytest.fixture
async def server():
    async with serving(world=templates()) as running:
        yield running


async def test_commands_are_answered_and_change_the_state(node, server):
    script = """
        const game = await connect(url, { name: "ada" });
        const [greetings, gained, seen] = [[], record(game, "gained"), new Set()];
        game.onMessage("greeting", (fields) => greetings.push(fields));
        game.on({ entity_entered: (e) => seen.add(e), entity_left: (e) => seen.delete(e) });
        const named = (label) => [...game.entities.values()].find((e) => e.label === label);

        assert.ok((await game.moveTo(8, 10)).tick <= game.tick);
        assert.deepEqual(greetings, [{ level: 1 }]); // it came before `connect` resolved
        await game.until(() => game.me.x === 8 && !game.me.isMoving);
        await assert.rejects(game.use("stew"), (error) => {
          assert.ok(error instanceof Refused && error.text && error.tick);
          return error.reason === "no_item" && error.x === 8;
        });
        await game.command("craft", { recipe: "stew", count: 2 });
        await game.until(() => game.inventory.get("stew") === 2);
        assert.deepEqual([game.vars.cooked, game.zoneVars.weather], [["stew"], "fair"]);
        await game.equip("sabre");
        await game.unequip(game.equipment.get("hand"));
        assert.equal(game.equipment.size, 0);

        await game.interact(named("sage"));
        await game.until(() => game.dialogue);
        await refused(game.choose("nonsense"), "no_choice");
        await game.choose("GO ON");
        assert.equal(game.dialogue.text, "That is all.");
        await game.refreshTalk(), await game.endTalk();
        await game.command("take_quest", { quest: "rats" });
        const rat = named("rat");
        await game.cast("sword", rat, { seenAt: game.tick });
        await game.attack(rat, { using: ["sword"], tasks: "back" });
        await game.until(() => game.quests[0].is_ready);
        assert.deepEqual([rat.health, game.questMarkers.get("sage")], [0, "ready"]);

        await game.drop("coin", 3);
        await game.pickUp(await game.until(() => named("coin")));
        await game.until(() => gained.length === 2 && !named("coin"));
        assert.deepEqual(gained, [["stew", 2], ["coin", 3]]);
        assert.deepEqual(seen, new Set(game.entities.values()));
        await game.give(named("sage"), "coin", 2);
        await game.until(() => game.inventory.get("coin") === 8);
        await Promise.all([game.follow(named("sage")), game.wait(1), game.stop(), game.resync()]);
        await assert.rejects(game.until(() => false, { timeoutMs: 10 }), { name: "TimeoutError" });

        const waiting = game.until(() => false);
        game.close();
        await assert.rejects(waiting, Disconnected);
        await assert.rejects(game.stop(), { name: "Disconnected", reason: "left" });
    """
    await node.run(script, server.url)
    await emptied(server)


async def test_two_players_chat_group_and_trade(node, server):
    script = """
        const ada = await connect(url, { name: "ada" }), bo = await connect(url, { name: "bo" });
        const heard = record(bo, "said");
        const players = [{ id: bo.id, name: "bo", zone: "yard" }];
        assert.deepEqual(await ada.who("b"), { total: 1, players });
        await ada.invite("bo");
        await bo.accept();
        await ada.until(() => ada.party.length && ada.find(bo.id));
        assert.deepEqual(ada.party, [[ada.id, "ada"], [bo.id, "bo"]]);
        await ada.say("a"), await ada.shout("b"), await ada.whisper("bo", "c");
        await ada.partySay("d");
        await bo.until(() => heard.length === 4);
        const manners = heard.map(([, text, manner]) => [text, manner ?? "say"].join());
        assert.deepEqual(manners, ["a,say", "b,shout", "c,whisper", "d,party"]);
        await bo.leaveParty();

        await ada.offerTrade(bo.me, "coin", 4);
        await bo.offerTrade("ada", "melon");
        const stale = await bo.until(() => bo.trade?.theirs && bo.trade);
        await ada.offerTrade("bo", "coin", 1);
        await refused(bo.confirmTrade(stale), "changed");
        await ada.confirmTrade(), await bo.confirmTrade();
        await bo.until(() => bo.inventory.get("coin") === 11 && !bo.trade);
        await ada.offerTrade("bo"), await ada.cancelTrade();
        await refused(ada.confirmTrade(), "no_trade");

        const declined = record(ada, "declined");
        await ada.invite("bo"), await bo.declineInvite(ada.id);
        await ada.offerTrade("bo"), await bo.declineTrade(ada.me);
        await ada.until(() => declined.length === 2);
        assert.deepEqual(declined, [[bo.id, "party", "bo"], [bo.id, "trade", "bo"]]);

        await bo.ignore("ada");
        await bo.until(() => bo.ignored.includes("ada"));
        await refused(ada.whisper("bo", "psst"), "ignored");
        await bo.unignore(ada.me);
        ada.close(), bo.close();
    """
    await node.run(script, server.url)


async def test_bad_input_is_refused_in_words_and_the_connection_survives(node, server):
    script = """
        await assert.rejects(connect("localhost:8765", { name: "a" }), /should be like ws:/);
        await assert.rejects(connect(url), /needs a name/);
        await assert.rejects(connect(url, { name: "a", mode: "log_in" }), /need a `password`/);
        await assert.rejects(connect(url + "x", { name: "a" }), /answered 404/);
        await assert.rejects(connect(given.closed, { name: "a" }), /lost: .*ECONNREFUSED/);
        await refused(connect(url, { name: " ada" }), "bad_name");

        const game = await connect(url, { name: "ada" });
        const loop = {};
        loop.loop = loop;
        const wide = Array(17).fill(0);
        for (const bad of ["é".repeat(2100), "\\ud83d", NaN, 2 ** 64, 1n, wide, loop]) {
          await refused(game.command("bump", { bad }), "bad_arguments");
        }
        await game.say("🐺");

        const errors = [];
        process.on("uncaughtException", (error) => errors.push(error.message));
        const faulty = () => { throw new Error("in a listener"); };
        game.on("said", faulty);
        await game.say("once");
        game.off("said", faulty);
        await game.say("twice");
        assert.deepEqual([errors, game.reconnections], [["in a listener"], 0]);
        game.close();
        console.log("done");
    """
    closed = f"ws://127.0.0.1:{free_port()}/ws"
    assert await node.run(script, server.url, closed=closed) == ["done"]


async def test_a_refused_handshake_gives_its_reason_and_the_admin_token_lifts_the_limit(node):
    script = """
        const join = (name, more) => connect(url, { name, ...more });
        const first = await join("ada");
        await refused(join("bo"), "too_many");
        (await join("bo", { adminToken: given.token })).close();
        first.close();
    """
    limits = {"exempt": (), "max_per_address": 1, "admin_token": TOKEN}
    async with serving(world=templates(), **limits) as server:
        await node.run(script, server.url, token=TOKEN)


async def test_each_checksum_detects_a_corrupt_replica_and_a_resync_repairs_it(node, server):
    script = """
        const game = await connect(url, { name: "ada" });
        for (const harm of [() => game.me.maxHealth++, () => game.replica.zone.vars.clear()]) {
          const { passed, failed } = game.checks;
          harm();
          await game.until(() => game.checks.passed > passed);
          assert.ok(game.checks.failed > failed);
        }
        assert.deepEqual([game.me.maxHealth, game.zoneVars.weather], [200, "fair"]);
        game.close();
    """
    await node.run(script, server.url)


async def test_a_portal_changes_zone_and_entities_together_and_the_pilot_goes_along(node, server):
    script = """
        const game = await connect(url, { name: "ada" });
        const [crossed, seen, { pilot }] = [record(game, "crossed"), new Set(), game];
        game.on({ entity_entered: (e) => seen.add(e), entity_left: (e) => seen.delete(e) });
        const inBetween = [];
        game.on("reloaded", () => inBetween.push(game.zone.name, game.me.name, game.isLive));
        await game.until(() => game.walls);
        assert.ok((await pilot.walkTo(...game.map.portals[0].at)).ok);
        await game.until(() => game.zone.name === "cave");
        assert.deepEqual([crossed, inBetween], [[["cave"]], ["yard", "ada", false]]);
        assert.deepEqual([[...seen], game.map.bounds], [[game.me], [0, 0, 12, 12]]);

        await game.until(() => game.walls);
        pilot.steer(1, 0);
        let farthest = 0;
        await game.until(() => {
          farthest = Math.max(farthest, game.positionOf(game.me)[0]);
          return game.me.x > 11.5;
        });
        pilot.steer(0, 0);
        await game.until(() => Math.abs(game.positionOf(game.me)[0] - game.me.x) < 0.02);
        assert.ok(farthest > 3 && farthest < 12, `drawn at ${farthest}`);

        // A key that is released just before a click does not cancel the walk.
        await game.until(() => (pilot.steer(-1, 0), game.me.x < 11));
        pilot.steer(0, 1), pilot.steer(0, 0);
        await game.moveTo(3, 9);
        await game.until(() => game.me.distanceTo({ x: 3, y: 9 }) < 0.1);
        game.close();
    """
    await node.run(script, server.url)


async def test_each_command_takes_effect_once_through_lost_connections(node, server):
    script = """
        const game = await connect(url, { name: "ada", reconnectMs: 60_000 });
        const { id } = game;
        for (const way of ["up", "down"]) {
          await ask(`lose_${way}`);
          const sent = game.command("bump");
          await ask(`cut_${way}`);
          await sent;
        }
        let whileAway;
        game.on("dropped", () => (whileAway = game.command("bump")));
        await ask("cut");
        await game.until(() => game.reconnections === 3);
        await whileAway;
        await game.until(() => game.vars.bumps >= 3);
        assert.deepEqual([game.id, game.vars.bumps, game.welcome.resumed], [id, 3, true]);
        game.close();

        const impatient = await connect(url, { name: "bo", reconnectMs: 300 });
        const ending = assert.rejects(impatient.until(() => false), { reason: "lost" });
        await ask("go_down");
        await ending;
    """
    async with LossyProxy(server) as link:

        async def cut_after(is_ready):
            await eventually(is_ready)
            link.cut()

        await node.run(
            script,
            link.url,
            lose_up=lambda: link.losing.add("up"),
            cut_up=lambda: cut_after(lambda: link.lost),
            lose_down=lambda: link.losing.add("down"),
            cut_down=lambda: cut_after(lambda: b'"accepted"' in link.lost),
            cut=link.cut,
            go_down=lambda: link.cut(stay_down=True),
        )


async def test_an_account_is_made_changed_recovered_and_deleted(node, server):
    script = """
        const [name, password, next] = ["ada", "first password", "second password"];
        await refused(connect(url, { name, password, mode: "log_in" }), "no_account");
        let game = await connect(url, { name });
        await game.command("bump");
        await game.account.signUp({ password });
        assert.deepEqual([game.welcome.account, game.vars.bumps], [true, 1]);
        await refused(game.account.changePassword("wrong", next), "wrong_password");
        await game.account.changePassword(password, next);
        await ask("cut");
        await game.until(() => game.reconnections && game.isLive); // with the new password
        const recoveryCode = await game.account.newRecoveryCode(next);
        game.close();

        const codes = [];
        const onCredentials = (credentials) => codes.push(credentials.recovery_code);
        await ask("gone");
        game = await connect(url, { name, password, recoveryCode, onCredentials });
        assert.ok(codes[0] && codes[0] === game.account.recoveryCode);
        await game.account.delete({ password });
        assert.equal(game.ending.reason, "deleted");
    """
    async with LossyProxy(server) as link:
        await node.run(script, link.url, cut=link.cut, gone=lambda: emptied(server))


async def test_an_account_makes_plays_and_deletes_a_second_character(node, server):
    script = """
        const [name, password] = ["ada", "open sesame"];
        let game = await connect(url, { name, password, mode: "sign_up", playerClass: "healer" });
        await game.account.createCharacter("ida");
        const characters = [{ name, class: "healer" }, { name: "ida", class: "fighter" }];
        assert.deepEqual(await game.account.listCharacters(), characters);
        game.close();

        await ask("gone");
        game = await connect(url, { name, password, character: "ida" });
        assert.deepEqual([game.me.name, game.me.kind.class], ["ida", "fighter"]);
        game.close();

        await ask("gone");
        game = await connect(url, { name, password });
        await game.account.deleteCharacter("ida", { password });
        assert.equal(game.characters.length, 1);
        game.close();
    """
    await node.run(script, server.url, gone=lambda: emptied(server))


async def test_a_player_is_handed_from_process_to_process_with_its_commands(node, cluster):
    script = """
        const game = await connect(url, { name: "ada", playerClass: "healer", ...given });
        // The first address does not run the yard, so the class has been through a redirect.
        assert.deepEqual([game.zone.name, game.me.kind.class], ["yard", "healer"]);
        let sent = 0;
        for (const zone of ["cave", "yard"]) {
          await game.moveTo(...game.map.portals.find(({ to }) => to === zone).at);
          for (; game.zone.name !== zone; sent++) await game.command("count");
        }
        await game.command("count");
        assert.deepEqual([game.vars.tally, game.inventory.get("coin")], [sent + 1, 50]);
        assert.deepEqual([game.crossings, game.checks.failed], [2, 0]);
        game.close();
    """
    world = cluster.write_world(("slots:", "classes: {fighter: {}, healer: {}}\nslots:"))
    _, cave = await cluster.start_each("yard", "cave", world=world)
    await node.run(script, cave.url, password="open sesame")
    await node.run(script, cave.url, name="guest")
