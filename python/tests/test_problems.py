"""Problems and games in plain Python, against plain Python."""

import math
import random
import traceback

import pytest
from subjects import Coins, Faulty, Table, Wythoff

import antipode


def test_greedy_change_fails_first_at_six_and_each_state_is_asked_about_once():
    coins = Coins()
    worst = antipode.compare(coins, solver="greedy").counterexample
    assert (worst.start, worst.length, worst.optimum, worst.optimal_moves) == (6, 3, 2, [3, 3])
    assert max(coins.calls.values()) == 1
    assert antipode.compare(Coins(), policy=lambda owed: 1).max_excess == 75
    assert antipode.audit(Coins(), heuristic="largest").admissible
    assert antipode.audit(Coins(), heuristic=lambda owed: owed).counterexample.state in (3, 4)
    found = antipode.solve(Coins(), start=6, solver="astar", heuristic="largest")
    assert (found.moves, found.optimal) == ([3, 3], True)
    assert antipode.bfs(Coins(most=4)).layers == [1, 3, 1]
    assert antipode.verify(Coins(), start=6, solution=[4, 1, 1]).valid
    assert antipode.solve(Coins(), start=9, goal=0).length == 3
    with pytest.warns(antipode.Note, match="explores"):
        assert antipode.solve(Coins(), start=6, solver="bidirectional").moves == [3, 3]


def test_a_policy_that_fails_is_told_how():
    problem = Table({1: [("a", 2), ("b", 0)], 2: [("a", 1)], 3: [("a", 4)]})
    for move, detail in [("a", "circle"), ("c", "illegal"), (None, "no move")]:
        found = antipode.compare(problem, policy=lambda state, move=move: move)
        assert (found.instances, found.invalid, found.unsolvable) == (2, 2, 1)
        assert detail in found.counterexample.detail
    stuck = antipode.compare(Coins(coins=(3, 5), most=9), solver="greedy")
    assert (stuck.counterexample.start, stuck.unsolvable) == (6, 4)


@pytest.mark.filterwarnings("ignore::antipode.Note")
@pytest.mark.parametrize("seed", range(20))
def test_every_optimal_solver_finds_the_least_cost_of_a_random_graph(seed):
    rng = random.Random(seed)
    # Near the first start no move has a cost, so that costs come as a surprise.
    edges = {
        state: [
            ([state, way], rng.randrange(12), *([rng.randrange(5)] if state < 8 else []))
            for way in range(rng.randrange(4))
        ]
        for state in range(11, 0, -1)
    }
    least = {state: math.inf for state in edges} | {0: 0}
    for state in [*edges] * 12:
        for _, target, *cost in edges[state]:
            least[state] = min(least[state], least[target] + sum(cost or [1]))
    for solver in [None, "dijkstra", "astar", "ida", "bae"]:
        found = antipode.solve(Table(edges), solver=solver)
        assert found.cost == (least[11] if least[11] < math.inf else None)
        assert not found.moves or any(found.moves[0] is edge[0] for edge in edges[11])
    compared = antipode.compare(Table(edges), solver="dijkstra")
    assert compared.total_optimum == sum(cost for cost in least.values() if cost < math.inf)


def test_results_hold_the_very_objects_even_if_they_print_alike():
    class Spot:
        def __repr__(self):
            return "a\n spot"

    first, second, step = Spot(), Spot(), Spot()
    problem = Table({first: [(step, second)], second: [(Spot(), 0)]})
    found = antipode.solve(problem, start=first, goal=second)
    assert found.start is first and found.goal is second and found.moves[0] is step
    assert antipode.diameter(problem).witness.start is first
    assert antipode.graph(problem).to_networkx()[first][second]["move"] is step


def test_an_exception_arrives_as_it_was_raised_with_its_state():
    with pytest.raises(ZeroDivisionError) as caught:
        antipode.bfs(Faulty())
    assert caught.value.__notes__ == ["while Antipode called `successors` on 97"]
    assert traceback.extract_tb(caught.value.__traceback__)[-1].name == "successors"


@pytest.mark.parametrize(
    ("successors", "message"),
    [
        ([("a", [0])], "unhashable"),
        ([("a", 0, -1)], "negative"),
        ([("a", 0, 0.5)], "integer"),
        ([0], r"\(move, state\)"),
        (["ab"], r"\(move, state\)"),
        (None, "iterable"),
    ],
)
def test_a_mistake_in_a_successor_is_named(successors, message):
    for command in [antipode.bfs, antipode.solve, antipode.diameter]:
        with pytest.raises(antipode.InputError, match=message):
            command(Table({1: [("a", 2)], 2: successors}))


def is_cold(heaps):
    low, high = sorted(heaps)
    return low == int((high - low) * (1 + 5**0.5) / 2)


def test_wythoffs_game_is_lost_on_the_golden_lines():
    assert antipode.game(Wythoff(3, 5)).winner == "second"
    assert sorted(antipode.game(Wythoff(2, 2)).winning_moves) == [(0, 0), (1, 2), (2, 1)]
    assert antipode.game(Wythoff(0, 1), misere=True).winner == "second"
    assert antipode.audit(Wythoff(), losing_if=is_cold).holds
    wrong = antipode.audit(Wythoff(), losing_if=lambda heaps: heaps[0] == heaps[1])
    assert (wrong.holds, wrong.false_positive, sum(wrong.false_negative)) == (False, (1, 1), 3)
    assert antipode.audit(Wythoff(), losing_if="a == b").false_positive == (1, 1)
    game = Wythoff(9, 12)
    assert antipode.audit(game, strategy=lambda at: filter(is_cold, game.moves(at))).holds
    lost = antipode.audit(game, strategy=lambda at: game.moves(at)[:1])
    assert lost.counterexample.moves[0].leaves == (0, 12)


def test_a_game_that_never_ends_is_refused():
    class Circle(Wythoff):
        def moves(self, heaps):
            return [heaps[::-1]]

    with pytest.raises(antipode.InputError, match="comes back"):
        antipode.game(Circle(), time_limit=5)
