"""A real app, unmodified, used with real key presses as a person would."""

import itertools

import pytest
from rig.paths import VHUD
from rig.processes import Running, read_log
from rig.waiting import wait_for

COMMANDS = {"wayland": "glmark2-es2-wayland", "x11": "glmark2-es2"}
SCENES = ["ideas", "terrain", "desktop:effect=blur"]
LIGHT = [("wayland", "ideas"), ("x11", "desktop:effect=blur")]
CASES = [
    pytest.param(*case, marks=[] if case in LIGHT else pytest.mark.heavy)
    for case in itertools.product(COMMANDS, SCENES)
]


def try_panels(display):
    display.press("F9", "b")
    display.wait_to_show("back to app", "batch sizes", "1000+")
    display.press("b", "shift+slash")
    display.wait_to_show("give the keys back")
    display.press("shift+slash", "h")
    display.wait_to_lose("triangles")
    display.press("h")
    display.wait_to_show("triangles", without="batch sizes")


def try_experiments(display):
    for key, name in {"t": "2x2 textures", "v": "null viewport", "n": "no draws"}.items():
        display.press(key)
        display.wait_until(
            lambda seen: seen.shows(name) and seen.under("change", 8).endswith("%"), name
        )
        display.press(key)
        display.wait_to_lose(name)


def try_debugger(display):
    display.press("space")
    display.wait_to_read("replay", "exact")
    draws = read_log("log.csv")[-1]["draws"]
    display.press("Home")
    first = display.wait_to_show(f"1 of {draws}")
    display.press("Right")
    display.wait_to_show(f"2 of {draws}")
    display.press("End")
    assert display.wait_to_show(f"{draws} of {draws}") != first
    display.press("Home", "Right", "Left")
    display.wait_until(lambda seen: seen == first, "the first draw again")


@pytest.mark.parametrize("display, scene", CASES, indirect=["display"])
def test_a_session_at_the_keyboard(display, scene):
    glmark2 = [COMMANDS[display.name], "-b", f"{scene}:duration=6000"]
    with Running(VHUD, "--log", "log.csv", *glmark2, env=display.env) as app:
        display.wait_to_show("F9 controls", "llvmpipe", "frame time", "draws")
        display.focus()
        wait_for(lambda: len(read_log("log.csv")) > 5, "some frames")
        try_panels(display)
        try_experiments(display)
        try_debugger(display)
        display.press("p")
        display.wait_to_show("timed apart", "timer: finish")

        frames = len(read_log("log.csv"))
        display.press("space", "Escape")
        display.wait_to_show("F9 controls")
        wait_for(lambda: len(read_log("log.csv")) > frames + 5, "the app to carry on")
        assert app.is_alive
        display.press("Escape")
        result = app.wait_for_end()
    assert (result.status, result.messages) == (0, [])
