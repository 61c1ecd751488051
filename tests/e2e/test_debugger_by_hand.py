"""The debugger under real keys and a real pointer."""

import numpy
import pytest
from rig.paths import VHUD, program
from rig.processes import Running


@pytest.fixture
def freeze(display):
    running = []

    def start(scene):
        env = display.env | {"TEST_FRAMES": 0, "TEST_SIZE": "800x600"}
        running.append(Running(VHUD, "--at", "3:freeze", program(scene), env=env))
        screen = display.wait_to_show("frozen frame")
        display.focus()
        return screen

    yield start
    running[0].stop()


def test_keys_reach_every_view(display, freeze):
    freeze("has_much_to_inspect")
    for keys, text in [
        (["Tab"], "first vertices"),
        (["Tab"], "uniform block Placing"),
        (["Down"] * 12, "void main"),
        (["shift+Tab", "shift+Tab", "x"], "level 0/1"),
        (["l"], "level 1/1"),
        (["a", "a", "equal"], "zoom 2"),
        (["minus", "shift+Up", "Return"], "of G-buffer, color1"),
        (["shift+slash"], "pixel history"),
    ]:
        display.press(*keys)
        display.wait_to_show(text)


def test_a_click_on_a_pixel_lists_its_draws_and_leads_to_them(display, freeze):
    screen = freeze("rejects_fragments")
    rows, columns = numpy.nonzero((screen.pixels == (255, 0, 255)).all(axis=2))
    x, y = int(columns.mean()), int(rows.mean())
    display.move(x, y)
    display.wait_to_show("255 0 255 255")
    display.click()
    display.click_on("draw 6 failed the stencil test")
    display.wait_to_show("6 of 9")
    display.press("Down")
    display.wait_to_show("7 of 9")
    display.move(x, y)
    display.wheel(-2)
    display.wait_to_show("zoom 4")
    display.click_on("raster")
    display.wait_to_show("equations")
    display.move(100, 200)
    display.wheel(4)
    display.wait_to_lose("equations")
