"""Pixels that the app sees again after a present are its own, bit for bit."""

import pytest
from rig import gpu
from rig.marks import heavy_after
from rig.paths import VHUD, program
from rig.pictures import Picture
from rig.processes import Running, assert_undisturbed, run, vhud
from rig.scenes import APIS

APP = program("keeps_pixels")
SCRIPT = ["--at", "2:screenshot hud.png", "--at", "4:mode compact", "--at", "7:mode hidden"]
# Frame 3 draws nothing.
FREEZES = [f"--at={frame}:freeze; screenshot frozen.png; resume" for frame in (3, 5)]
FORMATS = {
    "565": {"TEST_FORMAT": "5 0 0"},
    "8": {"TEST_FORMAT": "8 8 0"},
    "8x": {"TEST_FORMAT": "8 0 0"},
    "srgb": {"TEST_FORMAT": "8 8 0", "TEST_COLORS": "srgb"},
    "srgbx": {"TEST_FORMAT": "8 0 0", "TEST_COLORS": "srgb"},
    "10": {"TEST_FORMAT": "10 2 0"},
    "10x": {"TEST_FORMAT": "10 0 0"},
    "half": {"TEST_FORMAT": "16 16 0"},
    "halfx": {"TEST_FORMAT": "16 0 0"},
    "msaa": {"TEST_FORMAT": "8 8 4"},
}
CASES = [
    *[("es", name) for name in FORMATS],
    ("es2.0", "565"),
    ("compat", "msaa"),
    *[("compat", name) for name in FORMATS if name != "msaa"],
    *[("es2.0", name) for name in ("8", "8x", "srgb", "msaa")],
]
FREEZABLE = [(api, name) for api, name in CASES if name != "msaa" or api == "compat"]
SMALL = {"TEST_SIZE": "480x360", "TEST_FRAMES": 7}
GLX = {"TEST_PLATFORM": "glx", "TEST_API": "compat"}
SINGLE = GLX | {"TEST_GLX": "single-buffer", "TEST_END": "flush"}


def in_format(api, name):
    env = SMALL | APIS[api] | FORMATS[name]
    if gpu.IS_ON and "no such config" in run(APP, env=env, status=None).err:
        gpu.leave_out("the GPU has no pbuffer of that format")
    return env


@pytest.mark.parametrize("api, name", heavy_after(12, CASES))
def test_a_pbuffer_keeps_its_pixels_under_the_hud_and_a_screenshot(api, name):
    assert_undisturbed(APP, *SCRIPT, env=in_format(api, name))
    assert Picture("hud.png").shows("frame time")


@pytest.mark.parametrize("api, name", heavy_after(11, FREEZABLE))
def test_a_pbuffer_keeps_its_pixels_across_a_freeze(api, name):
    assert_undisturbed(APP, "--mode", "hidden", *FREEZES, env=in_format(api, name))


def test_a_freeze_is_refused_where_gles_cannot_copy_the_samples_that_are_kept():
    env = FORMATS["msaa"] | SMALL | {"TEST_FRAMES": 9}
    hosted = vhud("--at", "2:freeze; resume", APP, env=env, status=None)
    assert hosted.out == run(APP, env=env).out
    gpu.leave_out("its driver may be able to copy them")
    assert "keeps the samples" in hosted.err


@pytest.mark.parametrize(
    "app, kind",
    [("keeps_pixels", "pbuffer"), ("keeps_samples", "pbuffer"), ("keeps_pixels", "swap-copy")],
)
def test_a_glx_drawable_keeps_its_back_buffer(x11, app, kind):
    env = x11.env | SMALL | GLX | {"TEST_GLX": kind}
    assert_undisturbed(program(app), *SCRIPT, *FREEZES, env=env)


@pytest.mark.parametrize("app", ["keeps_pixels", "keeps_samples"])
def test_a_single_buffered_window_keeps_its_pixels(x11, app):
    options = ["--frame-end", "flush", *SCRIPT, *FREEZES]
    assert_undisturbed(program(app), *options, env=x11.env | SMALL | SINGLE)


def test_hiding_the_hud_removes_it_from_a_single_buffered_window(x11):
    env = x11.env | SINGLE | {"TEST_FRAMES": 0}
    with Running(VHUD, "--frame-end", "flush", APP, env=env):
        x11.wait_to_show("F9 controls")
        vhud("ctl", "mode hidden")
        x11.wait_until(lambda seen: not seen.shows("F9 controls"), "the HUD to go")


CHAINS = {
    "buffer age": {},
    "buffer age, upload": {"TEST_UPLOAD": 1},
    "no buffer age": {"TEST_CHAIN": "no-buffer-age"},
    "no buffer age, upload": {"TEST_CHAIN": "no-buffer-age", "TEST_UPLOAD": 1},
}
SCRIPTS = {
    "shown": ["--at", "6:panel batches on", "--at", "8:mode compact"],
    "toggled": ["--mode", "hidden", "--at", "5:mode dashboard", "--at", "7:screenshot hud.png"],
    "hidden": ["--mode", "hidden", "--at", "5:screenshot hud.png"],
    "frozen": ["--mode", "hidden", "--at", "5:freeze; profile; resume"],
}


def pixel_lines(result):
    return [line for line in result.out.splitlines() if "pixels" in line]


@pytest.mark.parametrize("script", SCRIPTS)
@pytest.mark.parametrize("chain", CHAINS)
def test_a_partial_update_loses_none_of_the_apps_pixels(x11, chain, script):
    env = {"LD_PRELOAD": program("swap_chain.so"), "TEST_DAMAGE": "partial", "TEST_FRAMES": 12}
    env |= x11.env | CHAINS[chain]
    alone = run(program("repaints_damage"), env=env)
    screen = Picture("screen.ppm")
    hosted = vhud(*SCRIPTS[script], "--at", "11:mode hidden", program("repaints_damage"), env=env)
    assert pixel_lines(hosted) == pixel_lines(alone) and hosted.err == ""
    assert Picture("screen.ppm") == screen
    if script in ("shown", "hidden"):
        assert hosted.out == alone.out, "the app is told the true ages"


def test_the_hud_shows_where_the_driver_discards_the_damage_region(x11):
    env = {"LD_PRELOAD": program("swap_chain.so"), "TEST_DAMAGE": "partial"}
    env |= x11.env | CHAINS["no buffer age"]
    vhud("--mode", "hidden", "--at", "5:mode dashboard", program("repaints_damage"), env=env)
    assert Picture("screen.ppm").shows("F9 controls")
