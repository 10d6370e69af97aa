"""Times icepool and numpy beside both engines of battleodds, and checks that the answers agree.

    cargo build --release
    pip install icepool numpy
    python benches/peers.py [AN EARLIER RELEASE OF BATTLEODDS]

Everything runs on one thread. battleodds is timed as a whole process, and its peers without the
start of Python or their imports. Exact odds of formulas can take less time than a process takes to
start, so `cargo bench` is run to time those from within.
"""

from __future__ import annotations

import csv
import io
import math
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from functools import cache, partial
from pathlib import Path
from typing import Any, TypeVar

import icepool
import numpy as np

PROJECT = Path(__file__).parent.parent
RULES = PROJECT / "tests" / "fixtures" / "rules"
BINARY = PROJECT / "target" / "release" / "battleodds"
HEATS = 7

T = TypeVar("T")
Pair = tuple[int, int]


class Scrud(icepool.MultisetEvaluator[int, Pair]):
    """The defeats that each side suffers, from the highest score down."""

    def initial_state(self, order: icepool.Order, /, *_: Any, **__: Any) -> tuple[int, int, int]:
        if order > 0:
            raise icepool.UnsupportedOrder
        return 0, 0, 0

    def next_state(self, state: Any, order: icepool.Order, outcome: int, /, *counts: int) -> Any:
        # The lead is how much longer the attacker's line is so far.
        lead, attacker, defender = state
        ours, theirs = counts
        if lead > 0:
            defender += min(lead, theirs)
        else:
            attacker += min(-lead, ours)
        return lead + ours - theirs, attacker, defender

    def final_outcome(self, final_state: Any, /, *_: Any, **__: Any) -> Pair:
        return final_state[1], final_state[2]


class CancelSum(icepool.MultisetEvaluator[int, Pair]):
    """Each side's sum after matching dice cancel."""

    def initial_state(self, *_: Any, **__: Any) -> Pair:
        return 0, 0

    def next_state(self, state: Any, order: icepool.Order, outcome: int, /, *counts: int) -> Any:
        spare = counts[0] - counts[1]
        if spare > 0:
            return state[0] + spare * outcome, state[1]
        return state[0], state[1] - spare * outcome


def pool(*groups: Pair) -> icepool.Pool[int]:
    """So many d6 at each modifier."""
    dice = [[(icepool.d6 + by).clip(1, 6)] * count for count, by in groups]
    return icepool.Pool([die for group in dice for die in group])


def share(joint: icepool.Die[Pair], wins: Callable[[int, int], bool]) -> float:
    return sum(ways for pair, ways in joint.items() if wins(*pair)) / joint.denominator()


def icepool_scrud(pools: Sequence[tuple[icepool.Pool[int], icepool.Pool[int]]]) -> list[float]:
    evaluator = Scrud()
    joints: list[Any] = [evaluator.evaluate(*pair) for pair in pools]
    return [share(joint, lambda ours, theirs: ours < theirs) for joint in joints]


def icepool_cancel_sum(dice: int) -> list[float]:
    joint: Any = CancelSum().evaluate(pool((dice, 0)), pool((dice, 0)))
    return [share(joint, lambda ours, theirs: ours > theirs)]


def icepool_hits(dice: int) -> list[float]:
    """A fight in which each side hits on 4 and wounds on 4, and both strike at once."""
    wound = (icepool.d6 >= 4) & (icepool.d6 >= 4)
    wounds = [count @ wound for count in range(dice + 1)]

    def survivors(ours: int, theirs: int, inflicted: int, suffered: int) -> Pair:
        return max(ours - suffered, 0), max(theirs - inflicted, 0)

    def fight(ours: int, theirs: int) -> Any:
        if ours == 0 or theirs == 0:
            return ours, theirs
        return icepool.map(partial(survivors, ours, theirs), wounds[ours], wounds[theirs])

    start: Any = icepool.Die([(dice, dice)])
    return [share(start.map(fight, star=True, repeat="inf"), lambda ours, theirs: ours > theirs)]


def icepool_best_five() -> list[float]:
    return [float(chance) for chance in icepool.d10.highest(20, 5).probabilities()]


def icepool_warband(start: int) -> list[float]:
    """A fight by warband.rules, with each stat at its default."""

    @cache
    def fate(units: int, enemies: int) -> Any:
        def after(hits: int, nerve: int) -> tuple[int, bool]:
            losses = hits // 2
            breaks = losses > 0 and nerve - (start - units + losses) < 4
            return max(units - losses, 0), breaks or losses >= units

        blows = 8 if enemies * 2 > start else 4
        return icepool.map(after, blows @ (icepool.d6 >= 4), 2 @ icepool.d6)

    def fight(ours: tuple[int, bool], theirs: tuple[int, bool]) -> Any:
        if ours[1] or theirs[1]:
            return ours, theirs
        return icepool.tupleize(fate(ours[0], theirs[0]), fate(theirs[0], ours[0]))

    fresh: Any = icepool.Die([((start, False), (start, False))])
    endings = fresh.map(fight, star=True, repeat="inf")

    def attacker_wins(ours: Any, theirs: Any) -> bool:
        return bool(theirs[1] and not ours[1])

    return [share(endings, attacker_wins)]


def icepool_volley(units: int) -> list[float]:
    """A round of volley.rules. The sides are alike, so one's losses serve for both."""
    d6: Any = icepool.d6
    hits = (2 * units) @ d6.reroll([1], depth=1).map(lambda aim: (aim >= 3) + (aim == 6))
    losses = (((hits @ (d6 >= 4)) @ (d6 < 5)) @ icepool.d3).clip(0, units)
    return [float((losses < losses).probability(True))]


def numpy_scrud(dice: int, trials: int) -> float:
    """The attacker's chance of winning, from counts of faces, in blocks that stay in the cache."""
    rng, block = np.random.default_rng(1), 1 << 16
    tally = np.zeros((dice + 1) ** 2, dtype=np.int64)
    for _ in range(trials // block):
        faces = rng.integers(0, 6, size=(2, dice, block), dtype=np.uint8)
        defeats = np.zeros((2, block), dtype=np.int8)
        above = np.zeros((2, block), dtype=np.int8)
        for face in range(5, 0, -1):
            reached = (faces >= face).view(np.int8).sum(axis=1, dtype=np.int8)
            defeats += np.maximum(reached[::-1] - np.maximum(above[::-1], reached), 0)
            above = reached
        tally += np.bincount(defeats[0] * (dice + 1) + defeats[1], minlength=len(tally))
    return float(np.triu(tally.reshape(dice + 1, -1), 1).sum() / tally.sum())


def battleodds(*arguments: str, binary: Path = BINARY) -> str:
    command = [str(binary), *arguments, "--threads", "1", "--format", "csv"]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def wins(output: str) -> list[float]:
    return [float(row["attacker_wins"]) for row in csv.DictReader(io.StringIO(output))]


def timed(work: Callable[[], T], heats: int) -> tuple[float, T]:
    """The best time, and the answer."""
    times = []
    for _ in range(heats):
        started = time.perf_counter()
        answer = work()
        times.append(time.perf_counter() - started)
    return min(times), answer


def against_icepool(name: str, peer: Callable[[], list[float]], *arguments: str) -> None:
    # Once only: icepool remembers what it has worked out.
    theirs, expected = timed(peer, 1)
    ours, output = timed(partial(battleodds, *arguments, "--engine", "exact"), HEATS)
    error = max(abs(a - b) for a, b in zip(wins(output), expected, strict=True))
    if error > 1e-9:
        sys.exit(f"{name}: the answers differ by {error}")
    print(
        f"{name:<34} icepool {theirs:6.2f} s   exact {ours:6.3f} s   "
        f"{theirs / ours:5.0f} times as fast"
    )


def formulas_against_icepool() -> None:
    def exactly(*arguments: str) -> str:
        return battleodds(*arguments, "--engine", "exact")

    command = ["cargo", "bench", "--bench", "speed", "--", "formulas"]
    timings = subprocess.run(command, cwd=PROJECT, check=True, capture_output=True, text=True)
    best_five = csv.DictReader(io.StringIO(exactly("dice", "highest(20d10, 5)")))
    cases: list[tuple[str, Callable[[], list[float]], list[float]]] = [
        ("the best 5 of 20d10", icepool_best_five, [float(r["probability"]) for r in best_five]),
        (
            "warband's fight, 12 v 12",
            partial(icepool_warband, 12),
            wins(exactly("fight", str(RULES / "warband.rules"), *even("12"))),
        ),
        (
            "volley's round, 20 v 20",
            partial(icepool_volley, 20),
            wins(exactly("odds", str(RULES / "volley.rules"), *even("20"))),
        ),
    ]
    for name, peer, chances in cases:
        theirs, expected = timed(peer, 1)
        error = max(abs(a - b) for a, b in zip(chances, expected, strict=True))
        if error > 1e-9:
            sys.exit(f"{name}: the answers differ by {error}")
        ours = float(timings.stdout.split(name)[1].split()[0])
        print(
            f"{name:<34} icepool {theirs:6.3f} s   exact {ours:6.5f} s   "
            f"{theirs / ours:5.0f} times as fast (target 20)"
        )


def against_numpy() -> None:
    trials = [1 << 24, 1 << 28]
    theirs, their_wins = timed(partial(numpy_scrud, 6, trials[0]), HEATS)
    ours, output = timed(partial(battleodds, "odds", "scrud", "--trials", str(trials[1])), HEATS)
    [truth] = wins(battleodds("odds", "scrud", "--engine", "exact"))
    for chance, count in zip([their_wins, *wins(output)], trials, strict=True):
        if abs(chance - truth) > 5 * math.sqrt(truth * (1 - truth) / count):
            sys.exit(f"a simulation gives {chance}, and the exact chance is {truth}")
    slow, fast = trials[0] / theirs / 1e6, trials[1] / ours / 1e6
    print(
        f"{'SCRUD 6 v 6, simulated':<34} numpy {slow:4.0f} million a second   ours {fast:4.0f}   "
        f"{fast / slow:5.1f} times as fast (target 15)"
    )


def against_earlier(binary: Path) -> None:
    question = ["odds", "cancel-sum", *even("50"), "--engine", "exact"]
    theirs, expected = timed(partial(battleodds, *question, binary=binary), 1)
    ours, output = timed(partial(battleodds, *question), 3)
    if abs(wins(output)[0] - wins(expected)[0]) > 1e-9:
        sys.exit("the earlier release gives other odds")
    print(
        f"{'cancel-and-sum 50 v 50':<34} earlier {theirs:6.2f} s   exact {ours:6.3f} s   "
        f"{theirs / ours:5.0f} times as fast"
    )


def even(force: str) -> list[str]:
    return ["--attacker", force, "--defender", force]


def main() -> None:
    thirty, mixed = pool((30, 0)), pool((3, 1), (3, 0), (3, -1))
    sizes, modifiers = range(1, 13), range(-2, 3)
    cells = [(a, d, x, y) for a in sizes for d in sizes for x in modifiers for y in modifiers]
    grid = [(pool((a, x)), pool((d, y))) for a, d, x, y in cells]
    both = ["--attacker-modifier", "-2..2", "--defender-modifier", "-2..2"]
    wounding = ["--attacker-wound-on", "4", "--defender-wound-on", "4"]
    for name, peer, arguments in [
        (
            "SCRUD 30 v 30",
            partial(icepool_scrud, [(thirty, thirty)]),
            ["odds", "scrud", *even("30")],
        ),
        (
            "cancel-and-sum 20 v 20",
            partial(icepool_cancel_sum, 20),
            ["odds", "cancel-sum", *even("20")],
        ),
        (
            "SCRUD 9 v 9 in three qualities",
            partial(icepool_scrud, [(mixed, mixed)]),
            ["odds", "scrud", *even("3@+1 3 3@-1")],
        ),
        (
            "3,600 SCRUD cells",
            partial(icepool_scrud, grid),
            ["odds", "scrud", *even("1..12"), *both],
        ),
        (
            "hits fight 12 v 12",
            partial(icepool_hits, 12),
            ["fight", "hits", *even("12"), *wounding],
        ),
    ]:
        against_icepool(name, peer, *arguments)
    twelve = partial(battleodds, "odds", "scrud", *even("4@+1 4 4@-1"), "--engine", "exact")
    print(
        f"{'SCRUD 12 v 12 in three qualities':<34} exact {timed(twelve, HEATS)[0]:.3f} s (target 1)"
    )
    formulas_against_icepool()
    against_numpy()
    for binary in sys.argv[1:]:
        against_earlier(Path(binary))


if __name__ == "__main__":
    main()
