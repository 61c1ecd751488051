"""Keys with no display server, from a mock evdev keyboard through the real libinput."""

from pathlib import Path

import pytest
from rig.evdev import MockKeyboard
from rig.paths import VHUD, program
from rig.pictures import Picture
from rig.processes import Running, read_log, run
from rig.waiting import wait_for


@pytest.fixture
def keyboard():
    return MockKeyboard()


def start(keyboard, *options, env=None):
    command = [*keyboard.command, VHUD, "--log", "log.csv", *options, program("six_steps")]
    return Running(*command, env={"TEST_FRAMES": 0, "TEST_PLATFORM": "pbuffer"} | (env or {}))


def wait_for_frames(count=2):
    before = len(read_log("log.csv"))
    wait_for(lambda: len(read_log("log.csv")) >= before + count, "more frames")


def screenshot(keyboard, number):
    keyboard.press("s")
    wait_for(Path(f"vhud-{number}.png").exists, "a screenshot")
    return Picture(f"vhud-{number}.png")


def test_the_hotkeys_work(keyboard):
    with start(keyboard) as app:
        wait_for_frames()
        keyboard.press("b", "t", "F9", "b")
        hud = screenshot(keyboard, 1)
        assert hud.shows("batch sizes") and hud.shows("back to app")
        assert not hud.shows("2x2 textures")
        keyboard.press("space", "Left", "Left")
        assert screenshot(keyboard, 2).shows("4 of 6")
        keyboard.press("space")
        wait_for_frames()
        assert app.is_alive


@pytest.mark.parametrize(
    "env, chord",
    [({"XKB_DEFAULT_LAYOUT": "de"}, "shift+minus"), ({"XKB_CONFIG_ROOT": "/none"}, "shift+slash")],
    ids=["german", "no keymaps installed"],
)
def test_the_layout(keyboard, env, chord):
    with start(keyboard, env=env) as app:
        wait_for_frames()
        keyboard.press("F9", chord)
        assert screenshot(keyboard, 1).shows("this help")
        assert app.err == ""


@pytest.mark.parametrize(
    "options, env", [([], {"WAYLAND_DISPLAY": "elsewhere"}), (["--set", "input=none"], {})]
)
def test_it_is_not_used_beside_a_display_server_or_against_the_setting(keyboard, options, env):
    with start(keyboard, *options, "--at", "2:screenshot hud.png", env=env):
        wait_for(Path("hud.png").exists, "a screenshot")
    assert Picture("hud.png").shows("no keyboard")


def test_the_doctor_finds_it(keyboard):
    assert "keyboards: 1" in run(*keyboard.command, VHUD, "doctor").out
