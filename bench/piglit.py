"""Runs Piglit's tests with and without vhud, and lists those whose results differ.

Usage: piglit.py [COUNT [SEED]]

A quarter are shader tests, and the rest are its other programs for GL and GLES. BENCH_MODE names
the HUD's mode: `compact` is drawn in the test's own context.
"""

import collections
import os
import random
import re
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from rig.displays import X11
from rig.paths import VHUD
from rig.processes import environment, run

ALONE_TIMEOUT_S = 3
HOSTED_TIMEOUT_S = 30
TRIES = 3
WRAPPER = [str(VHUD), "--mode", os.environ.get("BENCH_MODE", "dashboard")]


def list_tests(profile: str, choose: random.Random) -> list[list[str]]:
    root = next(Path("/usr/lib").glob("*/piglit"))
    listing = run("piglit", "print-cmd", "--format", "{command}", profile, timeout=None).out
    tests = []
    for line in sorted(set(listing.splitlines())):
        name, *arguments = line.split()
        # Without -fbo a test presents, and so gets a HUD.
        tests.append([str(root / "bin" / Path(name).name), *(a for a in arguments if a != "-fbo")])
    choose.shuffle(tests)
    return tests


def choose_tests(count: int, seed: int) -> list[list[str]]:
    """Each program has a turn before any has a second, since a few have thousands of forms."""
    choose = random.Random(seed)
    turns: collections.Counter[str] = collections.Counter()

    def take_turn(test: list[str]) -> int:
        turns[test[0]] += 1
        return turns[test[0]]

    programs = sorted(list_tests("opengl", choose), key=take_turn)
    return programs[: count - count // 4] + list_tests("shader", choose)[: count // 4]


def result_of(command: list[str], env: dict[str, str], seconds: int) -> str:
    """Its status, and what it says of itself and of each subtest."""
    try:
        done = subprocess.run(
            command, env=env, cwd=env["PIGLIT_SOURCE_DIR"], capture_output=True, timeout=seconds
        )
    except subprocess.TimeoutExpired:
        return "too slow"
    except OSError:
        return "missing"
    said = re.findall(r"PIGLIT: (.*)", done.stdout.decode(errors="replace"))
    return f"{done.returncode} {' '.join(said)}"


def compare(command: list[str], env: dict[str, str]) -> str:
    """A test that differs is tried again, since some vary by themselves."""
    for _ in range(TRIES):
        alone = result_of(command, env, ALONE_TIMEOUT_S)
        if alone in ("too slow", "missing"):
            return f"left out: {alone}"
        hosted = result_of(WRAPPER + command, env, HOSTED_TIMEOUT_S)
        if hosted == alone:
            verdict = re.search(r'"result": "(\w+)"', alone)
            return f"same: {verdict[1] if verdict else 'crash'}"
        print("differs:", shlex.join(command), f"[{alone[-60:]}] [{hosted[-60:]}]", flush=True)
    return "DIFFERENT"


def main() -> None:
    count = int(sys.argv[1]) if sys.argv[1:] else 3000
    tests = choose_tests(count, int(sys.argv[2]) if sys.argv[2:] else 1)
    with X11((1280, 1024)) as display, tempfile.TemporaryDirectory() as folder:
        own = {"PIGLIT_SOURCE_DIR": Path(tests[0][0]).parents[1], "VHUD_SOCKET_DIR": folder}
        env = environment(display.env, own)
        with ThreadPoolExecutor(2) as pool:
            outcomes = collections.Counter(pool.map(lambda test: compare(test, env), tests))
    for outcome, times in sorted(outcomes.items()):
        print(f"{times:6} {outcome}")
    sys.exit("DIFFERENT" in outcomes)


if __name__ == "__main__":
    main()
