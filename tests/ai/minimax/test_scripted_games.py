"""Minimax search on games that scripts define."""

import runpy
from functools import cache
from itertools import pairwise

import pytest

from teem import Simulation
from tests.support.ai.decisions import decisions, faults, tables
from tests.support.paths import ROOT
from tests.support.sandbox import alone, simulate

pytestmark = pytest.mark.slow

TREES = """
    import zlib
    from teem import game

    def noise(path):
        return zlib.crc32(zlib.crc32(path.encode()).to_bytes(4) + path.encode()) % 1000

    @game
    class Tree:
        "A position is a seed, a colon, and the moves so far."
        turns = "abababab"

        def depth(self, path):
            return len(path.partition(":")[2])

        def turn(self, path):
            return self.turns[self.depth(path)].strip("?") or None

        def moves(self, path):
            ends = self.depth(path) == 6 or (self.depth(path) > 2 and noise(path) < 50)
            return {} if ends else {str(n): 1 + n for n in range(3 + noise(path + "n") % 3)}

        def play(self, path, move):
            return path + move

        def score(self, path, player):
            return sum(noise(path[:n]) - 500 for n in range(len(path) + 1))

    @game
    class Dice(Tree):
        turns = "a?bba?b"
"""


@cache
def minimax(rules, path):
    """Return the game's value and the number of positions visited, with no pruning."""
    moves = rules.moves(path)
    if not moves:
        return rules.score(path, "a"), 1
    values, counts = zip(*(minimax(rules, path + move) for move in moves), strict=True)
    mean = sum(v * w for v, w in zip(values, moves.values(), strict=True)) / sum(moves.values())
    return {"a": max(values), "b": min(values), None: mean}[rules.turn(path)], 1 + sum(counts)


def pondered(simulation, mob, call):
    assert mob.do(f"ponder({call})") is None
    simulation.expect(lambda: mob.idle, within=60)
    return tables(simulation).minimax_results[0, simulation._runner.zone.values.row(mob._handle)]


@pytest.mark.parametrize(("name", "share"), [("Tree", 0.35), ("Dice", None)])
def test_the_search_gives_the_minimax_value_of_random_trees(name, share):
    names = {}
    exec("if 1:" + TREES, names)
    simulation, wolf = alone(script=TREES)
    rules, seen, whole = names[name](), 0, 0
    for seed in range(12 if share else 3):
        found = pondered(simulation, wolf, f'{name}, "{seed}:", 9, 1000000')
        value, count = minimax(rules, f"{seed}:")
        assert wolf.best_score == pytest.approx(value)
        assert minimax(rules, f"{seed}:{wolf.best_move}")[0] == pytest.approx(value)
        seen, whole = seen + found.positions, whole + count
    assert share is None or seen < share * whole  # with all the shallower passes


def test_a_search_that_runs_out_of_positions_keeps_its_last_complete_depth():
    simulation, wolf = alone(script=TREES)
    found = pondered(simulation, wolf, 'Tree, "1:", 9, 100')
    depth, cut = int(found.depth), (wolf.best_move, wolf.best_score)
    assert found.positions == 100 and 2 <= depth < 6
    pondered(simulation, wolf, f'Tree, "1:", {depth}')
    assert (wolf.best_move, wolf.best_score) == cut


def test_no_sequence_of_moves_beats_the_innkeeper():
    actors = {"host": {"mob": "innkeeper", "at": [5, 5]}, "hero": {"player": True, "at": [6, 5]}}
    simulation = Simulation("gallery", map={"size": [10, 10]}, actors=actors)
    host, hero = simulation.actors.values()
    inn = runpy.run_path(ROOT / "maps/gallery/inn.py")
    rules, endings = inn["Noughts"](), []

    @cache
    def go_on(board):
        endings.extend([] if rules.moves(board) else [inn["winner"](board)])
        for move in rules.moves(board):
            simulation.zone.do(f'host.board = "{board}"')
            spoken = len(host.said)
            hero.say(move)
            simulation.expect(lambda spoken=spoken: len(host.said) > spoken, within=10)
            simulation.run(0.5 * ("draw" in host.said[-1]))
            assert host.vars["board"].count("x") == board.count("x") + 1
            go_on(host.vars["board"])

    hero.say("play")
    simulation.run(1)
    go_on(".........")
    assert set(endings) == {"", "o"} and len(endings) > 100


TRAP = """
    from teem import game

    @game
    class Grab:
        "To take the pawn is to lose the queen."
        def turn(self, line): return line.count("/") % 2
        def moves(self, line): return {"": ["wait", "take"], "/take": ["retake"]}.get(line, [])
        def play(self, line, move): return f"{line}/{move}"
        def score(self, line, player): return {"/take": 1, "/take/retake": -8}.get(line, 0)

    @game
    class Careful(Grab):
        def is_quiet(self, line): return not line.endswith("/take")

    @game
    class Cards:
        "A bet wins 1 on a card below 0.7, and else loses 4. The true card is a winner."
        guesses = 64
        def turn(self, state): return "me"
        def moves(self, state): return [] if isinstance(state, tuple) else ["bet", "fold"]
        def play(self, card, move): return float(card), move
        def score(self, end, player): return 0 if end[1] == "fold" else 1 if end[0] < 0.7 else -4
        def guess(self, card, player, draw): return str(draw())

    @game
    class Broken(Grab):
        def score(self, line, player): return 1 / 0
"""


def test_an_unquiet_position_is_searched_deeper():
    simulation, wolf = alone(script=TRAP)
    pondered(simulation, wolf, 'Grab, "", 1')
    assert wolf.best_move == "take"
    pondered(simulation, wolf, 'Careful, "", 1')
    assert wolf.best_move == "wait"


def test_hidden_information_is_sampled():
    simulation, wolf = alone(script=TRAP, seed=1)
    pondered(simulation, wolf, 'Cards, "0.1"')
    assert wolf.best_move == "fold"
    assert -1.3 < float(decisions(wolf, "Cards")[0].values["'bet'"]) < 0


def test_a_game_that_raises_or_is_over_fails_the_task():
    simulation, wolf = alone(script=TRAP)
    wolf.do('ponder(Broken, "")')
    wolf.do('ponder(Grab, "/wait")')
    assert [each.reason for each in simulation.refusals] == ["script_error", "no_move"]
    assert "ZeroDivisionError" in simulation.script_errors[0]
    assert "needs the methods moves, play, score" in faults(
        script="from teem import game\n@game\nclass Half:\n    def turn(self, p): return 1"
    )


def test_many_thinkers_all_finish_and_no_tick_overspends():
    brain = """
        vars: {done: 0}
        rules: [do: 'ponder(Tree, "3:", 3); done += 1']
    """
    more = "{thought_budget: 400, zones: {field: {spawns: [{mob: wolf, at: anywhere, count: 12}]}}}"
    simulation, spent = simulate(brain, more, TREES), [0]
    for _ in range(400):
        simulation.step()
        spent.append(int(tables(simulation).counters.thought_work))
    assert 200 < max(b - a for a, b in pairwise(spent)) <= 440
    assert simulation.value("count(mobs, it.done >= 3)") == 12
