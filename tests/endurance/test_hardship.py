"""Without memory or a display, the app fares as it would without vhud."""

import random
from pathlib import Path

import pytest
from lengths import length
from rig.displays import DISPLAYS, X11
from rig.paths import VHUD, program
from rig.processes import Running, run, vhud

SCRIPT = [
    *("--log", "log.csv", "--record", "a.vhud"),
    *("--at", "2:mode console; mark here; screenshot a.png"),
    *("--at", "3:freeze; draw 2; inspect a.json; pixel 1 1 b.json; resume; save-last b.vhud"),
]


@pytest.mark.unsanitized
@pytest.mark.parametrize("lasts", [0, 10**9], ids=["once", "for good"])
def test_vhuds_allocations_may_fail(lasts):
    app = program("accumulates")
    env = {"TEST_SIZE": "96x64", "TEST_FRAMES": 5, "LD_PRELOAD": program("scarce_memory.so")}
    alone = run(app, env=env).out
    vhud(*SCRIPT, app, env=env | {"TEST_COUNT_FILE": "count"})
    numbers = range(1, int(Path("count").read_text()) + 1)
    assert len(numbers) > 100
    harmed = []
    for first in random.Random(1).sample(numbers, length(8, min(len(numbers), 300))):
        failing = {"TEST_FAIL_FROM": first, "TEST_FAIL_TO": first + lasts}
        result = vhud(*SCRIPT, app, env=env | failing, status=None)
        if (result.status, result.out) != (0, alone):
            harmed.append((first, result.status, result.err))
    assert sorted(harmed) == []


def lose_display(display, *command):
    """It goes while the app rests before a swap, or as that frame freezes."""
    env = display.env | {"TEST_FRAMES": 10**9, "TEST_REST_MS": 0 if "2:freeze" in command else 300}
    with Running(*command, program("six_steps"), env=env) as app:
        app.wait_for_output("frame 2 ")
        display.stop()
        return app.wait_for_end().status


@pytest.mark.parametrize("platform", ["wayland", "x11", "glx"])
@pytest.mark.parametrize("options", [[], ["--at", "2:freeze"]], ids=["running", "frozen"])
def test_a_lost_display_ends_the_app_as_it_would(platform, options):
    statuses = []
    for command in ([], [VHUD, *options]):
        with DISPLAYS.get(platform, X11)() as display:
            display.env["TEST_PLATFORM"] = platform
            statuses.append(lose_display(display, *command))
    assert statuses[1] == statuses[0]
