"""Desktop GL and GLES, old and new, through EGL and GLX."""

import re

import pytest
from rig import gpu
from rig.paths import VHUD, program
from rig.pictures import Picture
from rig.processes import Running, assert_undisturbed, read_log, run, vhud
from rig.scenes import APIS, COMPAT, ROOMY, assert_gets_a_hud

NAMES = {
    "es": "OpenGL ES 3.",
    "es2.0": "OpenGL ES 2.0",
    "core": "OpenGL 3.3" if gpu.IS_ON else "OpenGL 4.",  # Mesa gives more than is asked for
    "compat": "OpenGL 4.",
    "gl2.1": "OpenGL 2.1",
}
RED, NAVY = (255, 0, 0), (0, 0, 128)


@pytest.mark.parametrize("api", APIS)
def test_each_api_gets_a_hud_on_a_pbuffer(api):
    assert_gets_a_hud(program("accumulates"), draws=4, env=APIS[api] | ROOMY)
    assert Picture("hud.png").shows(NAMES[api])


@pytest.mark.parametrize("api", APIS)
def test_each_api_gets_a_hud_in_a_window(stack, api):
    assert_gets_a_hud(program("accumulates"), draws=4, env=stack.env | APIS[api])


@pytest.mark.parametrize("variant", ["glx-window", "swap-unbound", "pbuffer"])
def test_each_kind_of_glx_drawable(x11, variant):
    env = x11.env | COMPAT | {"TEST_PLATFORM": "glx", "TEST_GLX": variant}
    assert_gets_a_hud(program("accumulates"), draws=4, env=env)
    if variant == "glx-window":
        with Running(VHUD, program("six_steps"), env=env | {"TEST_FRAMES": 0}):
            x11.wait_to_read("draws", "6")


def test_a_destroyed_glx_context_that_is_bound_again_is_not_released(x11):
    env = x11.env | COMPAT | {"TEST_PLATFORM": "glx", "TEST_GLX": "destroyed-context"}
    assert_undisturbed(program("accumulates"), env=env)


def test_every_desktop_way_to_draw_is_counted():
    result = assert_undisturbed(program("desktop_draws"), "--log", "log.csv", env=COMPAT)
    counted = [(row["draws"], row["triangles"] or "unknown") for row in read_log("log.csv")]
    assert counted == re.findall(r"expect (\d+) (\w+)", result.out)


@pytest.mark.parametrize("name", ["2x2", "null-viewport", "no-draws"])
def test_an_experiment_leaves_no_trace_in_display_lists(name):
    def all_but_early_pixels(out):
        return re.sub(r"frame [1-3] pixels .*", "", out)

    options = ["--experiment", name, "--at", f"4:experiment {name} off"]
    hosted = vhud(*options, program("desktop_draws"), env=COMPAT)
    alone = run(program("desktop_draws"), env=COMPAT)
    assert all_but_early_pixels(hosted.out) == all_but_early_pixels(alone.out)


@pytest.mark.parametrize("api", ["compat", "gl2.1"])
@pytest.mark.parametrize("name", ["2x2", "null-viewport", "no-draws"])
def test_experiments_reach_fixed_function_draws(name, api):
    script = ["--at", f"2:experiment {name} on; target on.png; experiment {name} off"]
    vhud(*script, "--at", "3:target off.png", program("fixed_function"), env=APIS[api])
    assert Picture("on.png").colors() == {(200, 200, 200) if name == "2x2" else NAVY}
    assert Picture("off.png").colors() == {RED}
