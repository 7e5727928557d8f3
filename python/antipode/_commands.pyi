# Written by `python -m antipode._stubs`.
# fmt: off
import builtins
from collections.abc import Callable, Iterable
from datetime import timedelta
from os import PathLike
from typing import Any, Literal

from ._results import Graph, Result, Text
from ._yours import Game, Problem

__all__ = ['list', 'bfs', 'diameter', 'solve', 'verify', 'compare', 'hanoi', 'game', 'graph', 'group', 'bounds', 'position', 'scramble', 'reduce', 'audit', 'nimbers', 'play', 'run', 'export', 'check', 'init', 'schema', 'completions', 'BfsResult', 'DiameterResult', 'SolveResult', 'VerifyResult', 'CompareResult', 'GameResult', 'GroupResult', 'BoundsResult', 'ScrambleResult', 'ReduceResult', 'AuditResult', 'NimbersResult']

def list(
    *,
    usage: bool | None = None,
    threads: int | None = None,
    memory: int | str | None = None,
    table_memory: int | str | None = None,
    cache_size: int | str | None = None,
    time_limit: float | str | timedelta | None = None,
) -> Result:
    r"""List the puzzle and game families, with their options and solvers.

    usage: Also report the time taken and the peak memory
    threads: Threads to use [default: one for each core]
    memory: Most resident memory, such as 512M or 4G [default: three quarters of what is available]
    table_memory: Most of that for heuristic tables [default: 1G, or with --memory as much as fits]
    cache_size: Most disk for heuristic tables that are kept between runs [default: 16G]
    time_limit: Stop after this long, such as 90s or 2h, and print what is known
    """

class BfsResult(Result):
    layers: builtins.list[int]
    costs: builtins.list[Any] | None
    states: int | None
    complete: bool
    eccentricity: int | None
    antipode_count: int | None
    antipodes: builtins.list[Any]
    engine: str | None
    estimated_memory: int | None
    block_traffic: int | None
    resumed_from_depth: int | None
    checkpoint_seconds: float | None
    scratch_bytes: int | None
    disk_traffic: int | None
    network_traffic: int | None
    plan: Any | None
    stopped: str | None

def bfs(
    spec: str | PathLike[str] | Problem | Game,
    *,
    start: Any | None = None,
    by_cost: bool | None = None,
    max_depth: int | None = None,
    engine: Literal['auto', 'hash', 'bitmap', 'block', 'frontier'] | None = None,
    no_symmetry: bool | None = None,
    antipodes_file: str | PathLike[str] | None = None,
    checkpoint: str | PathLike[str] | None = None,
    checkpoint_every: float | str | timedelta | None = None,
    scratch: str | PathLike[str] | None = None,
    plan: bool | None = None,
    machines: int | None = None,
    processes: int | None = None,
    hosts: str | PathLike[str] | None = None,
    rank: str | PathLike[str] | None = None,
    moves: str | Iterable[str] | None = None,
    metric: Literal['half', 'quarter', 'forward'] | None = None,
    pattern: str | PathLike[str] | None = None,
    chain: str | None = None,
    abstraction: str | PathLike[str] | None = None,
    usage: bool | None = None,
    threads: int | None = None,
    memory: int | str | None = None,
    table_memory: int | str | None = None,
    cache_size: int | str | None = None,
    time_limit: float | str | timedelta | None = None,
) -> BfsResult:
    r"""Count the states at each distance from one state, and find the farthest.

    spec: A spec such as hanoi:8 or cube:3, or a file; see `antipode list`
    start: Start here; of several, from the nearest [default: the puzzle's start, or else its solved state; for a PSVN file, count the moves to its goals]
    by_cost: Count the states by their least cost, and not by their fewest moves
    max_depth: Stop after this layer
    engine: All give the same counts
    no_symmetry: Store every state, not one of each symmetry class
    antipodes_file: Write every one of the farthest states to this file, one on each line
    checkpoint: Save the search in this folder, and go on from what is there
    checkpoint_every: The least time between two saves [default: 10m]
    scratch: Where states go that do not fit in memory [default: the checkpoint's folder, or the cache]
    plan: Print the memory, disk, traffic and time that the search would need, and do not run it
    machines: The machines to plan for, each with these --threads and this --memory [default: 1]
    processes: Share the search among this many processes on this machine; the limits are those of each
    hosts: Share it among the HOST:PORT lines of this file; run the same command for each line
    rank: The line that this worker is, from 0 [default: the first at which it can listen]
    moves: The generators, such as U,R2; also of a cuboid [default: all but the rotations]
    metric: What counts as one move [default: half; for cycle notation, quarter]
    pattern: Take this as solved; it may make pieces alike and ignore twists
    chain: For `phases`: subgroups to pass through, as in 'U,D,R2,L2,F2,B2; U2,D2,R2,L2,F2,B2'
    abstraction: For a PSVN file: the abstractions to build tables of, as in 'project 1 2 | map 9 5 6 7'
    usage: Also report the time taken and the peak memory
    threads: Threads to use [default: one for each core]
    memory: Most resident memory, such as 512M or 4G [default: three quarters of what is available]
    table_memory: Most of that for heuristic tables [default: 1G, or with --memory as much as fits]
    cache_size: Most disk for heuristic tables that are kept between runs [default: 16G]
    time_limit: Stop after this long, such as 90s or 2h, and print what is known
    """

class DiameterResult(Result):
    diameter: int | None
    lower_bound: int
    witness: Any | None
    radius: int | None
    total_distance: int | None
    states: int
    sources: int
    stopped: str | None

def diameter(
    spec: str | PathLike[str] | Problem | Game,
    *,
    moves: str | Iterable[str] | None = None,
    metric: Literal['half', 'quarter', 'forward'] | None = None,
    pattern: str | PathLike[str] | None = None,
    chain: str | None = None,
    abstraction: str | PathLike[str] | None = None,
    usage: bool | None = None,
    threads: int | None = None,
    memory: int | str | None = None,
    table_memory: int | str | None = None,
    cache_size: int | str | None = None,
    time_limit: float | str | timedelta | None = None,
) -> DiameterResult:
    r"""Find the greatest distance over all pairs of states.

    spec: A spec such as hanoi:8 or cube:3, or a file; see `antipode list`
    moves: The generators, such as U,R2; also of a cuboid [default: all but the rotations]
    metric: What counts as one move [default: half; for cycle notation, quarter]
    pattern: Take this as solved; it may make pieces alike and ignore twists
    chain: For `phases`: subgroups to pass through, as in 'U,D,R2,L2,F2,B2; U2,D2,R2,L2,F2,B2'
    abstraction: For a PSVN file: the abstractions to build tables of, as in 'project 1 2 | map 9 5 6 7'
    usage: Also report the time taken and the peak memory
    threads: Threads to use [default: one for each core]
    memory: Most resident memory, such as 512M or 4G [default: three quarters of what is available]
    table_memory: Most of that for heuristic tables [default: 1G, or with --memory as much as fits]
    cache_size: Most disk for heuristic tables that are kept between runs [default: 16G]
    time_limit: Stop after this long, such as 90s or 2h, and print what is known
    """

class SolveResult(Result):
    moves: builtins.list[Any] | None
    length: int | None
    cost: int | None
    optimal: bool
    lower_bound: int | None
    solvable: bool | None
    solver: str
    checked: str | None
    reason: str | None
    expanded: int | None
    generated: int | None
    search_seconds: float | None
    table_seconds: float | None
    heuristic: str | None
    table_memory: int | None
    nodes: int | None
    nodes_per_second: int | None
    iterations: builtins.list[Any] | None
    solutions: builtins.list[builtins.list[Any]] | None
    solution_count: int | None
    start: Any | None
    goal: Any | None
    gods_number: int | None
    move_budget: int | None
    within_budget: bool | None
    rows: builtins.list[Any] | None
    solved: int
    unsolvable: int
    mismatched: int
    total_length: int
    unfinished: int
    total_cost: int
    stopped: str | None
    classes: Any
    disc_groups: Any
    frame_stewart_length: Any
    long_moves: Any
    long_move_bound: Any
    counting_bound: Any
    times_counting_bound: Any
    moves_per_n2: Any
    moves_log_n_per_n2: Any

def solve(
    spec: str | PathLike[str] | Problem | Game,
    *,
    start: Any | None = None,
    scramble: Any | None = None,
    scramble_file: str | PathLike[str] | None = None,
    random: int | None = None,
    goal: Any | None = None,
    any_rotation: bool | None = None,
    instances: str | PathLike[str] | Iterable[Any] | None = None,
    instance: int | None = None,
    instance_time_limit: float | str | timedelta | None = None,
    column: str | PathLike[str] | None = None,
    numbers: Literal['optima', 'labels'] | None = None,
    solver: str | Callable[..., Any] | None = None,
    heuristic: str | Callable[..., Any] | None = None,
    weight: float | None = None,
    width: int | None = None,
    all: bool | None = None,
    count: bool | None = None,
    max_length: int | None = None,
    solutions: int | None = None,
    length_only: bool | None = None,
    gods_number: bool | None = None,
    moves: str | Iterable[str] | None = None,
    metric: Literal['half', 'quarter', 'forward'] | None = None,
    pattern: str | PathLike[str] | None = None,
    chain: str | None = None,
    abstraction: str | PathLike[str] | None = None,
    usage: bool | None = None,
    threads: int | None = None,
    memory: int | str | None = None,
    table_memory: int | str | None = None,
    cache_size: int | str | None = None,
    time_limit: float | str | timedelta | None = None,
    policy: str | Callable[..., Any] | None = None,
    batched: bool | None = None,
) -> SolveResult:
    r"""Find moves from one position to another.

    spec: A spec such as hanoi:8 or cube:3, or a file; see `antipode list`
    start: Start from this position, or from the one in this file; `solve` takes several, and starts from the nearest [default for Hanoi: the tower on A]
    scramble: Start from where these moves lead
    scramble_file: Start from where the moves in this file lead, or from its one scramble or pattern
    random: Start from a uniformly random position
    goal: The goal, or a file that holds it; of several, any will do [default: solved, or Hanoi's tower on the last peg]
    any_rotation: Accept the goal in any of the file's rotations
    instances: Solve each position in this file, with one set of tables
    instance: Solve only this one of the instances, counting from 1
    instance_time_limit: Give up on a position after this long, and go on to the next
    column: The column of a CSV file that holds the positions [default: the one named scramble, state or the like]
    numbers: What a bare number before each position is [default: optima, unless they count up by one]
    solver: One of the solvers that `antipode list` shows [default: the best for the position]
    heuristic: The estimate that guides the search: auto, zero, tables (the largest that fit, from the start), or one of the puzzle's, such as manhattan, linear-conflict, gap or gap-2
    weight: For weighted-astar: the most that a solution may cost, in optima [default: 1.5]
    width: For beam: the states that it keeps of each layer [default: 1000]
    all: List every shortest solution
    count: Count the shortest solutions, without listing them
    max_length: List every solution of at most so many moves, the shortest first, as they are found
    solutions: End that list after so many
    length_only: Give the length without the moves
    gods_number: Also find God's number, by breadth-first search from the solved state
    moves: The generators, such as U,R2; also of a cuboid [default: all but the rotations]
    metric: What counts as one move [default: half; for cycle notation, quarter]
    pattern: Take this as solved; it may make pieces alike and ignore twists
    chain: For `phases`: subgroups to pass through, as in 'U,D,R2,L2,F2,B2; U2,D2,R2,L2,F2,B2'
    abstraction: For a PSVN file: the abstractions to build tables of, as in 'project 1 2 | map 9 5 6 7'
    usage: Also report the time taken and the peak memory
    threads: Threads to use [default: one for each core]
    memory: Most resident memory, such as 512M or 4G [default: three quarters of what is available]
    table_memory: Most of that for heuristic tables [default: 1G, or with --memory as much as fits]
    cache_size: Most disk for heuristic tables that are kept between runs [default: 16G]
    time_limit: Stop after this long, such as 90s or 2h, and print what is known
    policy: For a Problem: a function from a state to the move to make
    batched: Give the heuristic a NumPy array with a state in each row
    """

class VerifyResult(Result):
    valid: bool
    length: int
    cost: int
    error: str | None
    stopped: str | None

def verify(
    spec: str | PathLike[str] | Problem | Game,
    *,
    start: Any | None = None,
    scramble: Any | None = None,
    scramble_file: str | PathLike[str] | None = None,
    random: int | None = None,
    goal: Any | None = None,
    any_rotation: bool | None = None,
    moves_file: str | PathLike[str] | None = None,
    moves: str | Iterable[str] | None = None,
    metric: Literal['half', 'quarter', 'forward'] | None = None,
    pattern: str | PathLike[str] | None = None,
    chain: str | None = None,
    abstraction: str | PathLike[str] | None = None,
    usage: bool | None = None,
    threads: int | None = None,
    memory: int | str | None = None,
    table_memory: int | str | None = None,
    cache_size: int | str | None = None,
    time_limit: float | str | timedelta | None = None,
    solution: Any | None = None,
) -> VerifyResult:
    r"""Replay a solution, and say whether it is legal and reaches the goal.

    spec: A spec such as hanoi:8 or cube:3, or a file; see `antipode list`
    start: Start from this position, or from the one in this file; `solve` takes several, and starts from the nearest [default for Hanoi: the tower on A]
    scramble: Start from where these moves lead
    scramble_file: Start from where the moves in this file lead, or from its one scramble or pattern
    random: Start from a uniformly random position
    goal: The goal, or a file that holds it; of several, any will do [default: solved, or Hanoi's tower on the last peg]
    any_rotation: Accept the goal in any of the file's rotations
    moves_file: The moves, separated by white space or commas; - is standard input
    moves: The generators, such as U,R2; also of a cuboid [default: all but the rotations]
    metric: What counts as one move [default: half; for cycle notation, quarter]
    pattern: Take this as solved; it may make pieces alike and ignore twists
    chain: For `phases`: subgroups to pass through, as in 'U,D,R2,L2,F2,B2; U2,D2,R2,L2,F2,B2'
    abstraction: For a PSVN file: the abstractions to build tables of, as in 'project 1 2 | map 9 5 6 7'
    usage: Also report the time taken and the peak memory
    threads: Threads to use [default: one for each core]
    memory: Most resident memory, such as 512M or 4G [default: three quarters of what is available]
    table_memory: Most of that for heuristic tables [default: 1G, or with --memory as much as fits]
    cache_size: Most disk for heuristic tables that are kept between runs [default: 16G]
    time_limit: Stop after this long, such as 90s or 2h, and print what is known
    solution: The moves themselves, in the place of a file
    """

class CompareResult(Result):
    instances: int
    suboptimal: int
    invalid: int
    unsolvable: int | None
    max_excess: int
    max_ratio: float | None
    mean_ratio: float | None
    total_length: int
    total_optimum: int
    replayed: bool
    oracle: str
    counterexample: Any | None
    complete: bool | None
    verdicts: Any | None
    shrunk: Any | None
    saved: str | None
    stopped: str | None

def compare(
    spec: str | PathLike[str] | Problem | Game,
    *,
    solver: str | Callable[..., Any] | None = None,
    heuristic: str | Callable[..., Any] | None = None,
    weight: float | None = None,
    width: int | None = None,
    command: str | PathLike[str] | None = None,
    timeout: float | str | timedelta | None = None,
    max_moves: int | None = None,
    no_save: bool | None = None,
    sample: int | None = None,
    seed: int | None = None,
    replay: bool | None = None,
    counterexample_file: str | PathLike[str] | None = None,
    moves: str | Iterable[str] | None = None,
    metric: Literal['half', 'quarter', 'forward'] | None = None,
    pattern: str | PathLike[str] | None = None,
    chain: str | None = None,
    abstraction: str | PathLike[str] | None = None,
    usage: bool | None = None,
    threads: int | None = None,
    memory: int | str | None = None,
    table_memory: int | str | None = None,
    cache_size: int | str | None = None,
    time_limit: float | str | timedelta | None = None,
    policy: str | Callable[..., Any] | None = None,
    batched: bool | None = None,
) -> CompareResult:
    r"""Check a solver, or your own program, against breadth-first search on every instance.

    spec: A spec such as hanoi:8 or cube:3, or a file; see `antipode list`
    solver: The solver to check
    heuristic: The estimate that guides the search: auto, zero, tables (the largest that fit, from the start), or one of the puzzle's, such as manhattan, linear-conflict, gap or gap-2
    weight: For weighted-astar: the most that a solution may cost, in optima [default: 1.5]
    width: For beam: the states that it keeps of each layer [default: 1000]
    command: Your own program to check, which is run once for each instance
    timeout: How long the program may take over one instance
    max_moves: For a program on a contest task such as New Hanoi, sample only instances with at most so many moves [default: 10000]
    no_save: Do not save the program's counterexample
    sample: Check this many random instances instead of all
    seed: The seed of the sample
    replay: Replay every solution, however long that takes
    counterexample_file: Save the smallest counterexample as an input file [default with --command: antipode-counterexample.in, with a right answer beside it]
    moves: The generators, such as U,R2; also of a cuboid [default: all but the rotations]
    metric: What counts as one move [default: half; for cycle notation, quarter]
    pattern: Take this as solved; it may make pieces alike and ignore twists
    chain: For `phases`: subgroups to pass through, as in 'U,D,R2,L2,F2,B2; U2,D2,R2,L2,F2,B2'
    abstraction: For a PSVN file: the abstractions to build tables of, as in 'project 1 2 | map 9 5 6 7'
    usage: Also report the time taken and the peak memory
    threads: Threads to use [default: one for each core]
    memory: Most resident memory, such as 512M or 4G [default: three quarters of what is available]
    table_memory: Most of that for heuristic tables [default: 1G, or with --memory as much as fits]
    cache_size: Most disk for heuristic tables that are kept between runs [default: 16G]
    time_limit: Stop after this long, such as 90s or 2h, and print what is known
    policy: For a Problem: a function from a state to the move to make
    batched: Give the heuristic a NumPy array with a state in each row
    """

def hanoi(
    file: str | PathLike[str] | None = None,
    *,
    solver: Literal['exact', 'greedy'] | None = None,
    usage: bool | None = None,
    threads: int | None = None,
    memory: int | str | None = None,
    table_memory: int | str | None = None,
    cache_size: int | str | None = None,
    time_limit: float | str | timedelta | None = None,
) -> Text:
    r"""Answer the classic task, New Hanoi or UVa 10795, each in its own format.

    file: The input: a number of discs, and for New Hanoi three start pegs and three goal pegs; or the cases of UVa 10795 [default: standard input]
    solver: How to answer New Hanoi and UVa 10795
    usage: Also report the time taken and the peak memory
    threads: Threads to use [default: one for each core]
    memory: Most resident memory, such as 512M or 4G [default: three quarters of what is available]
    table_memory: Most of that for heuristic tables [default: 1G, or with --memory as much as fits]
    cache_size: Most disk for heuristic tables that are kept between runs [default: 16G]
    time_limit: Stop after this long, such as 90s or 2h, and print what is known
    """

class GameResult(Result):
    winner: str | None
    draw: bool
    grundy: int | None
    winning_moves: builtins.list[Any]
    winning_move_count: int | None
    method: str
    positions_checked: int
    rule_agrees: bool | None
    length: int | None
    proof: str
    caveat: str | None
    stopped: str | None

def game(
    spec: str | PathLike[str] | Problem | Game,
    *,
    usage: bool | None = None,
    threads: int | None = None,
    memory: int | str | None = None,
    table_memory: int | str | None = None,
    cache_size: int | str | None = None,
    time_limit: float | str | timedelta | None = None,
    misere: bool | None = None,
) -> GameResult:
    r"""Solve a two-player game: the winner and every winning move.

    spec: The game, such as nim:7,8,9; see `antipode list`
    usage: Also report the time taken and the peak memory
    threads: Threads to use [default: one for each core]
    memory: Most resident memory, such as 512M or 4G [default: three quarters of what is available]
    table_memory: Most of that for heuristic tables [default: 1G, or with --memory as much as fits]
    cache_size: Most disk for heuristic tables that are kept between runs [default: 16G]
    time_limit: Stop after this long, such as 90s or 2h, and print what is known
    misere: Whoever cannot move wins
    """

def graph(
    spec: str | PathLike[str] | Problem | Game,
    *,
    format: Literal['dot', 'graphml', 'svg'] | None = None,
    path: str | PathLike[str] | Iterable[str] | None = None,
    start: Any | None = None,
    scramble: Any | None = None,
    scramble_file: str | PathLike[str] | None = None,
    random: int | None = None,
    goal: Any | None = None,
    any_rotation: bool | None = None,
    moves: str | Iterable[str] | None = None,
    metric: Literal['half', 'quarter', 'forward'] | None = None,
    pattern: str | PathLike[str] | None = None,
    chain: str | None = None,
    abstraction: str | PathLike[str] | None = None,
    usage: bool | None = None,
    threads: int | None = None,
    memory: int | str | None = None,
    table_memory: int | str | None = None,
    cache_size: int | str | None = None,
    time_limit: float | str | timedelta | None = None,
) -> Graph:
    r"""Write the whole state graph for Graphviz or a graph editor, or draw it.

    spec: A spec such as hanoi:8 or cube:3, or a file; see `antipode list`
    format: What to write
    path: In the picture, mark this solver's way from the start to the goal; repeat it for more [default, if there is a start: the best solver]
    start: Start from this position, or from the one in this file; `solve` takes several, and starts from the nearest [default for Hanoi: the tower on A]
    scramble: Start from where these moves lead
    scramble_file: Start from where the moves in this file lead, or from its one scramble or pattern
    random: Start from a uniformly random position
    goal: The goal, or a file that holds it; of several, any will do [default: solved, or Hanoi's tower on the last peg]
    any_rotation: Accept the goal in any of the file's rotations
    moves: The generators, such as U,R2; also of a cuboid [default: all but the rotations]
    metric: What counts as one move [default: half; for cycle notation, quarter]
    pattern: Take this as solved; it may make pieces alike and ignore twists
    chain: For `phases`: subgroups to pass through, as in 'U,D,R2,L2,F2,B2; U2,D2,R2,L2,F2,B2'
    abstraction: For a PSVN file: the abstractions to build tables of, as in 'project 1 2 | map 9 5 6 7'
    usage: Also report the time taken and the peak memory
    threads: Threads to use [default: one for each core]
    memory: Most resident memory, such as 512M or 4G [default: three quarters of what is available]
    table_memory: Most of that for heuristic tables [default: 1G, or with --memory as much as fits]
    cache_size: Most disk for heuristic tables that are kept between runs [default: 16G]
    time_limit: Stop after this long, such as 90s or 2h, and print what is known
    """

class GroupResult(Result):
    order: int
    states: int | None
    generators: builtins.list[str]
    member: bool | None
    position_order: int | None
    start: Any | None
    stopped: str | None

def group(
    spec: str | PathLike[str] | Problem | Game,
    *,
    start: Any | None = None,
    scramble: Any | None = None,
    scramble_file: str | PathLike[str] | None = None,
    random: int | None = None,
    goal: Any | None = None,
    any_rotation: bool | None = None,
    moves: str | Iterable[str] | None = None,
    metric: Literal['half', 'quarter', 'forward'] | None = None,
    pattern: str | PathLike[str] | None = None,
    chain: str | None = None,
    abstraction: str | PathLike[str] | None = None,
    usage: bool | None = None,
    threads: int | None = None,
    memory: int | str | None = None,
    table_memory: int | str | None = None,
    cache_size: int | str | None = None,
    time_limit: float | str | timedelta | None = None,
) -> GroupResult:
    r"""Give the order of a puzzle's group, whether a position belongs to it, and that position's order.

    spec: A spec such as hanoi:8 or cube:3, or a file; see `antipode list`
    start: Start from this position, or from the one in this file; `solve` takes several, and starts from the nearest [default for Hanoi: the tower on A]
    scramble: Start from where these moves lead
    scramble_file: Start from where the moves in this file lead, or from its one scramble or pattern
    random: Start from a uniformly random position
    goal: The goal, or a file that holds it; of several, any will do [default: solved, or Hanoi's tower on the last peg]
    any_rotation: Accept the goal in any of the file's rotations
    moves: The generators, such as U,R2; also of a cuboid [default: all but the rotations]
    metric: What counts as one move [default: half; for cycle notation, quarter]
    pattern: Take this as solved; it may make pieces alike and ignore twists
    chain: For `phases`: subgroups to pass through, as in 'U,D,R2,L2,F2,B2; U2,D2,R2,L2,F2,B2'
    abstraction: For a PSVN file: the abstractions to build tables of, as in 'project 1 2 | map 9 5 6 7'
    usage: Also report the time taken and the peak memory
    threads: Threads to use [default: one for each core]
    memory: Most resident memory, such as 512M or 4G [default: three quarters of what is available]
    table_memory: Most of that for heuristic tables [default: 1G, or with --memory as much as fits]
    cache_size: Most disk for heuristic tables that are kept between runs [default: 16G]
    time_limit: Stop after this long, such as 90s or 2h, and print what is known
    """

class BoundsResult(Result):
    states: int | None
    log10_states: float
    lower_bound: int
    method: str
    stopped: str | None

def bounds(
    spec: str | PathLike[str] | Problem | Game,
    *,
    moves: str | Iterable[str] | None = None,
    metric: Literal['half', 'quarter', 'forward'] | None = None,
    pattern: str | PathLike[str] | None = None,
    chain: str | None = None,
    abstraction: str | PathLike[str] | None = None,
    usage: bool | None = None,
    threads: int | None = None,
    memory: int | str | None = None,
    table_memory: int | str | None = None,
    cache_size: int | str | None = None,
    time_limit: float | str | timedelta | None = None,
) -> BoundsResult:
    r"""Count the positions of an n×n×1, an n×n×n or a puzzle file, and the moves that some must need.

    spec: A spec such as hanoi:8 or cube:3, or a file; see `antipode list`
    moves: The generators, such as U,R2; also of a cuboid [default: all but the rotations]
    metric: What counts as one move [default: half; for cycle notation, quarter]
    pattern: Take this as solved; it may make pieces alike and ignore twists
    chain: For `phases`: subgroups to pass through, as in 'U,D,R2,L2,F2,B2; U2,D2,R2,L2,F2,B2'
    abstraction: For a PSVN file: the abstractions to build tables of, as in 'project 1 2 | map 9 5 6 7'
    usage: Also report the time taken and the peak memory
    threads: Threads to use [default: one for each core]
    memory: Most resident memory, such as 512M or 4G [default: three quarters of what is available]
    table_memory: Most of that for heuristic tables [default: 1G, or with --memory as much as fits]
    cache_size: Most disk for heuristic tables that are kept between runs [default: 16G]
    time_limit: Stop after this long, such as 90s or 2h, and print what is known
    """

def position(
    spec: str | PathLike[str] | Problem | Game,
    *,
    start: Any | None = None,
    scramble: Any | None = None,
    scramble_file: str | PathLike[str] | None = None,
    random: int | None = None,
    goal: Any | None = None,
    any_rotation: bool | None = None,
    format: Literal['facelets', 'text', 'svg', 'state'] | None = None,
    out: str | PathLike[str] | None = None,
    moves: str | Iterable[str] | None = None,
    metric: Literal['half', 'quarter', 'forward'] | None = None,
    pattern: str | PathLike[str] | None = None,
    chain: str | None = None,
    abstraction: str | PathLike[str] | None = None,
    usage: bool | None = None,
    threads: int | None = None,
    memory: int | str | None = None,
    table_memory: int | str | None = None,
    cache_size: int | str | None = None,
    time_limit: float | str | timedelta | None = None,
) -> Text:
    r"""Write a position to a file, or draw that of a cuboid.

    spec: A spec such as hanoi:8 or cube:3, or a file; see `antipode list`
    start: Start from this position, or from the one in this file; `solve` takes several, and starts from the nearest [default for Hanoi: the tower on A]
    scramble: Start from where these moves lead
    scramble_file: Start from where the moves in this file lead, or from its one scramble or pattern
    random: Start from a uniformly random position
    goal: The goal, or a file that holds it; of several, any will do [default: solved, or Hanoi's tower on the last peg]
    any_rotation: Accept the goal in any of the file's rotations
    format: [default: facelets for a cuboid, and otherwise state]
    out: Write to this file instead of standard output
    moves: The generators, such as U,R2; also of a cuboid [default: all but the rotations]
    metric: What counts as one move [default: half; for cycle notation, quarter]
    pattern: Take this as solved; it may make pieces alike and ignore twists
    chain: For `phases`: subgroups to pass through, as in 'U,D,R2,L2,F2,B2; U2,D2,R2,L2,F2,B2'
    abstraction: For a PSVN file: the abstractions to build tables of, as in 'project 1 2 | map 9 5 6 7'
    usage: Also report the time taken and the peak memory
    threads: Threads to use [default: one for each core]
    memory: Most resident memory, such as 512M or 4G [default: three quarters of what is available]
    table_memory: Most of that for heuristic tables [default: 1G, or with --memory as much as fits]
    cache_size: Most disk for heuristic tables that are kept between runs [default: 16G]
    time_limit: Stop after this long, such as 90s or 2h, and print what is known
    """

class ScrambleResult(Result):
    scrambles: builtins.list[builtins.list[Any]]
    positions: builtins.list[str]
    solver: str
    stopped: str | None

def scramble(
    spec: str | PathLike[str] | Problem | Game,
    *,
    random: int | None = None,
    count: int | None = None,
    moves: str | Iterable[str] | None = None,
    metric: Literal['half', 'quarter', 'forward'] | None = None,
    pattern: str | PathLike[str] | None = None,
    chain: str | None = None,
    abstraction: str | PathLike[str] | None = None,
    usage: bool | None = None,
    threads: int | None = None,
    memory: int | str | None = None,
    table_memory: int | str | None = None,
    cache_size: int | str | None = None,
    time_limit: float | str | timedelta | None = None,
) -> ScrambleResult:
    r"""Print moves that lead to a uniformly random position.

    spec: A spec such as hanoi:8 or cube:3, or a file; see `antipode list`
    random: Lead to the position that `solve --random SEED` starts from
    count: So many, from that seed upward
    moves: The generators, such as U,R2; also of a cuboid [default: all but the rotations]
    metric: What counts as one move [default: half; for cycle notation, quarter]
    pattern: Take this as solved; it may make pieces alike and ignore twists
    chain: For `phases`: subgroups to pass through, as in 'U,D,R2,L2,F2,B2; U2,D2,R2,L2,F2,B2'
    abstraction: For a PSVN file: the abstractions to build tables of, as in 'project 1 2 | map 9 5 6 7'
    usage: Also report the time taken and the peak memory
    threads: Threads to use [default: one for each core]
    memory: Most resident memory, such as 512M or 4G [default: three quarters of what is available]
    table_memory: Most of that for heuristic tables [default: 1G, or with --memory as much as fits]
    cache_size: Most disk for heuristic tables that are kept between runs [default: 16G]
    time_limit: Stop after this long, such as 90s or 2h, and print what is known
    """

class ReduceResult(Result):
    variables: int
    clauses: int
    n: int
    cuboid: str
    move_budget: int
    facelets: str | None
    satisfiable: bool | None
    assignment: builtins.list[Any] | None
    moves: builtins.list[Any] | None
    error: str | None
    stopped: str | None

def reduce(
    formula: str | PathLike[str],
    *,
    out: str | PathLike[str] | None = None,
    solve: bool | None = None,
    moves_file: str | PathLike[str] | None = None,
    usage: bool | None = None,
    threads: int | None = None,
    memory: int | str | None = None,
    table_memory: int | str | None = None,
    cache_size: int | str | None = None,
    time_limit: float | str | timedelta | None = None,
) -> ReduceResult:
    r"""Turn a Not-All-Equal 3-SAT formula into a masked position, or a solution into an assignment.

    formula: A Not-All-Equal 3-SAT formula in DIMACS form; - is standard input
    out: Write the facelet file here instead of to standard output
    solve: Decide the formula by solving the position within its budget
    moves_file: Turn this solution of the position into an assignment
    usage: Also report the time taken and the peak memory
    threads: Threads to use [default: one for each core]
    memory: Most resident memory, such as 512M or 4G [default: three quarters of what is available]
    table_memory: Most of that for heuristic tables [default: 1G, or with --memory as much as fits]
    cache_size: Most disk for heuristic tables that are kept between runs [default: 16G]
    time_limit: Stop after this long, such as 90s or 2h, and print what is known
    """

class AuditResult(Result):
    winner: str | None
    draw: bool
    side: str | None
    holds: bool | None
    method: str
    proof: str | None
    counterexample: Any | None
    losing_move: Any | None
    losing_line: str | None
    some_choice_wins: bool | None
    smallest_failing: str | None
    shrunk: Any | None
    positions: int | None
    false_positive: Any | None
    false_negative: Any | None
    false_positives: int | None
    false_negatives: int | None
    caveat: str | None
    heuristic: str | None
    admissible: bool | None
    consistent: bool | None
    stopped: str | None

def audit(
    spec: str | PathLike[str] | Problem | Game,
    *,
    strategy: str | Callable[..., Any] | None = None,
    losing_if: str | Callable[..., Any] | None = None,
    command: str | PathLike[str] | None = None,
    heuristic: str | Callable[..., Any] | None = None,
    timeout: float | str | timedelta | None = None,
    moves: str | Iterable[str] | None = None,
    metric: Literal['half', 'quarter', 'forward'] | None = None,
    pattern: str | PathLike[str] | None = None,
    chain: str | None = None,
    abstraction: str | PathLike[str] | None = None,
    usage: bool | None = None,
    threads: int | None = None,
    memory: int | str | None = None,
    table_memory: int | str | None = None,
    cache_size: int | str | None = None,
    time_limit: float | str | timedelta | None = None,
    batched: bool | None = None,
    misere: bool | None = None,
) -> AuditResult:
    r"""Check a strategy, a rule or a program against every reply.

    spec: A spec such as hanoi:8 or cube:3, or a file; see `antipode list`
    strategy: One of the game's strategies that `antipode list` shows
    losing_if: A rule for when the player to move loses, such as '(a ^ b ^ c) == 0'
    command: A program that plays the side that can win, a line for each question
    heuristic: For a puzzle: one of its heuristics, to test whether it is admissible and consistent
    timeout: How long the program may take over one answer
    moves: The generators, such as U,R2; also of a cuboid [default: all but the rotations]
    metric: What counts as one move [default: half; for cycle notation, quarter]
    pattern: Take this as solved; it may make pieces alike and ignore twists
    chain: For `phases`: subgroups to pass through, as in 'U,D,R2,L2,F2,B2; U2,D2,R2,L2,F2,B2'
    abstraction: For a PSVN file: the abstractions to build tables of, as in 'project 1 2 | map 9 5 6 7'
    usage: Also report the time taken and the peak memory
    threads: Threads to use [default: one for each core]
    memory: Most resident memory, such as 512M or 4G [default: three quarters of what is available]
    table_memory: Most of that for heuristic tables [default: 1G, or with --memory as much as fits]
    cache_size: Most disk for heuristic tables that are kept between runs [default: 16G]
    time_limit: Stop after this long, such as 90s or 2h, and print what is known
    batched: Give the heuristic a NumPy array with a state in each row
    misere: Whoever cannot move wins
    """

class NimbersResult(Result):
    values: builtins.list[int] | None
    period: int | None
    preperiod: int | None
    max: int
    max_at: int
    computed: int
    stopped: str | None

def nimbers(
    spec: str | PathLike[str] | Problem | Game,
    *,
    method: Literal['auto', 'sparse', 'plain'] | None = None,
    list: int | None = None,
    usage: bool | None = None,
    threads: int | None = None,
    memory: int | str | None = None,
    table_memory: int | str | None = None,
    cache_size: int | str | None = None,
    time_limit: float | str | timedelta | None = None,
) -> NimbersResult:
    r"""Compute the Grundy values of a subtraction or octal game, and prove their period.

    spec: A subtraction or octal game and its largest heap, such as octal:1000,code=0.77
    method: All give the same values
    list: List the values of this many heaps, from the empty one
    usage: Also report the time taken and the peak memory
    threads: Threads to use [default: one for each core]
    memory: Most resident memory, such as 512M or 4G [default: three quarters of what is available]
    table_memory: Most of that for heuristic tables [default: 1G, or with --memory as much as fits]
    cache_size: Most disk for heuristic tables that are kept between runs [default: 16G]
    time_limit: Stop after this long, such as 90s or 2h, and print what is known
    """

def play(
    spec: str | PathLike[str] | Problem | Game,
    *,
    second: bool | None = None,
    usage: bool | None = None,
    threads: int | None = None,
    memory: int | str | None = None,
    table_memory: int | str | None = None,
    cache_size: int | str | None = None,
    time_limit: float | str | timedelta | None = None,
) -> None:
    r"""Play a game against the engine.

    spec: The game, such as nim:7,8,9; see `antipode list`
    second: Let the engine move first
    usage: Also report the time taken and the peak memory
    threads: Threads to use [default: one for each core]
    memory: Most resident memory, such as 512M or 4G [default: three quarters of what is available]
    table_memory: Most of that for heuristic tables [default: 1G, or with --memory as much as fits]
    cache_size: Most disk for heuristic tables that are kept between runs [default: 16G]
    time_limit: Stop after this long, such as 90s or 2h, and print what is known
    """

def run(
    config: str | PathLike[str],
    *,
    out: str | PathLike[str] | None = None,
    filter: str | PathLike[str] | Iterable[str] | None = None,
    force: bool | None = None,
    dry_run: bool | None = None,
    shard: str | PathLike[str] | None = None,
    slurm: bool | None = None,
    shards: int | None = None,
    usage: bool | None = None,
    threads: int | None = None,
    memory: int | str | None = None,
    table_memory: int | str | None = None,
    cache_size: int | str | None = None,
    time_limit: float | str | timedelta | None = None,
) -> Result:
    r"""Run the unfinished jobs of an experiment file, and store their records, tables and page.

    config: A TOML or JSON file, or the name of a shipped experiment
    out: Where to store the results [default: results/NAME]
    filter: Run the jobs that have this KEY=VALUE, or this text in their command or title; repeat it to narrow
    force: Also run the jobs that have finished before
    dry_run: List the jobs with their estimates, and run none
    shard: Run one of N shares of the jobs, counted from 1; all may run at once into one folder
    slurm: Submit the shares as a Slurm job array; the limits are those of each
    shards: How many shares to submit [default: one for each job, up to 100]
    usage: Also report the time taken and the peak memory
    threads: Threads to use [default: one for each core]
    memory: Most resident memory, such as 512M or 4G [default: three quarters of what is available]
    table_memory: Most of that for heuristic tables [default: 1G, or with --memory as much as fits]
    cache_size: Most disk for heuristic tables that are kept between runs [default: 16G]
    time_limit: Stop after this long, such as 90s or 2h, and print what is known
    """

def export(
    folder: str | PathLike[str],
    *,
    format: Literal['csv', 'markdown', 'latex', 'json', 'text', 'html', 'bfile'] | None = None,
    filter: str | PathLike[str] | Iterable[str] | None = None,
    columns: str | Iterable[str] | None = None,
    pivot: str | PathLike[str] | None = None,
    values: str | PathLike[str] | None = None,
    long: Literal['layers', 'values', 'rows', 'iterations'] | None = None,
    summary: str | PathLike[str] | None = None,
    usage: bool | None = None,
    threads: int | None = None,
    memory: int | str | None = None,
    table_memory: int | str | None = None,
    cache_size: int | str | None = None,
    time_limit: float | str | timedelta | None = None,
) -> Any:
    r"""Print stored results as a table with a row for each job, or as a page.

    folder: A folder that `run` wrote
    format: The format [default: text]
    filter: Keep the jobs that have this KEY=VALUE, or this text in their command or title; repeat it to narrow
    columns: Keep these columns, in this order
    pivot: Give each value of this column a column of its own; --columns then names the rows
    values: What fills the pivot's columns
    long: Print a row for each item of this list, rather than for each job
    summary: Print a row for each value of this key, such as solver: how many of its jobs finished, and the mean, median and geometric mean of each figure over the instances that every row finished
    usage: Also report the time taken and the peak memory
    threads: Threads to use [default: one for each core]
    memory: Most resident memory, such as 512M or 4G [default: three quarters of what is available]
    table_memory: Most of that for heuristic tables [default: 1G, or with --memory as much as fits]
    cache_size: Most disk for heuristic tables that are kept between runs [default: 16G]
    time_limit: Stop after this long, such as 90s or 2h, and print what is known
    """

def check(
    folder: str | PathLike[str],
    *,
    filter: str | PathLike[str] | Iterable[str] | None = None,
    max_seconds: int | None = None,
    run_programs: bool | None = None,
    usage: bool | None = None,
    threads: int | None = None,
    memory: int | str | None = None,
    table_memory: int | str | None = None,
    cache_size: int | str | None = None,
    time_limit: float | str | timedelta | None = None,
) -> Result:
    r"""Compute stored results again, by another engine where there is one, and report any difference.

    folder: A folder that `run` wrote
    filter: Check the jobs that have this KEY=VALUE, or this text in their command or title
    max_seconds: Skip the jobs that took longer than this many seconds
    run_programs: Also run the programs that stored jobs name with --command, and their Python files; only for a folder that you trust
    usage: Also report the time taken and the peak memory
    threads: Threads to use [default: one for each core]
    memory: Most resident memory, such as 512M or 4G [default: three quarters of what is available]
    table_memory: Most of that for heuristic tables [default: 1G, or with --memory as much as fits]
    cache_size: Most disk for heuristic tables that are kept between runs [default: 16G]
    time_limit: Stop after this long, such as 90s or 2h, and print what is known
    """

def init(
    file: str | PathLike[str] | None = None,
    *,
    usage: bool | None = None,
    threads: int | None = None,
    memory: int | str | None = None,
    table_memory: int | str | None = None,
    cache_size: int | str | None = None,
    time_limit: float | str | timedelta | None = None,
) -> Result:
    r"""Write a commented experiment file to start from.

    file: The file, which must not exist yet
    usage: Also report the time taken and the peak memory
    threads: Threads to use [default: one for each core]
    memory: Most resident memory, such as 512M or 4G [default: three quarters of what is available]
    table_memory: Most of that for heuristic tables [default: 1G, or with --memory as much as fits]
    cache_size: Most disk for heuristic tables that are kept between runs [default: 16G]
    time_limit: Stop after this long, such as 90s or 2h, and print what is known
    """

def schema(
    *,
    usage: bool | None = None,
    threads: int | None = None,
    memory: int | str | None = None,
    table_memory: int | str | None = None,
    cache_size: int | str | None = None,
    time_limit: float | str | timedelta | None = None,
) -> dict[str, Any]:
    r"""Print the JSON Schema of experiment files, for editors.

    usage: Also report the time taken and the peak memory
    threads: Threads to use [default: one for each core]
    memory: Most resident memory, such as 512M or 4G [default: three quarters of what is available]
    table_memory: Most of that for heuristic tables [default: 1G, or with --memory as much as fits]
    cache_size: Most disk for heuristic tables that are kept between runs [default: 16G]
    time_limit: Stop after this long, such as 90s or 2h, and print what is known
    """

def completions(
    shell: Literal['bash', 'elvish', 'fish', 'powershell', 'zsh'],
    *,
    usage: bool | None = None,
    threads: int | None = None,
    memory: int | str | None = None,
    table_memory: int | str | None = None,
    cache_size: int | str | None = None,
    time_limit: float | str | timedelta | None = None,
) -> Text:
    r"""Print a script that completes commands and options in a shell.

    shell: The shell
    usage: Also report the time taken and the peak memory
    threads: Threads to use [default: one for each core]
    memory: Most resident memory, such as 512M or 4G [default: three quarters of what is available]
    table_memory: Most of that for heuristic tables [default: 1G, or with --memory as much as fits]
    cache_size: Most disk for heuristic tables that are kept between runs [default: 16G]
    time_limit: Stop after this long, such as 90s or 2h, and print what is known
    """
