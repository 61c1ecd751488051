"""`freeze when` holds the very frame that meets its condition."""

import json
import re
from pathlib import Path

import pytest
from rig import gpu
from rig.displays import Wayland
from rig.paths import VHUD, program
from rig.pictures import Picture
from rig.processes import Running, assert_undisturbed, read_json, read_log, vhud
from rig.scenes import COMPAT, FLAT_OUT
from rig.waiting import wait_for

APP = program("conditions/has_an_odd_frame")
SMALL = FLAT_OUT | {"TEST_SIZE": "128x128"}
HIDDEN = ["--mode", "hidden"]
NEVER = "freeze when draws > 5000"


def odd(oddity, *frames):
    return {"TEST_ODDITY": oddity, "TEST_ODD_FRAMES": f",{','.join(map(str, frames))},"}


def ctl(commands):
    return [json.loads(line) for line in vhud("ctl", commands).out.splitlines()]


def printed_status(result):
    return json.loads(result.messages[-1].removeprefix("vhud: "))


@pytest.mark.parametrize(
    "oddity, condition, met_by",
    [
        ("draws", "draws > 1000", "draws = 1203"),
        ("sleep", "frame_ms > 300 and draws > 0", "frame_ms = "),
        ("error", "gl_errors > 0 or draws > 9", "gl_errors = 1."),
    ],
)
def test_the_frame_that_meets_it_is_frozen(oddity, condition, met_by):
    script = f"4:freeze when {condition}; inspect a.json; status; quit"
    result = vhud(*HIDDEN, "--at", script, APP, env=SMALL | odd(oddity, 2, 9, 10))
    assert (read_json("a.json")["frame"], read_json("a.json")["replay"]) == (9, "exact")
    assert f"is met by {met_by}" in printed_status(result)["met"]


@pytest.mark.heavy
def test_a_frame_that_is_slow_on_the_gpu_meets_it():
    script = "4:freeze when frame_ms > 300; status; quit"
    result = vhud(*HIDDEN, "--at", script, "--frames", 12, APP, env=SMALL | odd("gpu", 9))
    assert printed_status(result)["frame"] == 9


@pytest.mark.core
@pytest.mark.exclusive
def test_a_spike_of_the_gpu_is_not_lost_in_the_copy_of_a_buffer():
    env = {"TEST_FRAMES": 0, "TEST_SIZE": "128x128", "TEST_WAYS": "gpu", "TEST_MS": 300}
    env |= {"TEST_EVERY": 8, "TEST_END": "swap", "TEST_TURNS": 2000 if gpu.IS_ON else 40}
    script = "4:freeze when frame_ms > 100; status; quit"
    result = vhud(*HIDDEN, "--at", script, "--frames", 12, program("hitches/has_hitches"), env=env)
    assert printed_status(result)["frame"] == 8


def test_the_captures_own_cost_is_not_in_the_frames_time():
    env = SMALL | {"TEST_DRAWS": 200}
    script = ["--log", "log.csv", "--frames", 12, "--at", f"2:{NEVER}"]
    vhud(*HIDDEN, *script, APP, env=env)
    rows = read_log("log.csv")[1:]
    assert all(float(row["disturbed_ms"]) > 0 and row["thread_cpu_ms"] == "" for row in rows)


def test_later_steps_wait_and_can_arm_it_again():
    script = ["--at", "1:freeze when draws > 1000", "--at", "2:inspect a.json"]
    script += ["--at", "3:freeze when draws > 1000; inspect b.json; screenshot b.png; resume"]
    assert_undisturbed(APP, *script, env=odd("draws", 5, 6))
    assert [read_json(name)["frame"] for name in ("a.json", "b.json")] == [5, 6]
    assert Picture("b.png").shows("is met by draws")


@pytest.mark.parametrize(
    "scene, env",
    [
        ("accumulates", {}),
        ("gpu_writes", {}),
        ("leaves_an_error", {}),
        ("short_lived_objects", {}),
        ("keeps_legacy_state", COMPAT),
        ("six_steps", {"TEST_SWAPPER": "thread"}),
    ],
)
def test_no_app_notices_the_captures(scene, env):
    script = ["--mode", "compact", "--at", f"1:{NEVER}", "--at", "7:freeze when off"]
    assert_undisturbed(program(scene), *script, env=env)


def test_a_workers_draws_are_in_the_frame():
    env = SMALL | odd("draws", 6) | {"TEST_SWAPPER": "thread"}
    vhud(*HIDDEN, "--at", "3:freeze when draws > 1000; inspect a.json; quit", APP, env=env)
    frozen = read_json("a.json")
    assert (frozen["draws"], frozen["left_out"]) == (1203, None)


def test_an_unmet_condition_is_reported_and_fails_a_run_that_needs_its_file():
    script = ["--frames", 5, "--at", "1:freeze when app.enemies > 3; inspect a.json"]
    (message,) = vhud(*HIDDEN, *script, APP, env=SMALL, status=1).messages
    assert "froze none of 5 frames; app.enemies never had a value" in message
    (message,) = vhud(*HIDDEN, "--frames", 5, "--at", f"5:{NEVER}", APP, env=SMALL).messages
    assert message == f"vhud: '{NEVER}' froze none of 1 frames"


def test_a_refused_frame_that_meets_it_is_named():
    script = ["--set", "freeze_budget_mib=8", "--at", "1:freeze when draws > 1000; inspect a.json"]
    result = vhud(*HIDDEN, *script, "--frames", 6, APP, env=SMALL | odd("refused", 4), status=1)
    miss, ending = result.messages
    assert re.search(r"frame 4 met .* cannot be frozen, because .* freeze_budget_mib", miss)
    assert "though 1 met it" in ending and not Path("a.json").exists()


@pytest.mark.parametrize(
    "condition, complaint",
    [
        ("", "the condition is missing"),
        ("drwas > 1", "(nearest: draws)"),
        ("draws", "compares nothing"),
        ("draws > many", "'many' is not a number"),
        ("thread_cpu_ms > 5", "CPU time of the capture"),
        ("present_ms > 5", "known only after the present"),
        ("draws > 1 or gpu_ms > 5", "gpu_ms is not measured in a frame that is being captured"),
    ],
)
def test_a_bad_condition_is_refused_before_the_app_starts(condition, complaint):
    for option in (f"--at=1:freeze when {condition}", f"--set=bind.F5=freeze when {condition}"):
        result = vhud(option, "echo", "started", status=125)
        assert complaint in result.err and not result.out


def test_the_app_can_arm_it():
    env = SMALL | {"TEST_COMMAND": "freeze when app.enemies >= 4; inspect a.json; quit"}
    vhud(*HIDDEN, program("uses_the_header"), env=env)
    assert read_json("a.json")["frame"] == 8


@pytest.mark.threads
def test_requests_are_served_while_the_script_waits(sockets):
    options = ["--mode", "compact", "--at", f"1:{NEVER}; inspect a.json"]
    with Running(VHUD, *options, APP, env={"TEST_FRAMES": 0}) as app:
        wait_for((sockets / f"{app.process.pid}.sock").exists, "the socket")
        wait_for(lambda: ctl("status")[0]["freeze_when_cost_ms"], "the cost")
        assert ctl("screenshot a.png; status")[1]["freeze_when"] == "draws > 5000"
        hud = Picture("a.png")
        assert hud.shows("freeze when draws") and hud.shows("ms a frame")
        assert "'freeze when off' first" in vhud("ctl", "diagnose", status=1).out
        assert ctl("freeze when draws > 0; status")[1]["met"].endswith("draws = 3.")
        ctl("quit")
        assert "the commands that count on it are dropped" in app.wait_for_end().err


def test_a_key_arms_it_and_a_key_or_a_click_cancels_it():
    options = ["--set", f"bind.t={NEVER}", "--set", "bind.v=freeze when draws > 0"]
    with Wayland() as display, Running(VHUD, *options, APP, env=display.env | {"TEST_FRAMES": 0}):
        display.wait_to_show("F9 controls")
        display.press("F9", "t")
        display.wait_to_show("freeze when draws")
        display.press("t")
        display.wait_to_show("frame time", without="freeze when draws")
        display.press("t")
        display.click_on("cancel")
        display.wait_to_show("frame time", without="freeze when draws")
        display.press("v")
        display.wait_to_show("frozen frame", "is met by draws")
