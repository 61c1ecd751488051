"""Times the making and the opening of reports, up to an hour's frames at 60 fps."""

import os
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from rig.browser import Browser
from rig.paths import VHUD, program
from rig.processes import vhud
from rig.scenes import FLAT_OUT
from table import print_header, print_row

MINUTES = (6, 20, 60)
RUNS = 3


def make_report(frames: int) -> tuple[float, float]:
    """Its seconds, and its peak memory in MiB."""
    began = time.monotonic()
    command = [str(VHUD), "report", f"{frames}.vhud", "-o", "a.html"]
    _, status, usage = os.wait4(subprocess.Popen(command).pid, 0)
    assert status == 0
    return time.monotonic() - began, usage.ru_maxrss / 1024


def open_report() -> float:
    """Until the page has been drawn."""
    with Browser() as browser:
        began = time.monotonic()
        browser.open("a.html")
        browser.call("Page.captureScreenshot")
        assert not browser.problems
        return time.monotonic() - began


def mib(path: str) -> str:
    return f"{Path(path).stat().st_size / 2**20:.1f}"


def main() -> None:
    print_header("Frames", "File, MiB", "Making, s", "Its memory, MiB", "Page, MiB", "Opening, s")
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for frames in (minutes * 3600 for minutes in MINUTES):
            options = ["--mode", "hidden", "--record", f"{frames}.vhud", "--frames", frames]
            env = FLAT_OUT | {"TEST_SIZE": "16x16"}
            vhud(*options, program("uses_the_header"), env=env, timeout=None)
            seconds, memory = sorted(make_report(frames) for _ in range(RUNS))[RUNS // 2]
            opening = statistics.median(open_report() for _ in range(RUNS))
            sizes = mib(f"{frames}.vhud"), mib("a.html")
            print_row(
                frames, sizes[0], f"{seconds:.2f}", f"{memory:.0f}", sizes[1], f"{opening:.2f}"
            )


if __name__ == "__main__":
    main()
