"""Buffer age, damage and partial update in real drivers' windows, against the app alone."""

import re

import pytest
from rig.drivers import DRIVERS
from rig.paths import VHUD, program
from rig.processes import Running, run, vhud
from rig.scenes import assert_ran_on

pytestmark = pytest.mark.heavy

APP = program("repaints_damage")
FRAMES = 24
# By then the app's squares have left the window, so its picture stays the same.
STILL_FRAME = 40
SCRIPTS = {
    "shown": ["--at", "6:panel batches on", "--at", "9:mode compact"],
    "toggled": ["--mode", "hidden", "--at", "6:mode dashboard", "--at", "10:mode hidden"],
    "screenshot": ["--mode", "hidden", "--at", "6:screenshot hud.png"],
    "frozen": ["--at", "6:freeze; draw 1; profile; resume"],
}
WAYS = [("llvmpipe-25", "KHR"), ("zink-25", "KHR"), ("zink-25", "partial")]


@pytest.fixture(params=WAYS, ids="-".join)
def way(request, display):
    name, damage = request.param
    return DRIVERS[name], display.env | DRIVERS[name].env | {"TEST_DAMAGE": damage}


def ages(printed):
    return [int(age) for age in re.findall(r"^age (\d+)", printed, re.MULTILINE)]


def without_ages(printed):
    """They depend on when the display gives each buffer back."""
    return [line for line in printed.splitlines() if not line.startswith("age ")]


@pytest.mark.parametrize("script", SCRIPTS)
def test_the_app_finds_its_own_pixels_in_an_old_buffer(way, script):
    driver, env = way
    env |= {"TEST_FRAMES": FRAMES}
    alone = run(APP, env=env)
    hosted = vhud("--record", "a.vhud", *SCRIPTS[script], APP, env=env)
    assert_ran_on(driver.renderer, "a.vhud")
    assert alone.out.count("errors 3000 0 ") == FRAMES, "the driver must take the app's calls"
    assert (without_ages(hosted.out), hosted.err) == (without_ages(alone.out), alone.err)
    for printed in (alone.out, hosted.out):
        assert any(ages(printed)[FRAMES // 2:]), "buffers must be reused after the script too"


def test_the_hud_shows_outside_the_damage_and_leaves_no_ghost(way, display):
    _, env = way
    env |= {"TEST_FRAMES": 10**9, "TEST_REST_MS": 20}
    with Running(APP, env=env) as app:
        app.wait_for_output(f"frame {STILL_FRAME} ")
        alone = display.screenshot()
    display.wait_until(lambda seen: seen != alone, "the window to go")
    with Running(VHUD, APP, env=env) as app:
        app.wait_for_output(f"frame {STILL_FRAME} ")
        display.wait_to_show("F9 controls")
        for commands, text in [("panel batches on", "batch sizes"), ("freeze", "frozen frame")]:
            vhud("ctl", f"mode dashboard; {commands}")
            display.wait_to_show(text)
            vhud("ctl", "mode hidden; resume")
            display.wait_until(lambda seen: seen == alone, "the app's own picture")
