"""The inspector's AI overlays and explanations, and what a bot sees of a projectile."""

from server.inspector.overlays import OVERLAYS, DebugDraw
from server.inspector.viewport import Viewport
from server.sim.queries.entity_lookup import explain_entity, handle_at_row
from server.sim.saves.snapshots import state_hash
from teem import Bot
from tests.support.ai.wilds import Wilds, wilds
from tests.support.net.clients import serving
from tests.support.net.inspector import EVERYWHERE
from world.core.roles import Role

DRAWN = {"sight", "hearing", "scent", "steering", "squads", "shots", "attractors", "spawns"}
SAID = {"facing", "last heard", "last known", "far from players", "steering", "forces", "patrol"}
SAID |= {"squad", "order", "formation", "members", "shot", "flying"}


def test_each_ai_feature_is_drawn_and_explained_and_asking_changes_nothing():
    game, drawn, said = Wilds(0), set(), set()
    zone = game.host.zone
    zone.tables.scratch.watched[:] = True
    for _ in range(12):
        game.play(25)
        before, everyone = state_hash(zone), Viewport(zone, EVERYWHERE, None)
        assert Role.SQUAD not in everyone.entities["role"][everyone.rows]
        rows = everyone.entities["handle"].nonzero()[0].tolist()
        for row in rows:
            said |= explain_entity(zone, handle_at_row(zone, row)).instincts.keys()
        for survey in (
            everyone,
            *(Viewport(zone, EVERYWHERE, n) for n in game.chance.sample(rows, 4)),
        ):
            for name in DRAWN:
                OVERLAYS[name].draw(survey, sketch := DebugDraw(survey))
                drawn |= {name for shape in sketch.shapes if shape.get("numbers")}
        assert state_hash(zone) == before
    assert (drawn, said) == (DRAWN, SAID)


async def test_a_bot_sees_projectiles_apart_from_its_entities():
    async with serving(world=[wilds()]) as server, Bot.connect(server.url, "ada") as ada:
        await ada.move_to(28, 18)
        await ada.until(lambda: any(each.kind == "porter" for each in ada.entities.values()), 20)
        await ada.attack(
            next(e.id for e in ada.entities.values() if e.kind == "porter"), using=["shoot"]
        )
        await ada.until(lambda: ada.projectiles, 20)
        assert {each.kind for each in ada.projectiles.values()} <= {"arrow", "wisp"}
        assert not {each.kind for each in ada.entities.values()} & {"arrow", "wisp", "pack"}
