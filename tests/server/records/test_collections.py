"""Collections and containers, as clients get them and as they are saved."""

import msgpack

from tests.support.social_server import TIMEOUT, serving, social, travel, with_command

EDITS = (
    (
        "board: {type: list}}",
        "board: {type: list}, marks: {type: map, key: number, seen_by: owner},"
        " diary: {type: list, seen_by: owner}, secrets: {type: set}}",
    ),
    (
        "yard: {map: {size: [30, 30]}}",
        "yard: {map: {size: [30, 30]}, vars: {wall: {type: list, seen_by: everyone},"
        " chest: {type: container, seen_by: everyone}}}",
    ),
    with_command(
        "note: {args: {words: text}, rate: 50,"
        " do: 'diary.add(words); secrets.add(\"hush\"); marks[len(diary)] = 2'}"
    ),
    with_command("post: {args: {words: text}, zone: yard, do: zone.wall.add(words)}"),
    with_command("stow: {zone: yard, do: 'exchange(move(sabre, 1, to=zone.chest))'}"),
)


def overheard(bot):
    """Return a list that gets every message that the bot receives from now on."""
    received, handle = [], bot._handle_message
    bot._handle_message = lambda data: (received.append(data), handle(data))[1]
    return received


async def test_collections_reach_only_their_own_client_and_only_as_changes():
    async with serving(":memory:", *EDITS) as server:
        ann, bob = await server.join("ann", "bob")
        await ann.command("note", words="first page")
        to_ann, to_bob = overheard(ann), overheard(bob)
        await ann.stop()
        await ann.command("note", words="second page")
        await ann.command("post", words="for all")
        await bob.resync()
        assert ann.vars["diary"] == ["first page", "second page"]
        assert sorted(map(str, ann.vars["marks"])) == ["1", "2"]
        assert (bob.vars["diary"], bob.zone_vars["wall"]) == ([], ["for all"])
        assert "diary" not in bob.entities[ann.id].vars and "secrets" not in ann.vars
        assert not any(b"page" in each or b"hush" in each for each in to_bob)
        assert not any(b"first page" in each or b"hush" in each for each in to_ann)
        updates = [e[1] for e in map(msgpack.unpackb, to_ann) if e[0] == "collections"]
        assert updates[0]["own"]["diary"] == ["splice", 1, 0, ["second page"]]


async def test_a_client_has_its_collections_after_a_resume_a_reload_and_a_portal():
    async with serving(":memory:", *EDITS) as server:
        ann, bob = await server.join("ann", "bob", reconnect=TIMEOUT)
        await ann.command("note", words="a")
        ann._connection.transport.abort()
        await bob.command("post", words="while away")
        await ann.command("note", words="b")
        assert (ann.reconnections, ann.vars["diary"]) == (1, ["a", "b"])
        assert ann.zone_vars["wall"] == ["while away"]
        server.reload(social(*EDITS, ("title: Novice", "added: {type: set}, title: Novice")))
        await ann.command("note", words="c")
        assert (ann.vars["diary"], ann.zone_vars["wall"]) == (["a", "b", "c"], ["while away"])
        await travel(ann)
        assert (ann.vars["diary"], "wall" in ann.zone_vars) == (["a", "b", "c"], False)
        (cy,) = await server.join("cy")  # in the row that ann has left
        await cy.command("note", words="d")
        assert (cy.vars["diary"], cy.zone_vars["wall"]) == (["d"], ["while away"])


async def test_containers_and_collections_survive_a_reload_and_a_crash(db):
    patched = (*EDITS, ("  coin: {}\n", "  apple: {}\n  coin: {}\n"))
    async with serving(db, *EDITS) as server:
        (ann,) = await server.join("ann")
        await ann.command("note", words="a")
        await ann.command("post", words="b")
        await ann.command("stow")
        await ann.command("bank_deposit", what="gem", count=2)
        before = dict(ann.vars), dict(ann.zone_vars), ann.inventory
        assert before[0]["bank"]["items"] == {"gem": 2} and before[1]["chest"]["singles"]
        server.reload(social(*patched))
        await ann.stop()
        assert (ann.vars, ann.zone_vars, ann.inventory) == before
        await server.autosave.save()
        server.crash()
    async with serving(db, *EDITS) as server:
        (ann,) = await server.join("ann")
        assert (ann.vars, ann.zone_vars, ann.inventory) == before
