"""Who gets which key."""

import re
from pathlib import Path

import pytest
from rig.keys import KEYS
from rig.paths import VHUD, program
from rig.pictures import Picture
from rig.processes import Running
from rig.waiting import wait_for

NAMES = {code: name for name, code in KEYS.items()}


@pytest.fixture
def app(display):
    env = display.env | {"TEST_FRAMES": 0, "TEST_SIZE": "800x600"}
    with Running(VHUD, program("six_steps"), env=env) as running:
        display.wait_to_show("F9 controls")
        display.focus()
        yield running
        assert running.is_alive and "vhud: " not in running.err


def keys_seen(display, app):
    """A last key marks the end, so that nothing can still be on its way."""
    display.press("z")
    app.wait_for_output(f"key {KEYS['z']} up")
    events = re.findall(r"key (\d+) (\w+)", app.out)
    return [f"{NAMES[int(code)]} {motion}" for code, motion in events[:-2]]


def take_keyboard(display):
    display.press("F9")
    display.wait_to_show("back to app")


def give_keyboard_back(display, key="Escape"):
    display.press(key)
    display.wait_to_show("F9 controls")


def test_the_app_gets_every_key_but_f9(display, app):
    display.press("b", "space", "Escape", "shift+F9")
    assert keys_seen(display, app) == [
        *("b down", "b up", "space down", "space up", "Escape down", "Escape up"),
        *("shift down", "F9 down", "F9 up", "shift up"),
    ]
    assert not display.screenshot().shows("batch sizes")


@pytest.mark.parametrize("way_back", ["Escape", "F9"])
def test_the_app_gets_no_key_while_the_hud_has_them(display, app, way_back):
    take_keyboard(display)
    display.press("b", "x", "ctrl+q")
    display.wait_to_show("batch sizes")
    give_keyboard_back(display, way_back)
    assert keys_seen(display, app) == []


def test_a_key_that_was_down_before_f9_is_not_left_stuck(display, app):
    display.key("w", True)
    app.wait_for_output("down")
    take_keyboard(display)
    display.key("w", False)
    give_keyboard_back(display)
    assert keys_seen(display, app) == ["w down", "w up"]


def test_keys_pressed_in_a_freeze_never_reach_the_app(display, app):
    take_keyboard(display)
    display.press("space", "Left", "x")
    display.wait_to_show("5 of 6")
    display.press("space")
    display.wait_to_lose("frozen frame")
    give_keyboard_back(display)
    assert keys_seen(display, app) == []


def test_a_held_arrow_repeats(display, app):
    take_keyboard(display)
    display.press("space")
    display.wait_to_show("6 of 6")
    display.key("Left", True)
    display.wait_to_show("1 of 6")
    display.key("Left", False)


def test_s_saves_screenshots_under_new_names(display, app):
    take_keyboard(display)
    display.press("s", "s")
    wait_for(Path("vhud-2.png").exists, "the second screenshot")
    assert Picture("vhud-1.png").under("draws", 6) == "6"


def test_f9_brings_a_hidden_hud_back(display, app):
    take_keyboard(display)
    display.press("h", "Escape")
    display.wait_to_lose("triangles")
    take_keyboard(display)
