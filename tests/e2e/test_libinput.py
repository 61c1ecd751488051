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


def start(keyboard, *options, env=None, setting="libinput", app="six_steps"):
    command = [*keyboard.command, VHUD, "--log", "log.csv", "--set", f"input={setting}"]
    command += [*options, program(app)]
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
    "setting, env", [("auto", {}), ("auto", {"WAYLAND_DISPLAY": "elsewhere"}), ("none", {})]
)
def test_a_job_with_no_screen_takes_no_keys(keyboard, setting, env):
    with start(keyboard, "--at", "2:screenshot hud.png", env=env, setting=setting):
        wait_for(Path("hud.png").exists, "a screenshot")
        keyboard.press("F9", "s", "space")
        wait_for_frames(20)
    assert Picture("hud.png").shows("no keyboard")
    assert not Path("vhud-1.png").exists()


def test_descriptors_that_the_app_has_reused_are_left_alone(keyboard):
    with start(keyboard, app="events/reuses_descriptors") as app:
        wait_for_frames()
        Path("go").touch()
        app.wait_for_output("reused")

        def keys_work_again():
            keyboard.press("F9", "s", "Escape")
            return Path("vhud-1.png").exists()

        wait_for(keys_work_again, "the devices to be opened again", pause_s=0.2)
        Path("done").touch()
        assert "0 harmed" in app.wait_for_end().out.splitlines()


def test_the_doctor_finds_it(keyboard):
    assert "keyboards: 1" in run(*keyboard.command, VHUD, "doctor").out
