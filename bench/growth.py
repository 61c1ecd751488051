"""How a freeze, a step and a profile grow with the draws, timed through vhud ctl on a pbuffer."""

import json
import os
import statistics
import tempfile
import time

from rig.paths import VHUD, program
from rig.processes import Running, vhud
from rig.waiting import wait_for
from table import print_header, print_row


def time_ms(commands: str) -> float:
    began = time.perf_counter()
    vhud("ctl", commands, timeout=None)
    return (time.perf_counter() - began) * 1000


def read_frame_ms() -> float:
    times = [json.loads(line)["frame_ms"] for line in vhud("ctl", "watch 6").out.splitlines()]
    return float(statistics.median(ms for ms in times if ms))


def measure(draws: int) -> list[float]:
    env = {"TEST_DRAWS": draws, "TEST_FRAMES": 0, "TEST_REST_MS": 0}
    with Running(VHUD, "--mode", "compact", program("many_draws"), env=env):
        wait_for(lambda: vhud("ctl", "status", status=None).status == 0, "the app")
        frame_ms = read_frame_ms()
        freezes, steps = [], []
        for _ in range(3):
            freezes.append(time_ms("freeze; target /dev/null"))
            # By the second step, the frame's warnings have been found.
            steps.append([time_ms("draw prev; target /dev/null") for _ in range(2)][-1])
            time_ms("resume")
        time_ms("freeze")
        profile_ms = time_ms("profile /dev/null")
    return [frame_ms, statistics.median(freezes), statistics.median(steps), profile_ms]


def main() -> None:
    print_header("Draws", "Frame, ms", "Freeze, ms", "A step, ms", "Profile, ms")
    with tempfile.TemporaryDirectory() as folder:
        os.environ["VHUD_SOCKET_DIR"] = folder
        for draws in (500, 5000, 50000):
            print_row(f"{draws:,}", *(f"{ms:,.0f}" for ms in measure(draws)))


if __name__ == "__main__":
    main()
