"""Slow motion and pause."""

import re

import pytest
from rig.paths import program
from rig.pictures import Picture
from rig.processes import vhud


def clocks(out):
    """In each frame: the kernel's, the app's, and the kernel's again."""
    return [list(map(float, line.split())) for line in re.findall("clocks (.*)", out)]


def assert_runs_at(speed, first, last):
    shortest, longest = last[0] - first[2], last[2] - first[0]
    assert speed * shortest - 1.1 <= last[1] - first[1] <= speed * longest + 0.1


@pytest.mark.parametrize("speed", [0, 0.25, 3])
def test_the_clock_is_scaled_and_then_runs_on_with_no_leap(speed):
    script = ["--at", f"3:speed {speed}", "--at", "5:freeze; resume", "--at", "12:speed 1"]
    frames = clocks(vhud(*script, program("moves_by_the_clock"), env={"TEST_FRAMES": 20}).out)
    assert_runs_at(speed, frames[5], frames[10])
    assert_runs_at(1, frames[11], frames[19])
    for before, after in zip(frames, frames[1:]):
        assert 0 <= after[1] - before[1] <= max(speed, 1) * (after[2] - before[0]) + 1


def test_the_hud_says_so():
    vhud("--at", "2:speed next; screenshot a.png; speed 0; screenshot b.png", program("six_steps"))
    assert Picture("a.png").shows("speed ×0.5") and Picture("b.png").shows("paused")


def test_waits_for_a_deadline_stretch():
    options = ["--set", "clock=stop", "--at", "2:speed 0.5"]
    out = vhud(*options, program("watches_the_clock"), env={"TEST_FRAMES": 3}).out
    waits = re.findall("waited (.*)", out.split("frame 1 ")[1])
    assert len(waits) == 12 and min(map(float, waits)) >= 2 * 20 - 2.1


def test_an_app_that_waits_for_its_clock_does_not_hang_when_paused():
    script = ["--at", "2:speed 0", "--at", "3:screenshot hud.png"]
    result = vhud(*script, program("watches_the_clock"), env={"TEST_FRAMES": 3})
    assert result.out.endswith("closed\n")
    assert Picture("hud.png").shows("the app needs its clock")


def test_the_clock_can_be_kept_from_vhud():
    result = vhud("--set", "clock=real", "--at", "2:speed 0; quit", program("six_steps"), status=1)
    assert "clock=real" in result.messages[0]
