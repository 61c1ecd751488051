"""A mock evdev touch screen, read by the real libinput: in sway, below Xwayland, and in vhud."""

import json
import signal
import time
from contextlib import contextmanager
from pathlib import Path

import numpy
import pytest
from rig.displays import Display
from rig.evdev import MockTouchScreen
from rig.paths import VHUD, program
from rig.pictures import Picture
from rig.processes import Running, run, vhud
from rig.touch import CORNER, Touching, TouchWayland, TouchWeston, TouchX11
from rig.waiting import wait_for

BOARD = (800, 480)
APP_COLOR = (0, 51, 76)
LONGER_THAN_THE_GESTURE_S = 1.4
LEAVES = ["move -16 -16", "up -16 -16"]
heavy = pytest.mark.heavy


def status():
    return json.loads(vhud("ctl", "status").out)


def pause_between_presses():
    """As a person does. On X11, vhud may have to see the pointer's button up."""
    frame = status()["frame"]
    wait_for(lambda: status()["frame"] > frame + 5, "a few frames")


def touches(app):
    return [line for line in app.out.splitlines() if line.startswith(("down", "move", "up", "can"))]


def near(line, kind, x, y):
    """The servers round differently."""
    words = line.split()
    return words[0] == kind and abs(int(words[1]) - x) <= 1 and abs(int(words[2]) - y) <= 1


def tap_through(display, app, x, y):
    """Returns what the app has seen before this tap, once it has seen the tap."""
    display.screen.tap(x, y)
    wait_for(lambda: any(near(line, "down", x, y) for line in touches(app)[-2:-1]), "the tap")
    return touches(app)[:-2]


@contextmanager
def listening(display, way, *prefix, env=None):
    name = "prints_x_events" if display.name == "x11" else "prints_wayland_events"
    command = [*prefix, program(f"events/{name}"), way]
    with Running(*command, env=display.client_env | (env or {})) as app:
        display.wait_to_show(color=APP_COLOR)

        def hears():
            display.screen.tap(400, 100)
            return touches(app)

        wait_for(hears, "the first touch", pause_s=0.1)
        app.seen = len(tap_through(display, app, 420, 120)) + 2
        yield app
        assert app.err == ""
    display.wait_until(lambda seen: APP_COLOR not in seen.colors(), "the window to go")


def news(display, app, x, y):
    """What the app has seen since the last call."""
    before = tap_through(display, app, x, y)
    fresh, app.seen = before[app.seen:], len(before) + 2
    return fresh


def use_in_ordinary_ways(screen, hold_s, has_fingers):
    screen.tap(*CORNER)
    screen.touch(*CORNER)
    screen.touch(60, 30)
    screen.touch(200, 40)
    screen.lift()
    screen.touch(*(CORNER if has_fingers else (300, 200)))
    if has_fingers:
        screen.touch(500, 300, finger=1)
    time.sleep(hold_s)
    if has_fingers:
        screen.lift(finger=1)
    screen.lift()


@pytest.mark.parametrize(
    "kind, way, ending",
    [
        (TouchWayland, "touch", [LEAVES[0], "up"]),
        (TouchX11, "xcb-touch", LEAVES),
        pytest.param(TouchWayland, "buttons", LEAVES[1:], marks=heavy),
        pytest.param(TouchX11, "xlib-buttons", LEAVES[1:], marks=heavy),
        pytest.param(TouchX11, "xcb-touch-grab", LEAVES, marks=heavy),
    ],
)
def test_the_app_gets_its_own_touches_and_none_of_the_huds(kind, way, ending):
    with kind(layout="us" if way == "buttons" else None) as display:
        screen = display.screen
        with listening(display, way) as app:
            use_in_ordinary_ways(screen, 0, "touch" in way)
            alone = news(display, app, 600, 100)
        assert len(alone) >= 6

        with listening(display, way, VHUD, "--mode", "hidden") as app:
            use_in_ordinary_ways(screen, LONGER_THAN_THE_GESTURE_S, "touch" in way)
            assert news(display, app, 600, 100) == alone
            pause_between_presses()
            assert status()["mode"] == "hidden"

            display.hold_corner_until("Freeze")
            display.tap_on("Freeze")
            display.wait_to_show("Resume")
            screen.touch(300, 100)
            screen.touch(500, 100, finger=1)
            screen.lift(finger=1)
            screen.lift()
            display.tap_on("Resume")
            display.wait_to_show("Freeze")
            display.hold_corner_until(without="Freeze")
            wait_until_it_hears(display, app)
            pressed, *rest = news(display, app, 620, 100)
            assert near(pressed, "down", *CORNER) and rest[:len(ending)] == ending
            assert_only_taps(rest[len(ending):])


def wait_until_it_hears(display, app):
    """The app gets the input back a moment after the finger has left."""
    count = len(touches(app))

    def hears():
        display.screen.tap(400, 100)
        return any(near(line, "down", 400, 100) for line in touches(app)[count:])

    wait_for(hears, "the app to get touches again", pause_s=0.1)


def assert_only_taps(lines):
    assert all(near(line, "down", 400, 100) for line in lines[::2]), lines
    assert [line.split()[0] for line in lines] == ["down", "up"] * (len(lines) // 2)


def test_an_idle_app_and_a_touch_that_spans_a_freeze():
    with TouchWayland() as display, listening(display, "touch", VHUD, "--mode", "hidden") as app:
        display.screen.touch(300, 200)
        wait_for(lambda: len(touches(app)) > app.seen, "the touch")
        vhud("ctl", "freeze; screenshot hidden.png")
        assert len(Picture("hidden.png").colors()) == 1, "the hidden HUD has no buttons"
        display.screen.lift()
        display.screen.tap(300, 300)
        display.tap_on("Menu")
        display.wait_to_show("by program")
        display.tap_on("Resume")
        display.wait_to_show("corner for controls", without="freeze or resume")
        assert news(display, app, 600, 100) == ["down 300 200", "up"]

        vhud("ctl", "mode hidden")
        Path("idle").touch()
        app.wait_for_output("idle")
        frame = status()["frame"]
        display.hold_corner_until("Freeze")
        display.tap_on("Freeze")
        display.wait_to_show("Cancel", "freeze: waiting")
        display.tap_on("Done")
        display.wait_to_lose("Done")
        assert news(display, app, 620, 100) == ["down 20 20", LEAVES[0], "up"]
        assert status()["frame"] == frame
        Path("idle").unlink()
        display.screen.tap(300, 300)
        display.wait_to_show("Resume")


class BareScreen(Touching, Display):
    """No server. The screen is resistive and mounted upside down, and udev has its calibration."""

    def __init__(self, size):
        super().__init__(size)
        self.device = MockTouchScreen(size, fingers=1, calibration="-1 0 1 0 -1 1")
        self.screen = self
        self.lift = self.device.lift
        self.client_env = {"TEST_PLATFORM": "pbuffer", "TEST_SIZE": f"{size[0]}x{size[1]}"}

    def touch(self, x, y):
        self.device.touch(self.size[0] - 1 - x, self.size[1] - 1 - y)

    def tap(self, x, y):
        self.touch(x, y)
        self.lift()

    def screenshot(self):
        vhud("ctl", "screenshot seen.png")
        return Picture("seen.png")

    def stop(self):
        pass


@contextmanager
def six_steps(display, *options):
    command = [VHUD, "--mode", "hidden", *options, program("six_steps")]
    if isinstance(display, BareScreen):
        command = [*display.device.command, VHUD, "--set", "input=libinput", *command[1:]]
    env = display.client_env | {"TEST_FRAMES": 0, "TEST_REST_MS": 30}
    with Running(*command, env=env) as app:
        wait_for(lambda: '"draws"' in vhud("ctl", "status", status=None).out, "the first frames")
        wait_for(lambda: status()["frame"] > 3, "the first frames")
        yield app
        assert app.is_alive


def choose_from_menu(display, label):
    """On a frozen frame, and from the menu's first page."""
    display.tap_on("Menu")
    page = 1
    seen = display.wait_to_show("by program")
    while not seen.shows(label):
        display.tap_on("page →")
        page += 1
        seen = display.wait_to_show(f" {page}/")
    display.tap_on(label)


def wait_for_draw(number):
    wait_for(lambda: status().get("draw") == number, f"draw {number}")


@pytest.mark.parametrize(
    "kind, size",
    [
        (BareScreen, (480, 272)),
        pytest.param(TouchWayland, BOARD, marks=heavy),
        pytest.param(TouchX11, BOARD, marks=heavy),
    ],
)
def test_a_freeze_a_step_a_profile_and_a_resume_by_touch_alone(kind, size):
    with kind(size) as display, six_steps(display):
        display.hold_corner_until("Freeze")
        display.tap_on("Freeze")
        wait_for_draw(6)
        display.tap_on("← draw")
        wait_for_draw(5)
        display.screen.touch(*display.find("← draw"))
        wait_for_draw(1)
        display.screen.lift()
        choose_from_menu(display, "next bucket")
        display.wait_to_show("has been profiled; first tap Menu")
        choose_from_menu(display, " profile ")
        display.wait_to_show("rank ↓").save("profiled.png")
        display.tap_on("Resume")
        wait_for(lambda: not status()["frozen"], "the app to go on")
        display.tap_on("Done")
        display.wait_to_lose("Menu")


def drag(screen, start, end, steps=4):
    for step in range(steps + 1):
        screen.touch(*(a + (b - a) * step // steps for a, b in zip(start, end)))
    screen.lift()


def green_in(picture):
    """The middle of the scene's second stripe, and its right edge."""
    rows, columns = numpy.nonzero((picture.pixels == (0, 255, 0)).all(axis=2))
    return int(columns.mean()), int(rows.mean()), int(columns.max())


def test_drags_a_near_miss_and_a_key():
    with TouchWayland(BOARD, layout="us") as display, six_steps(display):
        screen = display.screen
        vhud("ctl", "freeze; mode debugger; highlight off")
        display.wait_to_show("frozen frame", "tap for buttons", without="Resume")
        screen.tap(200, 200)
        display.wait_to_show("Resume", "6 of 6")
        drag(screen, (200, 150), (200, 220))
        wait_for_draw(4)
        x, y = display.find("draw →")
        screen.tap(x, BOARD[1] - 1)
        wait_for_draw(5)
        drag(screen, (700, y - 48), (200, y - 48))
        wait_for_draw(2)

        x, y, _ = green_in(display.wait_to_show("2 of 6"))
        drag(screen, (x - 60, y), (x, y))
        display.wait_to_show("0 255 0")
        vhud("ctl", "zoom 2")
        x, y, edge = green_in(display.wait_to_show("zoom 2"))
        drag(screen, (x, y), (x - 40, y))
        display.wait_until(lambda seen: abs(green_in(seen)[2] - (edge - 40)) <= 1, "a pan")

        display.press("b")
        display.wait_to_show("Space resume", without="tap for buttons")


@heavy
@pytest.mark.parametrize("transform", range(8))
def test_a_turned_buffer(transform):
    """sway shows the picture turned, so the test turns it back to find the button."""
    size = (600, 800) if transform % 2 else (800, 600)
    with TouchWayland(size) as display:
        env = {"TEST_TRANSFORM": transform}
        with listening(display, "touch", VHUD, "--mode", "hidden", env=env) as app:
            if transform in (1, 4):
                Path("idle").touch()
                app.wait_for_output("idle")
            display.screen.touch(*CORNER)
            wait_for(lambda: status()["mode"] != "hidden", "the gesture")
            display.screen.lift()
            vhud("ctl", "screenshot buffer.png")
            x, y = Picture("buffer.png").find_all("Freeze")[-1]
            button = Picture("buffer.png").crop(40, 12, x, y).pixels
            places = numpy.dstack(numpy.indices(size[::-1])[::-1])

            def find():
                seen = display.screenshot().pixels
                for flip in (numpy.asarray, numpy.fliplr):
                    for turns in range(4):
                        turned = numpy.rot90(flip(seen), turns)[y:y + 12, x:x + 40]
                        if turned.shape == button.shape and numpy.allclose(turned, button, atol=8):
                            return list(numpy.rot90(flip(places), turns)[y, x])

            display.screen.tap(*wait_for(find, "the button"))
            wait_for(lambda: status()["frozen"] or status()["waiting_for_frame"], "the freeze")


@heavy
def test_a_scaled_output():
    with TouchWayland((1600, 960), scale=2) as display, six_steps(display):
        display.hold_corner_until("Freeze")
        display.tap_on("Freeze")
        wait_for_draw(6)


@heavy
@pytest.mark.parametrize("kind, way", [(TouchWayland, "touch"), (TouchX11, "xcb-touch")])
def test_an_app_that_reads_its_touches_late(kind, way):
    @contextmanager
    def stalled():
        app.process.send_signal(signal.SIGSTOP)
        yield
        app.process.send_signal(signal.SIGCONT)

    with kind() as display, listening(display, way, VHUD, "--mode", "hidden") as app:
        display.screen.touch(*CORNER)
        wait_for(lambda: len(touches(app)) > app.seen, "the touch")
        with stalled():
            display.screen.lift()
            time.sleep(LONGER_THAN_THE_GESTURE_S)
        assert len(news(display, app, 600, 100)) == 2 and status()["mode"] == "hidden"

        with stalled():
            display.screen.touch(*CORNER)
            time.sleep(LONGER_THAN_THE_GESTURE_S)
            display.screen.lift()
        display.wait_to_show("Freeze")
        wait_for(lambda: touches(app)[-2] == LEAVES[0], "the touch to end")


@heavy
def test_weston_and_an_app_that_takes_no_touches():
    with TouchWeston(layout="us") as display:
        command = [VHUD, "--mode", "hidden", "glmark2-es2-wayland", "--fullscreen", "-b"]
        with Running(*command, "clear:duration=600", env=display.client_env):
            wait_for(lambda: '"draws"' in vhud("ctl", "status", status=None).out, "a frame")
            wait_for(lambda: status()["frame"] > 10, "the window")
            display.screen.touch(*numpy.add(CORNER, display.ORIGIN))
            display.wait_to_show("Freeze")
            display.screen.lift()
            display.tap_on("Freeze")
            wait_for(lambda: status()["frozen"], "the freeze")


@heavy
def test_a_mouse_makes_no_gesture():
    with TouchX11(layout="us") as display, six_steps(display):
        display.move(*CORNER)
        display.button("left", True)
        time.sleep(LONGER_THAN_THE_GESTURE_S)
        display.button("left", False)
        pause_between_presses()
        assert status()["mode"] == "hidden"
        display.hold_corner_until("Freeze")


def test_the_doctor_says_whether_there_is_touch():
    screen = MockTouchScreen(BOARD)
    assert "keyboards: 0, touch screens: 1" in run(*screen.command, VHUD, "doctor").out
    with TouchX11() as display:
        env = display.env | display.client_env
        wait_for(lambda: vhud("doctor", env=env).out.count("and touch") == 2, "both to have touch")
