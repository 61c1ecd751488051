"""Scores the causes of planted hitches, and measures what watching for them costs.

Usage: causes.py [planted|cost]...
"""

import os
import random
import sys
import tempfile
from collections import Counter
from pathlib import Path

from overhead import WRAPPERS, spread
from rig.hitches import TRUTH, functions, plant
from rig.paths import VHUD, program
from rig.processes import run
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
    names = ["alone", "MangoHud", "hidden", "hidden, recording"]
    wrappers = {name: WRAPPERS[name] for name in names}
    wrappers["hidden, `hitches=off`"] = [*WRAPPERS["hidden"], "--set", "hitches=off"]
    env = {"TEST_FRAMES": 0, "TEST_SIZE": "64x64"}
    results: dict[str, list[list[str]]] = {name: [] for name in wrappers}
    for _ in range(2 * ROUNDS):
        for name, wrapper in wrappers.items():
            out = run(*wrapper, program("hitches/measures_gaps"), env=env).out
            results[name].append(out.split()[-2:])
    print_header("A frame of 16,667 µs", "Added on its thread, µs", "On other threads, µs")
    for name in list(wrappers)[1:]:
        pairs = list(zip(results[name], results["alone"]))
        added = [[float(own[i]) - float(base[i]) for own, base in pairs] for i in (0, 1)]
        print_row(name, *(spread(each, 0) for each in added))


def main() -> None:
    parts = {"planted": score_planted, "cost": measure_cost}
    # A folder in memory would never wait for a disk.
    with tempfile.TemporaryDirectory(dir=VHUD.parent) as folder:
        os.chdir(folder)
        for name in [word for word in sys.argv[1:] if word in parts] or list(parts):
            parts[name]()


if __name__ == "__main__":
    main()
