"""Scores the causes of planted hitches, and measures what watching for them costs.

Usage: causes.py [planted|cost]...
"""

import os
import random
import statistics
import sys
import tempfile
from collections import Counter
from contextlib import ExitStack
from pathlib import Path

from overhead import WRAPPERS, Contender, race, spread
from rig.hitches import TRUTH, functions, plant
from rig.paths import VHUD, program
from table import print_header, print_row

ROUNDS = int(os.environ.get("BENCH_ROUNDS", 4))
LENGTHS_MS = [20, 60, 200]
KERNELS: dict[str, list[str | Path]] = {
    "as this user": [],
    "without `CAP_PERFMON`": ["setpriv", "--bounding-set=-all", "--inh-caps=-all"],
    "perf events refused": [program("hitches/refuses_perf")],
}
SCORES = ["right", "cause only", "no cause", "wrong", "no stutter"]


def score(way: str, stutter: dict[str, object] | None) -> str:
    """A function is wrong unless the hitch really was inside it."""
    cause, function = TRUTH[way]
    if not stutter or stutter["cause"] == "unknown":
        return "no cause" if stutter else "no stutter"
    named = functions(stutter)
    if stutter["cause"] != cause or (named and function not in named):
        print(f"{way}: {stutter['text']}", file=sys.stderr)
        return "wrong"
    return "right" if named else "cause only"


def score_planted() -> None:
    turns = {"TEST_TURNS": 2000} if os.environ.get("TEST_GPU") else {}
    print_header("Kernel", "Hitch", *(name.capitalize() for name in SCORES))
    for kernel, wrapper in KERNELS.items():
        counts = {way: Counter[str]() for way in [*TRUTH, "all"]}
        for number in range(ROUNDS):
            app = "has_hitches_unoptimized" if number % 2 else "has_hitches"
            for ms in LENGTHS_MS:
                ways = random.Random(f"{number} {ms}").sample(list(TRUTH), len(TRUTH))
                told = turns | {"TEST_MS": ms}
                for way, stutter in plant(ways, app=app, wrapper=wrapper, env=told):
                    result = score(way, stutter)
                    counts[way][result] += 1
                    counts["all"][result] += 1
        for way, count in counts.items():
            print_row(kernel, way, *(count[name] for name in SCORES))


def measure_cost() -> None:
    """The app's frames are all work, which is when sampling costs most."""
    WRAPPERS["hidden, `hitches=off`"] = [str(VHUD), "--mode", "hidden", "--set", "hitches=off"]
    names = ["alone", "alone, again", "hidden, `hitches=off`", "hidden", "MangoHud"]
    print_header("3,000 draws", "Frame, ms", "Added, ms")
    with ExitStack() as stack:
        contenders: dict[str, Contender] = race(names, 3000, stack)
        for name, contender in contenders.items():
            added = contender.added_to(contenders["alone"])
            print_row(name, f"{statistics.median(contender.means()):.2f}", spread(added))


def main() -> None:
    parts = {"planted": score_planted, "cost": measure_cost}
    # A folder in memory would never wait for a disk.
    with tempfile.TemporaryDirectory(dir=VHUD.parent) as folder:
        os.chdir(folder)
        for name in [word for word in sys.argv[1:] if word in parts] or list(parts):
            parts[name]()


if __name__ == "__main__":
    main()
