"""Deadlines, timeouts and timers across a freeze."""

import re
import signal
import statistics

import pytest
from rig.clocks import check_every_wait, frozen, run_frozen
from rig.paths import program
from rig.processes import vhud

PERIOD_MS = 16


@pytest.mark.parametrize(
    "setting, alarm, when",
    [
        ("monotonic", "alarm", "before"),
        ("monotonic", "setitimer", "during"),
        ("stop", "ualarm", "before"),
    ],
)
def test_no_wait_ends_during_a_freeze_or_early_or_late(setting, alarm, when):
    check_every_wait(program("clock/waits_in_every_way"), setting=setting, alarm=alarm, when=when)


@pytest.mark.parametrize("setting", ["monotonic", "stop"])
def test_events_signals_and_children_go_on_during_a_freeze(setting):
    out = run_frozen(program("clock/goes_on_while_frozen"), seconds=0, setting=setting)
    assert out.count(" right") == 7, out


COUNTER = program("clock/counts_its_sleeps")


def test_a_watchdog_that_wakes_often_does_not_fire():
    assert run_frozen(COUNTER, seconds=1.5).count("is quiet") == 4


def test_a_thread_that_sends_commands_may_sleep_and_then_end_the_freeze():
    with frozen(COUNTER, env={"TEST_DEED": "steer"}) as app:
        assert app.wait_for_end().out.count("is quiet") == 4


def assert_paced(out, *left_out):
    lag_ms, is_early = map(float, re.search(r"lag (\S+) early (\d)", out).groups())
    assert not is_early
    pacers = set(re.findall(r"(\w+) took", out))
    assert len(pacers) == 8
    for pacer in pacers - set(left_out):
        took_ms = [float(ms) for ms in re.findall(rf"^{pacer} took (.*)", out, re.M)]
        assert statistics.median(took_ms) >= PERIOD_MS - 1, pacer
        assert min(took_ms) < PERIOD_MS + abs(lag_ms) / 2, pacer
        assert lag_ms < 1000 or max(took_ms) < lag_ms, pacer


def test_a_deadline_from_a_kernel_timestamp_is_on_time_after_a_long_freeze():
    assert_paced(run_frozen(program("clock/paces_frames"), seconds=1))


def test_a_deadline_from_a_kernel_timestamp_is_on_time_after_a_short_freeze():
    assert_paced(run_frozen(program("clock/paces_frames"), seconds=0.03), "new_subtracting")


def test_timestamps_from_drm_and_the_compositor_are_on_the_apps_clock():
    out = run_frozen(program("clock/reads_timestamps"), seconds=0.4)
    errors_ms = [abs(float(ms)) for ms in re.findall("is off by (.*)", out)]
    assert len(errors_ms) == 15 and max(errors_ms) < 200, out


def test_the_wall_clock_stays_true_under_speed():
    script = ["--at", "2:speed 16", "--at", "6:speed 1"]
    out = vhud(*script, program("watches_the_clock"), env={"TEST_FRAMES": 7}).out
    first, *_, last = [list(map(float, line.split())) for line in re.findall("clocks (.*)", out)]
    kernel_ms, monotonic_ms, wall_ms = [end - start for start, end in zip(first, last)]
    assert abs(wall_ms - kernel_ms) < (monotonic_ms - kernel_ms) / 4


MEDDLER = program("clock/meddles_while_frozen")


def test_an_app_sees_its_own_handlers_during_a_freeze():
    assert "sees 1 1 1" in run_frozen(MEDDLER, seconds=0, env={"TEST_DEED": "read"})


@pytest.mark.parametrize(
    "deed, number, said",
    [
        ("set", signal.SIGTERM, "handled -15 default 0"),
        ("none", signal.SIGHUP, "handled 1 default 1"),
        ("sigwait", signal.SIGTERM, "handled 15 default 0"),
    ],
)
def test_a_signal_ends_a_freeze_however_the_app_takes_it(deed, number, said):
    with frozen(MEDDLER, env={"TEST_DEED": deed}) as app:
        app.process.send_signal(number)
        assert said in app.wait_for_end().out


def test_a_thread_may_sleep_with_a_lock_that_the_frozen_loop_needs():
    assert "handled 0" in run_frozen(MEDDLER, seconds=0, env={"TEST_DEED": "lock"})


def test_another_threads_exit_ends_a_freeze_so_that_its_handlers_can_finish():
    with frozen(MEDDLER, env={"TEST_DEED": "exit"}) as app:
        assert app.wait_for_end().status == 0
