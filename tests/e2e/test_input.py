"""Who gets which key and which click, on a display server."""

import re
from pathlib import Path

import pytest
from rig.displays import DISPLAYS, X11, Wayland
from rig.keys import KEYS
from rig.paths import VHUD, program
from rig.pictures import Picture
from rig.processes import Running
from rig.waiting import wait_for

NAMES = {code: name for name, code in KEYS.items()}


def start(display):
    env = display.env | {"TEST_FRAMES": 0, "TEST_SIZE": "800x600"}
    return Running(VHUD, program("six_steps"), env=env)


@pytest.fixture(params=["wayland", "x11", "x11 under the app's grab"])
def display(request):
    with DISPLAYS.get(request.param, X11)() as started:
        if "grab" in request.param:
            started.env |= {"TEST_PLATFORM": "glx", "TEST_GLX": "grab"}
        yield started


@pytest.fixture
def app(display):
    with start(display) as running:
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


def pointer_seen(display, app):
    keys_seen(display, app)
    return re.findall(r"pointer (\d+ \d+ (?:down|up))", app.out)


def test_the_app_has_the_pointer_until_f9_and_again_afterwards(display, app):
    display.move(500, 300)
    display.click()
    take_keyboard(display)
    display.move(600, 200)
    display.wheel(2)
    display.click_on("batches")
    display.wait_to_show("batch sizes")
    display.move(400, 400)
    give_keyboard_back(display)
    display.click()
    assert pointer_seen(display, app) == [
        "500 300 down", "500 300 up", "400 400 down", "400 400 up"
    ]
    assert "600 200" not in app.out


def test_a_button_that_was_down_before_f9_is_not_left_stuck(display, app):
    display.move(500, 300)
    display.button("left", True)
    app.wait_for_output("down")
    take_keyboard(display)
    display.button("left", False)
    give_keyboard_back(display)
    assert pointer_seen(display, app) == ["500 300 down", "500 300 up"]


def test_a_frozen_frame_can_be_stepped_with_the_pointer_alone(display, app):
    take_keyboard(display)
    display.click_on("freeze")
    display.wait_to_show("6 of 6")
    screen = display.wait_to_show("glClear in")
    x, clear_y = screen.find_all("glClear in")[0]
    display.move(x, clear_y + 2 * screen.font.line + screen.font.height // 2)
    display.wheel(-2)
    display.wait_to_show("4 of 6")
    display.click()
    _, hint_y = display.wait_to_show("2 of 6").find_all("resume")[0]
    display.move(600, hint_y - 22)
    display.click()
    display.wait_to_show("5 of 6")
    display.click_on("resume")
    display.click_on("back to app")
    display.wait_to_show("F9 controls")
    assert pointer_seen(display, app) == []


def test_raw_motion_is_kept_from_a_game_while_the_hud_has_the_pointer(x11):
    x11.env |= {"TEST_PLATFORM": "glx", "TEST_GLX": "grab"}
    with start(x11) as app:
        x11.wait_to_show("F9 controls")
        x11.move(100, 100)
        x11.nudge(11)
        take_keyboard(x11)
        x11.nudge(22)
        give_keyboard_back(x11)
        x11.nudge(33)
        app.wait_for_output("raw motion 33")
        assert "raw motion 11" in app.out and "raw motion 22" not in app.out


# The keys, by their place on a US keyboard, for: ?, the digit 0, and B.
LAYOUTS = {
    "us": ["shift+slash", "0", "b"],
    "de": ["shift+minus", "0", "b"],
    "fr": ["shift+m", "shift+0", "b"],
    "ru": ["shift+7", "0", "b"],
}


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("server", DISPLAYS)
def test_keys_follow_the_layout(server, layout):
    question_mark, zero, letter_b = LAYOUTS[layout]
    with DISPLAYS[server](layout=layout) as display, start(display):
        display.wait_to_show("F9 controls")
        display.focus()
        display.press("CapsLock")
        take_keyboard(display)
        display.press(question_mark)
        display.wait_to_show("this help")
        display.press(question_mark, letter_b, zero)
        display.wait_to_show("batch sizes", "6 draws")


def test_an_app_gets_its_keyboard_back_if_the_hud_cannot_show_that_it_was_taken(display):
    """GLES 2 cannot copy a multisampled window, so this HUD would need a new frame."""
    env = display.env | {"TEST_FRAMES": 0, "MESA_GLES_VERSION_OVERRIDE": "2.0"}
    with Running(VHUD, program("falls_idle"), env=env) as app:
        display.wait_to_show("F9 controls")
        display.focus()
        display.press("F9")

        def app_gets_keys():
            display.press("x")
            return "key" in app.out

        wait_for(app_gets_keys, "the app to get its keys back")


def test_an_app_that_draws_on_demand_is_asked_for_frames(x11):
    with Running(VHUD, "es2tri", env=x11.env):
        x11.wait_to_show("F9 controls")
        x11.focus()
        take_keyboard(x11)
        x11.press("space")
        x11.wait_to_show("1 of 1")


def test_a_keyboard_that_appears_later_works():
    with Wayland(layout=None) as display, start(display) as app:
        display.wait_to_show("F9 controls")
        display.plug_in("us")

        def app_has_keyboard():
            display.press("x")
            return "key" in app.out

        wait_for(app_has_keyboard, "the app to bind the keyboard")
        take_keyboard(display)
        assert app.err == ""
