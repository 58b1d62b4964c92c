"""How likely each total of a term is, counted in whole-number weights."""

from collections import defaultdict
from functools import lru_cache
from math import comb

from soloterm.rules.dice.pool import Pool
from soloterm.rules.dice.terms import OPERATIONS, Negative, Term

Weights = dict[int, int]

_STEPS = 300_000
"""The most work spent on one term, so that odds can follow every keystroke."""

_RARE = 10**6
"""Explosions are followed until fewer than one roll in this many goes further."""


class _TooCostly(Exception):
    pass


@lru_cache(maxsize=64)
def spread(term: Term) -> Weights | None:
    """A weight for each possible total, or None when that is too much work."""
    try:
        return _Counter().term(term)
    except _TooCostly:
        return None


class _Counter:
    def __init__(self) -> None:
        self.steps = _STEPS

    def spend(self, steps: int, weight: int = 0) -> None:
        """Long weights are slower to multiply, so they cost more."""
        self.steps -= steps * (1 + weight.bit_length() // 512)
        if self.steps < 0:
            raise _TooCostly

    def term(self, term: Term) -> Weights:
        if isinstance(term, int):
            return {term: 1}
        if isinstance(term, Pool):
            return self.pool(term)
        if isinstance(term, Negative):
            return {-total: weight for total, weight in self.term(term.term).items()}
        return self.combine(self.term(term.left), term.sign, self.term(term.right))

    def combine(self, left: Weights, sign: str, right: Weights) -> Weights:
        self.spend(len(left) * len(right), max(left.values()) * max(right.values()))
        operation = OPERATIONS[sign]
        result: Weights = defaultdict(int)
        for a, ways in left.items():
            for b, more in right.items():
                result[operation(a, b)] += ways * more
        return result

    def pool(self, pool: Pool) -> Weights:
        faces = self.throw(pool)
        if pool.explode and pool.cuts and not pool.compound:
            return self.exploding_ranks(pool, faces)
        if pool.compound:
            faces = self.chain(pool, faces, {face: face for face in faces})
        if pool.cuts:
            return self.ranks(pool, faces, extra=0)
        scores = {face: pool.score(pool.clamp(face)) for face in faces}
        if pool.explode and not pool.compound:
            one = self.chain(pool, faces, scores)
        else:
            one = _regrouped(faces, scores)
        total = one
        for _ in range(pool.count - 1):
            total = self.combine(total, "+", one)
        return total

    def throw(self, pool: Pool) -> Weights:
        """One die after its rerolls."""
        runs = pool.standing()
        size = sum(map(len, runs))
        self.spend(5 * size)
        if not pool.once:
            return {face: 1 for run in runs for face in run}
        again = sum(len(run) for run in runs if pool.rerolls(run[0]))
        return {face: again + (0 if pool.rerolls(face) else size) for run in runs for face in run}

    def chain(self, pool: Pool, faces: Weights, worth: dict[int, int]) -> Weights:
        """One die and all that explode from it, each face adding its worth."""
        hot = _regrouped({f: w for f, w in faces.items() if pool.explodes(f)}, worth)
        calm = _regrouped({f: w for f, w in faces.items() if not pool.explodes(f)}, worth)
        total = _regrouped(faces, worth)
        ways = onward = 1
        while onward * _RARE > ways:
            ways *= sum(faces.values())
            onward *= sum(hot.values())
            total = self.combine(hot, "+", total)
            self.spend(len(calm))
            for value, weight in calm.items():
                total[value] += weight * ways
        return total

    def exploding_ranks(self, pool: Pool, faces: Weights) -> Weights:
        """Keep or drop among exploding dice, for each number of extra dice in turn."""
        sides = sum(faces.values())
        total: Weights = defaultdict(int)
        ways, extra = sides**pool.count, 0
        while True:
            orders = comb(extra + pool.count - 1, extra)
            for value, weight in self.ranks(pool, faces, extra).items():
                total[value] += weight * orders
            if (ways - sum(total.values())) * _RARE < ways:
                return total
            self.spend(len(total), ways)
            for value in total:
                total[value] *= sides
            ways, extra = ways * sides, extra + 1

    def ranks(self, pool: Pool, faces: Weights, extra: int) -> Weights:
        """Keep or drop, dealing out faces from the highest. `extra` dice show exploding faces."""
        size = pool.count + extra
        window = pool.window(size)
        states: dict[tuple[int, int], Weights] = {(pool.count, extra): {0: 1}}
        for face in sorted(faces, reverse=True):
            hot = pool.explodes(face) and not pool.compound
            score = pool.score(pool.clamp(face))
            following: dict[tuple[int, int], Weights] = defaultdict(lambda: defaultdict(int))
            for (calm_left, hot_left), totals in states.items():
                left, place = hot_left if hot else calm_left, size - calm_left - hot_left
                self.spend((left + 1) * (len(totals) + 8), max(totals.values()) << left)
                for dealt in range(left + 1):
                    kept = max(0, min(place + dealt, window.stop) - max(place, window.start))
                    ways = comb(left, dealt) * faces[face] ** dealt
                    into = following[(calm_left, left - dealt) if hot else (left - dealt, hot_left)]
                    for total, weight in totals.items():
                        into[total + kept * score] += weight * ways
            states = following
        return states[0, 0]


def _regrouped(faces: Weights, worth: dict[int, int]) -> Weights:
    result: Weights = defaultdict(int)
    for face, weight in faces.items():
        result[worth[face]] += weight
    return result
