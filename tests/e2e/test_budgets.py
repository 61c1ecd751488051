"""A budget is not met by the wrong data, and a run that lacks its outputs fails."""

import json
import os
import shutil
from pathlib import Path

import pytest
from rig.paths import ROOT, program
from rig.processes import vhud
from rig.recordings import exported, write_recording

APP = program("six_steps")
FIVE = {"TEST_SIZE": "64x64", "TEST_FRAMES": 5}
KEPT = ROOT / "tests" / "recordings" / "version-1.vhud"


def check(*options, status=0):
    return vhud("check", "a.vhud", "draws.max < 1000", *options, status=status)


def assert_refused(cause, flag):
    refusal = check(status=2)
    assert cause in refusal.err and flag in refusal.err and not refusal.out
    others = {"--allow-stale", "--allow-partial", "--allow-altered"} - {flag}
    check(*others, status=2)
    assert check(flag).out.startswith("met")


@pytest.mark.parametrize(
    "arguments, status",
    [
        (["--record", "a.vhud", "false"], 1),
        (["--record", "a.vhud", "./no-such-app"], 127),
        (["--mode", "typo", "--record", "a.vhud", APP], 125),
        (["--record", "a.vhud", "--record-frames", "100-200", APP], 0),
        (["--at", "100:save-last a.vhud", APP], 0),
    ],
    ids=["failed", "missing", "refused", "range", "command"],
)
def test_the_last_runs_file_is_stale_and_keeps_its_frames(arguments, status):
    shutil.copy(KEPT, "a.vhud")
    os.utime("a.vhud", (1000, 1000))
    assert check().out.startswith("met")
    vhud(*arguments, env=FIVE, status=status)
    assert_refused("is stale", "--allow-stale")
    assert exported("a.vhud") == exported(KEPT) and os.stat("a.vhud").st_mtime == 1000
    assert "is stale" in vhud("diff", KEPT, "a.vhud").err


def test_a_stale_file_is_marked_once_and_a_good_run_replaces_it():
    Path("a.vhud").write_bytes(KEPT.read_bytes()[:-100])
    vhud("--record", "a.vhud", "true")
    marked = Path("a.vhud").read_bytes()
    vhud("--record", "a.vhud", "true")
    assert Path("a.vhud").read_bytes() == marked
    assert "is stale" in check("--allow-partial", status=2).err
    vhud("--record", "a.vhud", APP, env=FIVE)
    vhud("--record", "a.vhud", "--help")
    assert not check().err


@pytest.mark.parametrize(
    "options, cause",
    [
        (["--record", "a.vhud", "--frames", 9], "ended before frame 9"),
        (["--record", "a.vhud", "--record-frames", "2-7"], "ended before frame 7"),
        (["--record", "a.vhud", "--record-frames", "2-7", "--at", "4:quit"], "before frame 7"),
        (["--at", "2:record start a.vhud", "--frames", 9], "ended before frame 9"),
    ],
)
def test_a_run_that_ends_early_is_unfinished(options, cause):
    vhud(*options, APP, env=FIVE)
    assert_refused(cause, "--allow-partial")


@pytest.mark.parametrize("way", ["returns", "exit", "_exit"])
def test_an_app_that_fails_leaves_an_unfinished_recording(way):
    options = ["--record", "a.vhud", "--log", "/dev/full", "--frames", 9]
    vhud(*options, program("ending/ends_early"), way, 3, status=3)
    assert_refused("exited with status 3", "--allow-partial")


@pytest.mark.parametrize(
    "options",
    [
        [],
        ["--frames", 5],
        ["--record-frames", "2-5"],
        ["--record-frames", "2-9", "--frames", 4],
        ["--frames", 9, "--at", "4:quit"],
        ["--frames", 9, "--at", "4:record stop"],
    ],
    ids=str,
)
def test_a_run_that_ends_as_it_was_told_is_whole(options):
    vhud("--record", "a.vhud", *options, APP, env=FIVE)
    assert not check().err


@pytest.mark.parametrize(
    "command, cause",
    [
        ("experiment no-draws on", "frame 4 ran under no-draws"),
        ("speed 0.5", "frame 4 ran under speed"),
        ("shader save s; shader load s", "frame 5 ran under shader-edits"),
    ],
)
def test_altered_frames_are_refused(command, cause):
    script = ["--at", "2:shader save s", "--at", f"4:{command}"]
    vhud("--record", "a.vhud", *script, APP, env=FIVE)
    assert_refused(cause, "--allow-altered")
    assert not check("--to", 3).err


def test_a_count_that_some_frames_lack_meets_no_budget():
    write_recording("a.vhud", {"frame_ms": [None, 5, None, 5], "draws": [1, 2, None, 2]})
    assert_refused("draws is unknown in 1 of 3 frames, first in frame 3", "--allow-partial")
    assert vhud("check", "a.vhud", "draws.max < 2", status=1).out.startswith("MISSED")
    assert "frame_ms is unknown in 1 of 3" in vhud("check", "a.vhud", "frame_ms.max < 6").err


@pytest.mark.parametrize("others", [0, None])
def test_a_gl_error_that_was_only_seen_misses_a_budget(others):
    counters = {"gl_errors": [0, others, None, others, others], "gl_errors_seen": [0, 0, 1, 0, 0]}
    write_recording("a.vhud", {"frame_ms": [5] * 5, **counters})
    for options in [], ["--allow-partial"]:
        missed = vhud("check", "a.vhud", "gl_errors.sum == 0", *options, status=1)
        assert missed.out == "MISSED  gl_errors.sum == 0  is at least 1\n"
    assert "is unknown in" in vhud("check", "a.vhud", "gl_errors.sum < 5", status=2).err
    assert "at least 0.25" in vhud("check", "a.vhud", "gl_errors.mean < 1", "--allow-partial").out


def test_frame_1_counts_only_on_request():
    write_recording("a.vhud", {"frame_ms": [None, 5, 5], "draws": [5000, 2, 2]})
    assert "is 2, over 2 of 2 frames" in check().out
    assert "is 5000, over 3 of 3 frames" in check("--from", 1, status=1).out


def test_a_budget_on_the_number_of_frames_counts_frame_1():
    write_recording("a.vhud", {"frame_ms": [None, 5, 5, 5]})
    names = ["frames", "Frames", "frames.count", "frames.sum", "frames.min", "frame_count"]
    vhud("check", "a.vhud", *(f"{name}==4" for name in names))
    missed = vhud("check", "a.vhud", "frames >= 4", "--from", 2, status=1)
    assert missed.out == "MISSED  frames >= 4  is 3\n"
    assert "takes no statistic" in vhud("check", "a.vhud", "frames.p50 > 1", status=2).err


def test_an_apps_counter_named_frames_keeps_its_statistics():
    write_recording("a.vhud", {"frame_ms": [None, 5, 5], "app.frames": [7, 8, 9]})
    vhud("check", "a.vhud", "frames.max == 9", "frames.sum == 17", "frames == 3")


def test_check_gives_json_alone():
    write_recording("a.vhud", {"frame_ms": [None, 5, None, 7], "draws": [1, 2, 3, 4]})
    result = vhud("check", "a.vhud", "--json", "frame_ms.max<8", "Draws.sum < 9", status=1)
    document = json.loads(result.out)
    assert (document["version"], document["passed"], document["frames"]) == (1, False, 4)
    assert "frame_ms is unknown in 1 of 3" in result.err
    assert [budget["met"] for budget in document["budgets"]] == [True, False]
    assert document["budgets"][1] == {
        "budget": "Draws.sum < 9", "met": False, "value": 9, "counter": "draws",
        "statistic": "sum", "comparison": "<", "limit": 9, "estimated": False,
        "lower_bound": False, "frames": 3,
    }
    assert json.loads(vhud("check", "a.vhud", "--json", "frames > 3").out)["passed"] is True
    assert not vhud("check", "a.vhud", "--json", "frames > 3", "typo.max < 1", status=2).out


@pytest.mark.parametrize(
    "options, cause",
    [
        (["--log", "/dev/full"], "No space left"),
        (["--record", "/dev/full"], "No space left"),
        (["--at", "2:record start /dev/full"], "No space left"),
        (["--at", "2:save-last /dev/full"], "No space left"),
        (["--at", "2:screenshot /dev/full"], "No space left"),
    ],
    ids=str,
)
def test_an_output_that_fails_fails_a_run_under_frames(options, cause):
    for frames in (4, 9):
        assert cause in vhud(*options, "--frames", frames, APP, env=FIVE, status=1).err
    assert cause in vhud(*options, APP, env=FIVE).err


@pytest.mark.parametrize("way", ["returns", "exit", "_exit"])
@pytest.mark.parametrize(
    "options",
    [["--record", "a.vhud", "--record-frames", "8-9"], ["--at", "8:screenshot a.png"]],
    ids=["range", "command"],
)
def test_an_output_whose_frame_never_comes_fails_a_run_under_frames(options, way):
    result = vhud(*options, "--frames", 9, program("ending/ends_early"), way, 0, status=1)
    assert "ended after frame 3" in result.err
    assert ("handler ran" in result.out) == (way != "_exit")


@pytest.mark.parametrize("app", [["true"], ["sh", "-c", "true"], [program("never_swaps")]], ids=str)
def test_an_app_that_never_presents_fails_a_run_under_frames(app):
    assert "no frame was seen" in vhud("--log", "a.csv", "--frames", 3, *app, status=1).err
    vhud("--log", "a.csv", *app)
