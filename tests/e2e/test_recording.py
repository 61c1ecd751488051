"""Making recordings: by flag, range, command and key, and with the flight recorder."""

import os
import resource
import signal
from pathlib import Path

import pytest
from rig import gpu
from rig.paths import VHUD, program
from rig.processes import Running, assert_undisturbed, read_log, run, vhud
from rig.recordings import Recording, exported
from rig.scenes import FLAT_OUT
from rig.waiting import wait_for

pytestmark = pytest.mark.threads

APP = program("uses_the_header")
SMALL = {"TEST_SIZE": "64x64"}
QUICK = FLAT_OUT | SMALL


def record(*options, frames=30, env=None):
    vhud("--record", "a.vhud", "--frames", frames, *options, APP, env=QUICK | (env or {}))
    return Recording("a.vhud")


def test_a_recording_holds_what_the_log_does():
    assert_undisturbed(APP, "--record", "a.vhud", "--log", "log.csv", env={"TEST_FRAMES": 12})
    rows = exported("a.vhud")
    assert len(rows) == 12
    for row, logged in zip(rows, read_log("log.csv"), strict=True):
        names = list(logged)
        split = names.index("busy_ms")
        assert list(row)[:split] + list(row)[list(row).index("marks") + 1:] == names
        # A GPU's results come late. The log has one in the frame that read it, not in its own.
        prompt = [name for name in logged if not (gpu.IS_ON and name.startswith("gpu_"))]
        assert [row[name] for name in prompt] == [logged[name] for name in prompt]


def test_it_describes_the_system_and_the_run():
    recording = record(frames=3)
    assert recording.about["kernel"] == os.uname().release
    assert recording.about["app"] == APP.name
    assert recording.about["size"] == "64x64"
    assert recording.about["exact"] == "off"
    assert "OpenGL ES" in recording.about["driver"]
    assert len(recording.end) == 1 and not recording.calls


def test_it_holds_each_threads_scopes_and_contexts():
    recording = record()
    threads = {recording.names[t[2]]: t for t in recording.thread if t[0] == 20}
    renderer, loader = threads[APP.name], threads["loader"]
    contexts, _, calls, draws = renderer[5:9]
    assert (contexts, draws) == (1, 42)
    assert calls == int(exported("a.vhud")[19]["gl_calls"])
    assert recording.scopes(renderer[9:]) == [
        (0, "level"),
        (1, "wait for the loader"),
        (1, "world"),
        (2, "level"),
    ]
    assert recording.scopes(loader[6:]) == [(0, "decode")]
    assert loader[-1] >= 2e6


def test_exact_mode_gives_gpu_scopes_and_says_so():
    recording = record("--set", "record_exact=on", "--mode", "compact", frames=8)
    assert recording.about["exact"] == "on"
    assert recording.scopes(recording.gpu[-1][5:]) == [(0, "world"), (1, "level")]
    assert exported("a.vhud")[-1]["conditions"] == "exact"
    assert "alter their times: exact" in vhud("check", "a.vhud", "draws.max = 2").err


def test_calls_are_listed_on_request():
    recording = record("--set", "record_calls=on", "--mode", "compact")
    fields = next(calls[1:] for calls in recording.calls if calls[0] == 20)
    counts = {recording.names[name]: count for name, count in zip(fields[::3], fields[1::3])}
    assert (counts["glDrawArrays"], counts["glClear"]) == (42, 1)


def test_it_holds_messages_advice_programs_and_profiles():
    options = ["--record", "a.vhud", "--frames", 12, "--at", "8:profile"]
    vhud(*options, program("many_draws"), env=QUICK | {"TEST_DRAWS": 300})
    recording = Recording("a.vhud")
    advice = [message[5] for message in recording.message if message[4:5] == ["advice"]]
    assert any(text.startswith("Many small batches") for text in advice)
    assert [frame for frame, _ in recording.profile] == [8]
    draws = int(exported("a.vhud")[-1]["draws"])
    for _, frames, *programs in recording.programs[1:]:
        assert sum(programs[2::4]) == frames * draws


@pytest.mark.parametrize(
    "options, env",
    [
        (["--record", "a.vhud", "--record-frames", "5-9"], {}),
        (["--at", "5:record start a.vhud", "--at", "10:record stop"], {}),
        (["--at", "10:record stop"], {"TEST_COMMAND": "record start a.vhud"}),
    ],
    ids=["range", "command", "app"],
)
def test_a_stretch_is_recorded(options, env):
    assert not vhud("--frames", 15, *options, APP, env=QUICK | env).err
    assert Recording("a.vhud").numbers == [5, 6, 7, 8, 9]


def test_keys_record_and_save_the_last_frames(x11):
    with Running(VHUD, program("six_steps"), env=x11.env | {"TEST_FRAMES": 0}):
        x11.wait_to_show("F9 controls")
        x11.focus()
        x11.press("F9", "r")
        x11.wait_to_show("● recording")
        x11.press("r", "shift+r")

        def are_whole():
            checks = [vhud("check", p, "draws.max = 6", status=None) for p in Path().glob("*.vhud")]
            return [(check.status, check.err) for check in checks] == [(0, "")] * 2

        wait_for(are_whole, "two finished recordings")


def test_misuse_is_named_and_the_recording_goes_on():
    script = "3:record start b.vhud; save-last a.vhud"
    result = vhud("--record", "a.vhud", "--frames", 6, "--at", script, APP, env=QUICK, status=1)
    assert ["a.vhud' is being recorded" in line for line in result.messages[:2]] == [True] * 2
    assert Recording("a.vhud").numbers == [1, 2, 3, 4, 5, 6]


@pytest.mark.parametrize(
    "options, cause",
    [
        (["--record", "nowhere/a.vhud"], "No such file"),
        (["--record", "a.vhud", "--record-frames", "9-5"], "9-5"),
        (["--record-frames", "5-9"], "--record"),
        (["--set", "trigger=frame_mz > 5"], "frame_ms"),
        (["--set", "trigger=frame_ms > fast"], "fast"),
    ],
)
def test_bad_options_are_refused_before_the_app_starts(options, cause):
    result = vhud(*options, APP, status=125)
    assert cause in result.err and not result.out


def test_the_flight_recorder_needs_no_flag():
    assert_undisturbed(APP, "--at", "7:save-last a.vhud")
    recording = Recording("a.vhud")
    assert recording.numbers == [1, 2, 3, 4, 5, 6]
    assert recording.about["kind"] == "flight recorder"


def test_the_flight_recorder_forgets_by_age():
    vhud("--set", "flight_seconds=0.25", "--at", "21:save-last a.vhud; quit", APP, env=QUICK)
    assert Recording("a.vhud").numbers == [20]


def test_the_flight_recorder_keeps_within_its_memory():
    options = ["--mode", "hidden", "--set", "flight_mib=0.1", "--at", "3001:save-last a.vhud; quit"]
    vhud(*options, APP, env=QUICK)
    numbers = Recording("a.vhud").numbers
    assert numbers[0] > 1 and numbers == list(range(numbers[0], 3001))
    assert 50e3 < Path("a.vhud").stat().st_size < 130e3


@pytest.mark.parametrize(
    "trigger", ["frame_ms > 250 and draws > 9", "draws > 99 or app.enemies = 10"]
)
def test_a_trigger_saves_the_frames_that_led_to_it(trigger):
    result = vhud(
        "--mode", "compact", "--set", f"trigger={trigger}", "--frames", 25, APP, env=QUICK
    )
    assert result.messages[0].startswith("vhud: frame 20 met the trigger")
    assert [path.name for path in Path().iterdir()] == ["vhud-trigger-1.vhud"]
    recording = Recording("vhud-trigger-1.vhud")
    assert recording.numbers == list(range(1, 21))
    assert recording.about["trigger"] == trigger


@pytest.mark.unsanitized
def test_a_crash_loses_no_frame_that_is_a_second_old():
    def leave_no_core():
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))

    env = QUICK | {"TEST_CRASH": 9}
    vhud("--record", "a.vhud", APP, env=env, status=-signal.SIGSEGV, preexec_fn=leave_no_core)
    result = vhud("check", "a.vhud", "draws.sum = 14", "--allow-partial")
    assert "is unfinished: it stops after frame 8" in result.err


def test_a_killed_apps_recording_opens():
    with Running(VHUD, "--record", "a.vhud", APP, env=SMALL | {"TEST_FRAMES": 0}):
        check = ["check", "a.vhud", "draws.max = 42", "--allow-partial"]
        wait_for(lambda: not vhud(*check, status=None).status, "frames")
    numbers = [int(row["frame"]) for row in exported("a.vhud")]
    assert len(numbers) >= 20 and numbers == list(range(1, len(numbers) + 1))


def test_a_full_disk_stops_the_recording_with_one_message():
    env = SMALL | {"TEST_FRAMES": 30}
    result = vhud("--record", "/dev/full", APP, env=env)
    assert result.out == run(APP, env=env).out
    assert result.messages == [
        "vhud: the recording stops here: cannot write '/dev/full': No space left on device"
    ]


def test_a_limit_on_file_size_does_not_kill_the_app():
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (20000, 20000))

    options = ["--record", "a.vhud", "--mode", "hidden", "--frames", 500]
    env = QUICK | {"MESA_SHADER_CACHE_DISABLE": "true"}
    result = vhud(*options, APP, env=env, preexec_fn=limit, status=1)
    assert len(result.messages) == 1 and "File too large" in result.err
    assert 20 < len(exported("a.vhud")) < 500


def test_a_writer_that_is_stuck_delays_no_frame():
    os.mkfifo("pipe.vhud")
    reader = os.open("pipe.vhud", os.O_RDONLY | os.O_NONBLOCK)
    options = ["--record", "pipe.vhud", "--mode", "hidden", "--at", "3000:mark far; status"]
    with Running(VHUD, *options, APP, env=QUICK) as app:
        wait_for(lambda: '"frame": 2999' in app.err, "frames past a full pipe")
    os.close(reader)
