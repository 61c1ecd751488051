"""Each hitch gets its cause, its function and its line."""

import re

import pytest
from rig import gpu
from rig.hitches import EVERY, TRUTH, functions, plant, stutters
from rig.paths import ROOT, VHUD, program
from rig.pictures import Picture
from rig.processes import assert_undisturbed, run, vhud
from rig.recordings import Recording

APP = program("hitches/has_hitches")
SOURCE = ROOT / "tests/programs/hitches/has_hitches.c"
REFUSES_PERF = program("hitches/refuses_perf")
SMALL = {"TEST_SIZE": "128x128", "TEST_MS": 80}
# A folder in memory never waits for a disk, so the benchmark has that one.
WAYS = [way for way in TRUTH if way != "file"]


def place(stutter):
    """The compiles are made in helpers of paint.c."""
    frames = [each for each in stutter["stack"] if not (each["file"] or "").endswith("paint.c")]
    return frames[0]["function"] if frames else None


def assert_explained(planted):
    found = {way: (stutter["cause"], place(stutter)) for way, stutter in planted}
    assert found == {way: TRUTH[way] for way in found}, [each["text"] for _, each in planted]


def line_of(text):
    return SOURCE.read_text().partition(text)[0].count("\n") + 1


@pytest.mark.exclusive
def test_the_flight_recorder_explains_each_kind_with_default_settings():
    *planted, (_, mixed) = plant([*WAYS, "mixed"], env=SMALL)
    assert_explained(planted)
    said = {way: stutter["text"] for way, stutter in planted}
    where = rf"in take_a_nap \(has_hitches.c:{line_of('static void take_a_nap') + 1}\)"
    assert re.fullmatch(rf"\d+ ms: \d+ ms sleeping, {where}", said["sleep"])
    assert re.search(r"ms compiling \d+ shaders", said["compile"])
    assert re.search(r"ms uploading [\d.]+ .iB with glTexSubImage2D", said["upload"])
    assert 'while the thread "decoder" worked' in said["worker"]
    assert "about" in said["cpu"] and "about" not in said["sleep"]
    assert dict(planted)["lock"]["stack"][0]["source"] == "pthread_mutex_lock(&lock);"
    assert (mixed["cause"], mixed["stack"]) == ("unknown", [])


@pytest.mark.exclusive
def test_a_sleeper_with_frame_pointers_has_its_callers():
    planted = plant(["lock", "cpu"], "--mode", "hidden", app="has_hitches_unoptimized", env=SMALL)
    assert_explained(planted)
    for _, stutter in planted:
        assert functions(stutter)[1:5] == ["plant", "draw", "run_frame", "main"]


@pytest.mark.exclusive
def test_without_perf_events_only_running_code_loses_its_function():
    ways = ["upload", "sleep", "lock", "cpu"]
    *planted, (_, cpu) = plant(ways, "--mode", "hidden", wrapper=[REFUSES_PERF], env=SMALL)
    assert_explained(planted)
    assert (cpu["cause"], cpu["stack"]) == ("cpu", [])
    report = run(REFUSES_PERF, VHUD, "doctor").out
    assert re.search("PROBLEM +CPU samples.*perf_event_paranoid", report)


@pytest.mark.exclusive
@pytest.mark.parametrize("end", ["swap", "read"])
def test_a_spike_of_the_gpu_is_found_wherever_the_app_waits_for_it(end):
    [(_, stutter)] = plant(["gpu"], env=SMALL | {"TEST_END": end})
    assert stutter["cause"] == "gpu", stutter["text"]


@pytest.mark.exclusive
def test_a_trigger_saves_the_cause_of_the_frame_that_met_it():
    env = SMALL | {"TEST_FRAMES": 0, "TEST_WAYS": "cpu"}
    script = f"{EVERY - 1}:trigger busy_ms > 70"
    vhud("--at", script, "--mode", "hidden", "--frames", EVERY, APP, env=env)
    assert_explained([("cpu", stutters("vhud-trigger-1.vhud")[EVERY])])


@pytest.mark.exclusive
def test_work_after_a_pause_is_not_taken_for_a_wait():
    env = {"TEST_WAY": "poll", "TEST_MS": 60, "TEST_EVERY": 5, "TEST_FRAMES": 30}
    vhud("--record", "run.vhud", "--mode", "hidden", program("spends_time"), env=env)
    assert not [each for each in stutters("run.vhud").values() if each["ms"] > 50]
    [(_, stutter)] = plant(["idle-cpu"], "--mode", "hidden", env=SMALL)
    assert (stutter["cause"], functions(stutter)[0]) == TRUTH["cpu"]


@pytest.mark.exclusive
def test_the_dashboard_explains_it_beside_the_spike():
    env = {"TEST_SIZE": "960x540", "TEST_FRAMES": 0, "TEST_WAYS": "sleep"}
    env |= {"TEST_MS": 300, "TEST_EVERY": 40}
    vhud("--at", "79:screenshot hud.png", "--frames", 79, APP, env=env)
    hud = Picture("hud.png")
    assert hud.shows("ms sleeping, in take_a_nap") and hud.shows("usleep((useconds_t)")


def test_a_recording_samples_some_ordinary_frames_and_the_setting_stops_all():
    env = {"TEST_SIZE": "32x32", "TEST_FRAMES": 0, "TEST_EVERY": 1000, "TEST_WORK_US": 5000}
    for name, setting in [("on", []), ("off", ["--set", "hitches=off"])]:
        options = ["--record", f"{name}.vhud", *setting, "--mode", "hidden"]
        vhud(*options, "--frames", 100, APP, env=env)
    on, off = Recording("on.vhud"), Recording("off.vhud")
    ordinary = {entry[0] for entry in on.samples} - {entry[0] for entry in on.hitch}
    assert 0 < len(ordinary) < 30
    samples = [each for frame in ordinary for each in on.samples_of(frame)]
    assert any(each.activity == "code" and each.stack for each in samples)
    assert not off.samples and not off.hitch


def test_the_app_is_undisturbed():
    env = {"TEST_SIZE": "32x32", "TEST_FRAMES": 12, "TEST_EVERY": 3, "TEST_MS": 20}
    assert_undisturbed(APP, "--record", "run.vhud", env=env | {"TEST_WAYS": "cpu,lock,pipe,sleep"})
    assert len(Recording("run.vhud").hitch) >= 3


@pytest.mark.unsanitized
def test_libunwind_leaves_alone_the_files_that_take_its_pipes_numbers():
    out = vhud("--mode", "hidden", program("hitches/takes_over_pipes"), env=SMALL).out
    assert re.search(r"took ([1-9]), kept \1, has 0 bytes", out), out


@pytest.mark.unsanitized
def test_an_app_whose_threads_all_leave_ends_with_its_streams_flushed():
    gpu.leave_out("the driver's own threads keep the app alive")
    env = {"LP_NUM_THREADS": 0, "MESA_SHADER_CACHE_DISABLE": "true"}
    app = program("ending/ends_early")
    assert vhud("--set", "control=off", app, "pthread_exit", 0, env=env).out == "the handler ran\n"
