"""Lists, sets and maps as variables."""

import random

import pytest

from teem import WorldError
from tests.support.yaml_worlds import simulate

WORLD = """
items: {coin: {properties: {price: 1}}, gem: {properties: {price: 50}}}
mobs:
  crier: {speed: 0, vars: {met: {type: set, of: character, limit: 2}}}
player:
  vars:
    scores: {type: list, of: number, limit: 4}
    tags: {type: set, default: [new]}
    kills: {type: map}
    wants: {type: map, key: item, default: {gem: 2}}
    rival: {type: character}
    xp: 0
zones:
  town: {map: {size: [20, 20]}, vars: {queue: {type: list, of: character}}}
"""


@pytest.fixture
def sim():
    found = simulate(WORLD, actors={"gus": {"player": True, "guest": True}})
    found.add_player("ann"), found.add_player("bob"), found.add_mob("crier", "crier", (5, 5))
    return found


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("ann.scores", [3, 1.5, 3]),
        ("len(ann.scores) + sum(ann.scores)", 10.5),
        ("ann.scores[-1] + ann.scores[1]", 4.5),
        ("ann.scores[1:]", [1.5, 3]),
        ("sorted(ann.scores)", [1.5, 3, 3]),
        ("ann.scores[3] > 0 or ann.scores[3] <= 0", False),
        ("{each * 2 for each in ann.scores}", [3, 6]),
        ("[n for n in ann.scores if len([m for m in ann.scores if m == n]) > 1]", [3, 3]),
        ('ann.kills["wolf"] + ann.kills["bear"]', 2),
        ("{k: ann.kills[k] + 1 for k in ann.kills}", {"wolf": 3}),
        ("values(ann.wants)", [2]),
        ("sum(each.price * ann.wants[each] for each in ann.wants)", 100),
        ('"new" in ann.tags and "old" not in ann.tags and gem in ann.wants', True),
        ('ann.tags == {"new"} and ann.tags == bob.tags and ann.scores != []', True),
        ("ann.xp in [1, 0]", True),
        ('"{ann.scores}; {ann.kills}; {bob.kills}"', "3, 1.5, 3; wolf: 2; nothing"),
        ('lower(" The  Wolves")', "the wolves"),
    ],
)
def test_an_expression_reads_a_collection(sim, expression, value):
    ann = sim.actors["ann"]
    ann.do("scores = [3, 1.5]"), ann.do("scores.add(3)")
    ann.do('kills["wolf"] += 2')
    assert sim.value(expression) == value


def test_random_changes_agree_with_pythons_own_collections(sim):
    ann, rng = sim.actors["ann"], random.Random(1)
    scores, tags, kills = [], {"new"}, {}
    for _ in range(300):
        number, word = rng.randrange(3), rng.choice("abc")
        match rng.randrange(7):
            case 0 | 1:
                is_full = len(scores) == 4
                assert ann.do(f"scores.add({number})") == ("collection_full" if is_full else None)
                scores += [number] * (not is_full)
            case 2:
                ann.do(f"scores.remove({number})")
                number in scores and scores.remove(number)
            case 3:
                ann.do(f'tags.add("{word}"); kills["{word}"] += {number}')
                tags.add(word)
                kills[word] = kills.get(word, 0) + number
            case 4:
                ann.do(f'tags.remove("{word}"); kills.remove("{word}")')
                tags.discard(word), kills.pop(word, None)
            case 5:
                is_there = number < len(scores)
                assert ann.do(f"scores[{number}] = 7") == (None if is_there else "no_such_index")
                scores[number : number + 1] = [7] * is_there
            case _:
                ann.rejoin()
        assert [ann.vars[n] for n in ("scores", "tags", "kills")] == [scores, sorted(tags), kills]


def test_a_character_is_remembered_through_a_logout(sim):
    ann, bob, crier = (sim.actors[each] for each in ("ann", "bob", "crier"))
    crier.do("met.add(ann)"), bob.do("rival = ann"), sim.zone.do("queue.add(bob)")
    ann.rejoin(), bob.rejoin()
    assert sim.value("ann in crier.met and bob not in crier.met and bob.rival == ann")
    assert (bob.vars["rival"], sim.zone.vars["queue"], ann.vars["rival"]) == ("ann", ["bob"], None)
    assert crier.do("met.add(gus)") == "needs_account"
    assert crier.do("met.add(crier)") == "no_character"


def test_an_unknown_number_is_never_stored(sim):
    assert sim.actors["ann"].do("scores.add(nobody.xp)") == "unknown_number"
    assert sim.value("ann.scores") == []


def test_each_member_of_a_group_can_be_changed(sim):
    sim.zone.do('each(players).tags.add("seen")')
    assert sim.value("ann.tags") == sim.value("gus.tags") == ["new", "seen"]


def test_nested_loops_are_refused_past_their_limit():
    many = ", ".join(map(str, range(200)))
    world = WORLD.replace("limit: 4}", f"limit: 200, default: [{many}]}}")
    ann = simulate(world).add_player("ann")
    assert ann.do("xp = sum(len([b for b in scores if b < a]) for a in scores)") == "too_much_work"
    assert ann.do("xp = sum(len([b for b in scores if b < a]) for a in scores[:9])") is None
    assert ann.vars["xp"] == 36


@pytest.mark.parametrize(
    ("action", "error"),
    [
        ('scores.add("a")', "should be a number"),
        ("scores.push(1)", "unknown action on a collection 'push'"),
        ("tags[0] = 1", r"write tags.add\(member\)"),
        ("kills.add(1)", r"write kills\[key\] = value"),
        ("scores = tags", "is a set of text, but should be a list of number"),
        ("xp[0] = 1", "not a variable that holds a collection"),
        ("xp = len(xp)", "should be a collection"),
        ("xp = sum(tags)", "sum cannot take tags"),
        ("scorse.add(1)", "scorse"),
    ],
)
def test_a_mistake_is_a_load_error(action, error):
    with pytest.raises(WorldError, match=error):
        simulate(WORLD + f"commands:\n  go:\n    do: {action}\n")


@pytest.mark.parametrize(
    ("declaration", "error"),
    [
        ("[a]", "needs its `type`"),
        ("{type: list, default: [1]}", "does not fit the type text"),
        ("{type: set, key: item}", "a set has no `key`"),
        ("{type: set, limit: 1, default: [a, b]}", "more than the `limit`"),
        ("{type: set, of: item, default: [gme]}", "did you mean 'gem'"),
        ("{type: set, limit: 10001}", "10,?000"),
        ("{type: set, seen_by: everyone}", "`send` it"),
        ("{type: container, saved: false}", "always saved"),
    ],
)
def test_a_wrong_declaration_is_a_load_error(declaration, error):
    with pytest.raises(WorldError, match=error):
        simulate(WORLD.replace("xp: 0", f"xp: {declaration}"))
