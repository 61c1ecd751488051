"""The pages of a board's screen. tests/unit/layout.c checks that each is whole."""

import pytest
from rig.displays import X11
from rig.paths import VHUD, program
from rig.pictures import Picture
from rig.processes import Running, vhud

BOARDS = ["480x272", "800x480"]


def look(size, *steps):
    """A screenshot after each step. The steps of one frame, which may freeze it."""
    script = "; ".join(f"{step}; screenshot {n}.png" for n, step in enumerate(steps))
    result = vhud("--at", f"4:{script}; resume", program("six_steps"), env={"TEST_SIZE": size})
    assert result.messages == []
    return [Picture(f"{n}.png") for n in range(len(steps))]


@pytest.mark.parametrize("size", BOARDS)
def test_the_dashboard_shows_one_panel_and_turns_to_what_is_switched_on(size):
    steps = ["page 1", "page next", "panel memory on", "experiment 2x2 on", "page prev"]
    timing, draws, memory, notes, figures = look(size, *steps)
    assert timing.shows("GPU idle") and timing.shows("1/6") and not timing.shows("draws  6")
    assert draws.shows("draws  6") and draws.shows("fps") and not draws.shows("GPU idle")
    assert memory.shows("process RSS") and not memory.shows("draws  6")
    assert notes.shows("no texture bandwidth")
    assert figures.under("triangles", 9) == "12" and figures.shows("2x2 textures")


@pytest.mark.parametrize("size", BOARDS)
def test_a_frozen_frame_turns_to_what_a_command_opens(size):
    steps = ["freeze; draw 2", "pixel 100 100", "profile; rank first", "what-if"]
    events, history, ranking, what_if = look(size, *steps)
    assert events.shows("2 of 6") and not events.shows("warnings")
    assert history.shows("pixel 100 100 of")
    assert ranking.shows("draw 6") and not ranking.shows("as it is")
    assert what_if.shows("as it is")


def test_a_command_turns_to_what_is_on_already():
    [draws] = look(BOARDS[0], "panel draws on")
    [inspector] = look(BOARDS[0], "freeze; inspector draw")
    assert draws.shows("max 6") and inspector.shows("warnings")


def test_a_page_that_the_screen_lacks_is_an_error():
    result = vhud("--at", "2:page 7", program("six_steps"), status=None)
    assert "there is no page 7; this screen has 6" in result.err


def test_keys_and_clicks_turn_the_pages():
    with X11((480, 272)) as screen:
        env = screen.env | {"TEST_SIZE": "480x272", "TEST_FRAMES": 0}
        with Running(VHUD, program("six_steps"), env=env):
            screen.wait_to_show("F9 controls", without="corner")
            screen.focus()
            screen.press("F9", "shift+period")
            screen.wait_to_show("max 6", "2/6")
            screen.click_on("2/6")
            screen.wait_to_show("unit loads")
            screen.press("shift+comma")
            screen.wait_to_show("max 6")
