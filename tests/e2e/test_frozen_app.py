"""What a freeze must not do to the app: move its clock on, or stand in the way of its end."""

import re
import signal
import time

import pytest
from rig.paths import VHUD, program
from rig.processes import Running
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
