"""What a freeze must not do to the app: move its clock on, or stand in the way of its end."""

import re
import signal
import time

import pytest
from rig.paths import ROOT, VHUD, program
from rig.processes import Running, run
from rig.waiting import wait_for

FROZEN_MS = 1500
WAIT_MS = 20


def lag_and_waits(display, *options):
    """How far each of the app's clocks fell behind the kernel's, and the waits after the freeze."""
    command = [VHUD, *options, "--at", "3:freeze", program("watches_the_clock")]
    with Running(*command, env=display.env) as app:
        display.wait_to_show("frozen frame")
        display.focus()
        time.sleep(FROZEN_MS / 1000)
        display.press("space")
        out = app.wait_for_end().out
    clocks = [list(map(float, line.split())) for line in re.findall("clocks (.*)", out)]
    kernel, *steps = [last - first for first, last in zip(clocks[0], clocks[-1])]
    waits = re.findall("waited (.*)", out.split("frame 3 ")[1])
    return [kernel - step for step in steps], list(map(float, waits))


@pytest.mark.parametrize("setting", ["monotonic", "stop"])
def test_the_frozen_time_is_taken_out_of_the_apps_clock(display, setting):
    (monotonic_lag, wall_lag), waits = lag_and_waits(display, "--set", f"clock={setting}")
    assert monotonic_lag >= FROZEN_MS
    assert (wall_lag >= FROZEN_MS) == (setting == "stop")
    assert len(waits) == 30 and min(waits) >= WAIT_MS - 1


def test_the_clock_can_be_left_real(display):
    lags, _ = lag_and_waits(display, "--set", "clock=real")
    assert max(lags) < FROZEN_MS


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
@pytest.mark.parametrize("scene, sign", [("handles_signals", 1), ("six_steps", -1)])
def test_a_signal_ends_a_frozen_app_as_it_would_a_running_one(scene, sign, number):
    def take_signals():
        signal.signal(number, signal.SIG_DFL)

    with Running(VHUD, "--at", "3:freeze", program(scene), preexec_fn=take_signals) as app:
        wait_for(lambda: "stays frozen" in app.err, "the freeze")
        app.process.send_signal(number)
        assert app.wait_for_end().status == sign * number


def test_closing_the_window_ends_a_frozen_app(display):
    env = display.env | {"TEST_FRAMES": 0}
    with Running(VHUD, "--at", "3:freeze", program("six_steps"), env=env) as app:
        display.wait_to_show("frozen frame")
        display.close_window()
        result = app.wait_for_end()
    assert (result.status, result.out, result.messages) == (0, "closed\n", [])


def test_a_compositors_pings_are_answered(x11, tmp_path):
    """Weston pings a window that is clicked, and sway never does."""
    tmp_path.chmod(0o700)
    env = {"XDG_RUNTIME_DIR": tmp_path, "WAYLAND_DISPLAY": "nested"}
    weston = ["weston", "--backend=x11-backend.so", "--use-pixman", "--no-config"]
    weston += ["--socket=nested", "--width=800", "--height=600"]
    scene = env | {"WAYLAND_DEBUG": "client", "TEST_FRAMES": 0, "TEST_SIZE": "760x540"}
    with Running(*weston, env=x11.env | {"XDG_RUNTIME_DIR": tmp_path}):
        wait_for((tmp_path / "nested").exists, "weston to start")
        with Running(VHUD, "--at", "3:freeze", program("six_steps"), env=scene) as app:
            x11.wait_until(lambda seen: (255, 140, 0) in seen.colors(), "the draw's outline")
            frozen_from = len(app.err)

            def has_pointer():
                # Weston adds up relative moves, so only a corner puts both pointers in one place.
                x11.move(0, 0)
                x11.move(500, 300)
                return re.search(r"wl_pointer.\d+\.motion\(", app.err[frozen_from:])

            def is_answered():
                x11.click("right")
                return ".pong(" in app.err[frozen_from:]

            wait_for(has_pointer, "the pointer to reach the window")
            wait_for(is_answered, "a pong")


def test_a_window_manager_is_told_not_to_ping_a_frozen_window(x11):
    def takes_pings():
        return "_NET_WM_PING" in run("xprop", "-id", x11.window(), "WM_PROTOCOLS", env=x11.env).out

    env = x11.env | {"SDL_VIDEODRIVER": "x11", "HOME": ".", "ALSOFT_DRIVERS": "null"}
    with Running(VHUD, "--at", "3:freeze", "love", ROOT / "tests/apps/love", env=env):
        x11.wait_to_show("frozen frame")
        assert not takes_pings()
        x11.focus()
        x11.press("space")
        wait_for(takes_pings, "the pings to come back")
