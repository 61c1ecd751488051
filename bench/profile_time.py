"""How long a whole profile of many tiny draws takes at 1080p, against its limit.

The frames are drawn on a pbuffer. With TEST_GPU=1 the limits are those for a GPU. It fails if a
profile takes too long or counts the pixels wrongly.
"""

import os
import statistics
import sys
import tempfile
from typing import Any

from rig import gpu
from rig.paths import program
from rig.processes import read_json, vhud
from table import print_header, print_row

WIDTH, HEIGHT = 1920, 1080
ACROSS = 250  # the draws in a row of many_draws, and the rows that would fill the window
LIMIT_MS_PER_DRAW = (1000 if gpu.IS_ON else 3000) / 5000
RUNS = 3
RUN_TIMEOUT_S = 600


def take_profile(api: str, draws: int) -> dict[str, Any]:
    env = {"TEST_API": api, "TEST_DRAWS": draws, "TEST_SIZE": f"{WIDTH}x{HEIGHT}", "TEST_FRAMES": 0}
    vhud("--at", "5:profile p.json; quit", program("many_draws"), env=env, timeout=RUN_TIMEOUT_S)
    profile: dict[str, Any] = read_json("p.json")
    return profile


def measure(api: str, draws: int) -> bool:
    profiles = [take_profile(api, draws) for _ in range(RUNS)]

    def median(key: str) -> float:
        return float(statistics.median(each[key] for each in profiles))

    # The draws tile whole rows, so each pixel of those rows is counted once.
    pixels = WIDTH * round(HEIGHT * draws / ACROSS**2)
    is_exact = all(profile["pixels"] == pixels for profile in profiles)
    limit_ms = LIMIT_MS_PER_DRAW * draws
    parts_share = median("timed_apart_ms") / median("frame_ms")
    print_row(api, f"{draws:,}", profiles[0]["timer"], f"{median('frame_ms'):.3g}",
              f"{parts_share:.0%}", f"{median('first_ranking_ms'):,.0f}",
              f"{median('took_ms'):,.0f}", f"{limit_ms:,.0f}", "exact" if is_exact else "WRONG")
    return is_exact and median("took_ms") <= limit_ms


def main() -> None:
    print_header("API", "Draws", "Timer", "Whole replay, ms", "Timed apart", "First ranking, ms",
                 "Profile, ms", "Limit, ms", "Pixels")
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        passed = [measure(api, draws) for draws in (5000, 50000) for api in ("es", "core")]
    sys.exit(0 if all(passed) else 1)


if __name__ == "__main__":
    main()
