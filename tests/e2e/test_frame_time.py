"""Every frame has a time, and its parts add up. The bounds allow for a loaded machine."""

import statistics

import pytest
from rig.paths import program
from rig.pictures import Picture
from rig.processes import read_log, vhud
from rig.scenes import FLAT_OUT

APP = program("spends_time")
PARTS = ["app_ms", "driver_ms", "gpu_wait_ms", "present_ms", "blocked_ms", "idle_ms", "hud_ms"]
TIMED = ["--set", "record_calls=on", "--record", "calls.vhud"]
RENDER_THREAD = {"TEST_THREAD": "render"}


def frames(*options, app=APP, env):
    """All but the first, which has no time. An empty cell is left out."""
    vhud("--log", "log.csv", *options, app, env=env)
    rows = read_log("log.csv")[1:]
    return [{name: float(cell) for name, cell in row.items() if cell} for row in rows]


def median(rows, name):
    return statistics.median(row[name] for row in rows if name in row)


def test_no_hitch_is_lost_whatever_vhud_does_in_its_frame():
    modes = [f"mode {name}" for name in ("console", "compact", "dashboard")]
    commands = ["panel scopes on", "screenshot a.png", *modes]
    script = [f"--at={200 + 20 * i}:{command}" for i, command in enumerate(commands)]
    env = {"TEST_WAY": "usleep", "TEST_MS": 25, "TEST_EVERY": 4, "TEST_FRAMES": 320}
    rows = frames(*script, env=env)
    assert [row["frame"] for row in rows if "frame_ms" in row] == list(range(2, 321))
    hitches = [row for row in rows if row["frame"] % 4 == 0]
    assert min(row["busy_ms"] for row in hitches) >= 24.9
    assert next(row for row in rows if row["frame"] == 220)["disturbed_ms"] > 0
    assert any(row["sampling_ms"] > 0 for row in rows)


def test_only_a_frozen_frame_has_no_time():
    rows = frames("--at", "5:freeze; draw 1; resume", env={"TEST_WAY": "usleep", "TEST_MS": 1})
    assert [row["frame"] for row in rows if "frame_ms" not in row] == [5]
    assert "thread_cpu_ms" not in rows[3]


@pytest.mark.parametrize(
    "way, env, part",
    [
        *((way, {}, "idle_ms") for way in ("poll", "ppoll", "select", "epoll")),
        *((way, RENDER_THREAD, "idle_ms") for way in ("condition", "futex", "poll")),
        *((way, {}, "blocked_ms") for way in ("usleep", "empty_poll", "read")),
        *((way, RENDER_THREAD, "blocked_ms") for way in ("usleep", "read", "busy_main")),
        ("cpu", {}, "app_ms"),
    ],
)
def test_time_goes_to_the_right_part(way, env, part):
    rows = frames(*TIMED, env={"TEST_WAY": way, "TEST_MS": 60, "TEST_FRAMES": 8} | env)
    assert median(rows, part) > 50
    assert all(median(rows, other) < 30 for other in {"idle_ms", "blocked_ms"} - {part})
    for row in rows:
        assert sum(row[name] for name in PARTS) == pytest.approx(row["frame_ms"], abs=0.01)
        assert row["busy_ms"] == pytest.approx(row["frame_ms"] - row["idle_ms"], abs=0.01)


@pytest.mark.parametrize("mode", ["hidden", "dashboard"])
def test_idle_time_is_known_in_every_frame(mode):
    rows = frames("--mode", mode, "--set", "flight_seconds=0", env={"TEST_WAY": "poll"})
    assert min(row["idle_ms"] for row in rows) >= 39.9


@pytest.mark.parametrize("mode", ["compact", "dashboard"])
def test_the_hud_says_that_an_app_is_idle(mode):
    script = ["--mode", mode, "--at", "6:screenshot hud.png; quit"]
    vhud(*script, APP, env={"TEST_WAY": "poll", "TEST_MS": 250})
    hud = Picture("hud.png")
    assert hud.shows("idle") and hud.shows("busy") and not hud.shows("frame time")


def test_vhuds_bookkeeping_is_not_the_apps_work():
    rows = frames(*TIMED, env={"TEST_WAY": "storage", "TEST_FRAMES": 30})
    vhuds_ms = median(rows, "hud_ms") + median(rows, "disturbed_ms")
    assert min(row["app_ms"] for row in rows) < vhuds_ms / 10


def test_the_drivers_own_threads_count_as_the_driver():
    threaded = {"mesa_glthread": "true", "__GL_THREADED_OPTIMIZATIONS": 1}
    env = FLAT_OUT | {"TEST_DRAWS": 3000} | threaded
    rows = frames(*TIMED, "--frames", 12, app=program("many_draws"), env=env)
    assert median(rows, "driver_threads_ms") > 0.5
    # Frame by frame, since only some are timed and a busy machine slows them unevenly.
    timed = [row for row in rows if "driver_ms" in row]
    assert statistics.median(row["driver_ms"] - row["driver_threads_ms"] / 2 for row in timed) > 0


def test_a_driver_thread_that_was_started_past_the_hook_is_found():
    env = {"TEST_WAY": "usleep", "TEST_MS": 40, "TEST_FRAMES": 10}
    assert median(frames(*TIMED, env=env), "driver_threads_ms") < 2
    env["LD_PRELOAD"] = program("libnvidia-worker.so")
    assert median(frames(*TIMED, env=env), "driver_threads_ms") > 4
