"""The experiments that take work away."""

import pytest
from rig.paths import program
from rig.pictures import Picture
from rig.processes import log_column, run, vhud

pytestmark = pytest.mark.core

EXPERIMENTS = {
    "2x2": "2x2 textures",
    "null-viewport": "null viewport",
    "no-draws": "no draws",
    "flat-shader": "flat shader",
}
APP = program("sampler_kinds")
RED = (255, 0, 0)


def test_2x2_replaces_every_colour_texture_and_no_other():
    vhud("--experiment", "2x2", "--at", "2:target a.png", APP)
    *colours, integers = [Picture("a.png").at(0.1 + i / 5, 0.5) for i in range(5)]
    assert all(red == green == blue for red, green, blue in colours)
    assert integers == RED


def test_a_flat_shader_paints_every_draw_grey():
    vhud("--experiment", "flat-shader", "--at", "2:target a.png", APP)
    ((red, green, blue),) = Picture("a.png").colors()
    assert 120 < red == green == blue < 135


def test_a_flat_shader_passes_an_alpha_test():
    env = {"TEST_API": "compat", "TEST_WAY": "cut_out"}
    vhud("--experiment", "flat-shader", "--at", "2:target a.png", program("tilts_a_wall"), env=env)
    assert 120 < min(map(min, Picture("a.png").colors())) < 135


@pytest.mark.parametrize("name", ["null-viewport", "no-draws"])
def test_only_the_clear_is_left(name):
    vhud("--experiment", name, "--at", "2:target a.png", "--log", "log.csv", APP)
    assert Picture("a.png").colors() == {(0, 0, 128)}
    assert log_column("log.csv", "draws") == [5] * 8


@pytest.mark.parametrize("name", EXPERIMENTS)
def test_an_experiment_changes_only_the_pixels_of_its_own_frames(name):
    alone = run(APP).out.splitlines()
    script = ["--at", f"3:experiment {name} on", "--at", f"6:experiment {name} off"]
    hosted = vhud(*script, APP).out.splitlines()
    lines = zip(hosted, alone, strict=True)
    changed = [line.split(" pixels")[0] for line, same in lines if line != same]
    assert changed == ["frame 3", "frame 4", "frame 5"]


@pytest.mark.parametrize("name", EXPERIMENTS)
def test_the_hud_names_it_with_the_time_before_and_after(name):
    vhud("--at", f"5:experiment {name} on", "--at", "8:screenshot hud.png", APP)
    hud = Picture("hud.png")
    assert hud.shows(EXPERIMENTS[name])
    assert hud.under("before", 10).endswith(" ms") and hud.under("after", 10).endswith(" ms")


def test_there_is_no_before_for_one_that_was_always_on():
    vhud("--experiment", "no-draws", "--at", "8:screenshot hud.png", APP)
    assert Picture("hud.png").under("before", 10) == "n/a"


def test_an_experiment_applies_to_a_frozen_frame():
    script = "3:freeze; experiment no-draws on; target on.png; experiment no-draws off; "
    vhud("--at", script + "target off.png; resume", APP)
    assert Picture("on.png").colors() == {(0, 0, 128)}
    assert Picture("off.png").colors() == {RED}
