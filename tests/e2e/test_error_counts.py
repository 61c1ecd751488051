"""The counter gl_errors is exact or unknown, and its lamp lights with default settings."""

import pytest
from rig.paths import DEMO, program
from rig.pictures import Picture
from rig.processes import assert_undisturbed, log_column, read_json, read_log, vhud

APP = program("conditions/raises_errors")
LOG = ["--log", "log.csv"]
HIDDEN = ["--mode", "hidden"]


def counts():
    return list(zip(log_column("log.csv", "gl_errors"), log_column("log.csv", "gl_errors_seen")))


@pytest.mark.parametrize("reads", ["yes", "no"])
def test_the_count_is_exact_while_the_console_is_open(reads):
    env = {"TEST_ERRING_FRAME": 3, "TEST_READS": reads}
    assert_undisturbed(APP, "--mode", "console", *LOG, env=env)
    assert log_column("log.csv", "gl_errors") == [0, 0, 2, 0, 0, 0, 0, 0]
    assert list(read_log("log.csv")[0])[-1] == "gl_errors"


def test_the_count_is_exact_in_a_captured_frame():
    env = {"TEST_ERRING_FRAME": 3}
    assert_undisturbed(APP, *HIDDEN, *LOG, "--at", "3:freeze; resume", env=env)
    assert counts()[2] == (2, 2)


@pytest.mark.parametrize("reads, seen", [("yes", 2), ("no", 1)])
def test_an_unchecked_frame_has_no_count_but_a_lower_bound(reads, seen):
    assert_undisturbed(APP, *LOG, env={"TEST_ERRING_FRAME": 3, "TEST_READS": reads})
    assert counts() == [(0, 0)] * 2 + [(None, seen)] + [(0, 0)] * 5


def test_errors_that_go_on_are_traced_to_their_calls():
    assert_undisturbed(APP, *HIDDEN, *LOG, "--at", "8:console save a.json")
    assert counts()[0] == (None, 1)
    assert (2, 2) in counts() and {count for count, _ in counts()} == {None, 2}
    texts = [message["text"] for message in read_json("a.json")["messages"]]
    assert texts.count("GL_INVALID_ENUM in glEnable") == 2


def test_a_context_that_reports_no_errors_has_no_count():
    env = {"TEST_API": "core", "TEST_NO_ERROR": 1, "TEST_ERRING_FRAME": 0}
    vhud("--set", "no_error=keep", *LOG, APP, env=env)
    assert counts() == [(None, 0)] * 8


def test_a_workers_unread_calls_leave_the_count_unknown():
    env = {"TEST_SWAPPER": "thread", "TEST_FRAMES": 0}
    vhud(*HIDDEN, *LOG, "--frames", "8", APP, env=env)
    assert 0 not in log_column("log.csv", "gl_errors")


@pytest.mark.parametrize("erring_frame", [0, 5])
def test_the_lamp_shows_an_error_that_the_app_never_reads(erring_frame):
    env = {"TEST_ERRING_FRAME": erring_frame, "TEST_FRAMES": 0, "TEST_SIZE": "1280x720"}
    vhud("--at", "5:screenshot a.png; quit", APP, env=env)
    picture = Picture("a.png")
    x, y = picture.find_all("new")[0]
    font = picture.font
    lamp = picture.crop(5 * font.width, font.height, x + 4 * font.width, y + font.line * 5 // 4)
    assert any(red > 2 * blue and red > 200 for red, _, blue in lamp.colors()) == bool(erring_frame)
    assert picture.shows("1 in this frame" if erring_frame else "0 in this frame")


def test_a_budget_of_no_errors_is_met_only_without_any():
    record = ["--record", "a.vhud", "--frames", "8"]
    vhud(*record, DEMO, "--platform", "pbuffer", "--size", "160x120")
    vhud("check", "a.vhud", "gl_errors.sum == 0")
    vhud(*HIDDEN, *record, APP, env={"TEST_ERRING_FRAME": 5, "TEST_FRAMES": 0})
    assert vhud("check", "a.vhud", "gl_errors.sum == 0", status=None).status != 0


def test_a_trigger_fires_on_the_lower_bound():
    env = {"TEST_ERRING_FRAME": 5, "TEST_FRAMES": 0}
    result = vhud(*HIDDEN, "--at", "1:trigger gl_errors > 0", "--frames", "8", APP, env=env)
    assert "frame 5 met the trigger" in result.err
