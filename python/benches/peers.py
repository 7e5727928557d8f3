"""The Python package beside what its users would otherwise run. It prints a table of
docs/performance.md. The rows of CayleyPy need that package."""

import statistics
import time
from collections.abc import Callable, Iterable
from typing import Any

import numpy

import antipode

RUNS = 5


class Pancakes(antipode.Problem):
    def starts(self) -> list[tuple[int, ...]]:
        return [tuple(range(9))]

    def successors(self, stack: tuple[int, ...]) -> list[tuple[int, tuple[int, ...]]]:
        return [(flip, stack[flip - 1 :: -1] + stack[flip:]) for flip in range(2, 10)]


class Coins(antipode.Problem):
    coins = (1, 3, 4)

    def starts(self) -> range:
        return range(1_000_000, 0, -1)

    def successors(self, owed: int) -> list[tuple[int, int]]:
        return [(coin, owed - coin) for coin in self.coins if coin <= owed]

    def is_goal(self, owed: int) -> bool:
        return owed == 0

    @antipode.policy
    def greedy(self, owed: int) -> int:
        return max(coin for coin in self.coins if coin <= owed)


def timed(work: Callable[[], Any]) -> tuple[float, Any]:
    started = time.perf_counter()
    answer = work()
    return time.perf_counter() - started, answer


def row(work: str, ours: Iterable[float], peer: str, theirs: Iterable[float]) -> None:
    own, other = statistics.median(ours), statistics.median(theirs)
    print(f"| {work} | {own:.3g} | {peer} | {other:.3g} | {own / other:.3g} |", flush=True)


def race(
    work: str, ours: Callable[[], Any], peer: str, theirs: Callable[[], Any], runs: int = RUNS
) -> None:
    """Runs the two by turns. The peer's answer, if it gives one, must be ours."""
    pairs = [(timed(ours), timed(theirs)) for _ in range(runs)]
    assert all(other[1] in (None, own[1]) for own, other in pairs), work
    row(work, (own[0] for own, _ in pairs), peer, (other[0] for _, other in pairs))


def plain_layers(problem: Pancakes) -> list[int]:
    layer, counts = problem.starts(), []
    seen = set(layer)
    while layer:
        counts.append(len(layer))
        following = []
        for state in layer:
            for _, after in problem.successors(state):
                if after not in seen:
                    seen.add(after)
                    following.append(after)
        layer = following
    return counts


def callbacks_alone(problem: Coins) -> None:
    for owed in problem.starts():
        problem.successors(owed)
        problem.is_goal(owed)
        problem.greedy(owed)


def beam() -> None:
    """The heuristic counts gaps, and breaks ties by a small network with random weights."""
    count, rng = 40, numpy.random.default_rng(0)
    first, second = (rng.normal(size=size).astype("f4") for size in [(count, 256), (256, 256)])
    inside: list[float] = []

    def estimate(stacks: Any) -> Any:
        started = time.perf_counter()
        hidden = numpy.tanh(numpy.tanh(stacks.astype("f4") @ first / count) @ second)
        gaps = (numpy.abs(numpy.diff(stacks, append=count + 1)) != 1).sum(axis=1)
        inside[-1] += time.perf_counter() - started
        return gaps + hidden[:, 0] / 4

    def solve() -> None:
        inside.append(0.0)
        spec = f"pancake:{count}"
        assert antipode.solve(spec, random=1, solver="beam", heuristic=estimate, batched=True).moves

    whole = [timed(solve)[0] for _ in range(RUNS)]
    row("`beam` on 40 pancakes, with a batched NumPy network", whole, "The heuristic alone", inside)


def groups() -> None:
    try:
        from cayleypy import CayleyGraph, PermutationGroups, Puzzles
    except ImportError:
        print("| Permutation groups | skipped: CayleyPy is not installed | | | |")
        return
    for name, definition, spec in [
        ("ten pancakes", PermutationGroups.pancake(10), None),
        ("LRX on ten points", PermutationGroups.lrx(10), None),
        ("the 2×2×2 in quarter turns", Puzzles.rubik_cube(2, "fixed_QTM"), "cube:2,metric=qtm"),
    ]:
        own = spec or antipode.permutations(definition.generators_permutations)

        def ours(spec: str = own) -> Any:
            return antipode.bfs(spec).layers

        def theirs(definition: Any = definition) -> Any:
            return CayleyGraph(definition, device="cpu").bfs().layer_sizes

        race(f"The layers of {name}", ours, "CayleyPy", theirs, runs=3)


def main() -> None:
    print("| Work | Seconds | Against | Seconds | Our time, in theirs |\n|---|---|---|---|---|")
    stacks, coins = Pancakes(), Coins()
    race(
        "`bfs` of nine pancakes as a `Problem`",
        lambda: antipode.bfs(stacks).layers,
        "A plain search with a `set`",
        lambda: plain_layers(stacks),
    )
    race(
        "`compare` over a million starts",
        lambda: antipode.compare(coins, solver="greedy"),
        "The callbacks alone",
        lambda: callbacks_alone(coins),
    )
    beam()
    groups()
    calls = [timed(lambda: antipode.bfs("hanoi:1"))[0] for _ in range(1000)]
    print(f'| `bfs("hanoi:1")` | {statistics.median(calls):.2g} | | | |')


if __name__ == "__main__":
    main()
