"""Without memory or a display, the app fares as it would without vhud."""

import random
from pathlib import Path

import pytest
from lengths import length
from rig.displays import DISPLAYS, X11
from rig.paths import VHUD, program
from rig.processes import Running, run, vhud
from rig.scenes import UNOPTIMIZED

SCRIPT = [
    *("--log", "log.csv", "--record", "a.vhud"),
    *("--at", "2:mode console; mark here; screenshot a.png"),
    *("--at", "3:freeze; draw 2; inspect a.json; pixel 1 1 b.json; resume; save-last b.vhud"),
]
# A freeze is tried on five frames before it is refused.
FRAMES = 8
SCARCE = {"TEST_SIZE": "96x64", "TEST_FRAMES": FRAMES, "LD_PRELOAD": program("scarce_memory.so")}
SCARCE |= UNOPTIMIZED


def number_allocations(scene, options, frames=FRAMES):
    vhud(*options, program(scene), env=SCARCE | {"TEST_COUNT_FILE": "count", "TEST_FRAMES": frames})
    return range(1, int(Path("count").read_text()) + 1)


def assert_unharmed(scene, options, numbers, lasts=0):
    """Each of those allocations fails in a run of its own. Returns all that vhud said."""
    alone = run(program(scene), env=SCARCE).out
    harmed = []
    said = ""
    for first in numbers:
        failing = {"TEST_FAIL_FROM": first, "TEST_FAIL_TO": first + lasts}
        result = vhud(*options, program(scene), env=SCARCE | failing, status=None)
        said += result.err
        if (result.status, result.out) != (0, alone):
            harmed.append((first, result.status, result.err))
    assert harmed == []
    return said


@pytest.mark.unsanitized
@pytest.mark.parametrize("lasts", [0, 10**9], ids=["once", "for good"])
@pytest.mark.parametrize("scene", length(["accumulates"], ["accumulates", "uploads_mid_frame"]))
def test_vhuds_allocations_may_fail(scene, lasts):
    numbers = number_allocations(scene, SCRIPT)
    assert len(numbers) > 100
    assert_unharmed(scene, SCRIPT, length(random.Random(1).sample(numbers, 8), numbers), lasts)


@pytest.mark.unsanitized
def test_a_texture_that_could_not_be_tracked_is_not_frozen():
    options = ["--mode", "hidden", "--at", "3:freeze; draw 2; resume"]
    setting_up = number_allocations("accumulates", options, frames=1)
    assert "lost track of a texture" in assert_unharmed("accumulates", options, setting_up)


@pytest.mark.unsanitized
def test_what_is_lost_for_want_of_memory_is_put_down_to_that():
    options = ["--mode", "hidden"]
    setting_up = number_allocations("accumulates", options, frames=1)
    said = assert_unharmed("accumulates", options, setting_up)
    assert "ignoring the options in VHUD_OPTIONS: out of memory" in said
    assert "damaged" not in said
    assert "out of memory: no frame of this surface" in said


def lose_display(display, *command):
    """It goes while the app rests before a swap, or as that frame freezes."""
    env = display.env | {
        "TEST_FRAMES": 10**9,
        "TEST_REST_MS": 0 if "2:freeze" in command else 300,
    }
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
