"""Problems and games for the tests, which also load this file by its name."""

from collections import Counter

import antipode


class Coins(antipode.Problem):
    def __init__(self, coins=(1, 3, 4), most=100):
        self.coins, self.most, self.calls = coins, most, Counter()

    def starts(self):
        return range(self.most, 0, -1)

    def successors(self, owed):
        self.calls["successors", owed] += 1
        return [(coin, owed - coin) for coin in self.coins if coin <= owed]

    def is_goal(self, owed):
        self.calls["is_goal", owed] += 1
        return owed == 0

    @antipode.policy
    def greedy(self, owed):
        self.calls["greedy", owed] += 1
        return max(coin for coin in self.coins if coin <= owed)

    @antipode.heuristic
    def largest(self, owed):
        return owed // max(self.coins)


class Table(antipode.Problem):
    """A graph as a dictionary from each state to its successors. The goal is 0."""

    def __init__(self, edges):
        self.edges = edges

    def starts(self):
        return list(self.edges)

    def successors(self, state):
        return self.edges.get(state, [])

    def is_goal(self, state):
        return state == 0


class Endless(antipode.Problem):
    def starts(self):
        return [(0, 0)]

    def successors(self, point):
        return [("right", (point[0] + 1, point[1])), ("up", (point[0], point[1] + 1))]

    def is_goal(self, point):
        return False


class Faulty(Coins):
    def successors(self, owed):
        print("looking at", owed)
        return [(1, owed - 1 + 0 // (owed - 97))]


class Wythoff(antipode.Game):
    def __init__(self, a=20, b=30):
        self.heaps = (a, b)

    def start(self):
        return self.heaps

    def moves(self, heaps):
        a, b = heaps
        both = [(a - k, b - k) for k in range(1, min(a, b) + 1)]
        return [(x, b) for x in range(a)] + [(a, y) for y in range(b)] + both
