"""Plants 1,000 hitches under the default dashboard, and counts them in each of vhud's outputs."""

import os
import statistics
import tempfile
from pathlib import Path

from rig.paths import program
from rig.processes import read_log, vhud
from rig.recordings import exported
from table import print_header, print_row

EVERY = 5
HITCH_MS = 40
# The hitches of each kind. The heavy draw's length is in turns of its shader's loop.
WAYS = {"usleep": 400, "cpu": 400, "gpu": 200}
GPU_TURNS = 200_000 if os.environ.get("TEST_GPU") else 150

Rows = list[dict[str, str]]


def count(rows: Rows, planted: range, min_ms: float) -> int:
    slow = {int(row["frame"]) for row in rows if float(row["frame_ms"] or 0) > min_ms}
    return len(slow.intersection(planted))


def fails_check(frame: int, min_ms: float) -> bool:
    only = ["--from", frame, "--to", frame]
    checked = vhud("check", "run.vhud", *only, f"frame_ms.max < {min_ms}", status=None)
    return bool(checked.status == 1)


def measure(way: str, hitches: int) -> None:
    planted = range(EVERY, EVERY * hitches + 1, EVERY)
    length = GPU_TURNS if way == "gpu" else HITCH_MS
    env = {"TEST_WAY": way, "TEST_MS": length, "TEST_EVERY": EVERY, "TEST_FRAMES": planted[-1] + 1}
    min_ms = HITCH_MS * 0.9
    if way == "gpu":
        vhud("--log", "log.csv", program("spends_time"), env=env | {"TEST_FRAMES": 10 * EVERY})
        rows = read_log("log.csv")[EVERY - 1::EVERY]
        min_ms = statistics.median(float(row["frame_ms"]) for row in rows) / 2
    trigger = ["--set", f"trigger=frame_ms > {min_ms}", "--set", f"trigger_file={way}-{{n}}.vhud"]
    outputs = ["--log", "log.csv", "--record", "run.vhud"]
    vhud(*trigger, *outputs, program("spends_time"), env=env, timeout=None)
    log = read_log("log.csv")
    saved = [row for path in Path().glob(f"{way}-*.vhud") for row in exported(path)]
    print_row(
        way,
        hitches,
        sum(float(log[frame - 1]["disturbed_ms"]) > 0 for frame in planted),
        count(log, planted, min_ms),
        count(saved, planted, min_ms),
        sum(fails_check(frame, min_ms) for frame in planted),
        count(exported("run.vhud"), planted, min_ms),
    )


def main() -> None:
    print_header("Hitch", "Planted", "Disturbed", "In the log", "Saved by a trigger",
                 "Failed by `check`", "In an export")
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for way, hitches in WAYS.items():
            measure(way, hitches)


if __name__ == "__main__":
    main()
