"""Where timestamps are trusted, and what they give of the running app, on a made-up GPU."""

import re
import statistics

import pytest
from rig.paths import program
from rig.pictures import Picture
from rig.processes import read_json, read_log, vhud
from rig.sampling import estimate, has_estimate, is_sampled
from rig.scenes import APIS, FLAT_OUT

APP = program("many_draws")
MADE_UP_GPU = FLAT_OUT | APIS["core"] | {
    "LD_PRELOAD": program("starving_gpu.so"),
    "force_gl_renderer": "A Card",
    "TEST_DRAWS": 10,
    "TEST_SIZE": "640x400",
}
NO_LOADS = ["--at", "1:panel units off"]


@pytest.mark.parametrize(
    "env, trusted",
    [
        ({}, "anywhere"),
        ({"TEST_STAMPS": "no_vertices"}, "only between passes"),
        ({"TEST_STAMPS": "last_tile"}, "only between passes"),
        ({"TEST_STAMPS": "flushing"}, "only between passes"),
        ({"force_gl_renderer": "V3D 4.2"}, "only between passes"),
        ({"TEST_STAMPS": "slow"}, "nowhere"),
    ],
    ids=str,
)
def test_one_calibration_decides_live_and_frozen(env, trusted):
    script = ["--set", "log_level=debug", "--at", "4:profile a.json; quit"]
    said = vhud(*script, APP, env=MADE_UP_GPU | env).err
    assert re.findall(r"are trusted ([a-z ]+), because", said) == [trusted]
    assert said.count("fragment work takes") <= 2
    assert said.index("are trusted") < said.index("the profile takes")
    assert read_json("a.json")["timer"] == ("query" if trusted == "anywhere" else "finish")


def gpu_times(*options, frames, env=None):
    vhud(*options, "--frames", frames, "--log", "log.csv", APP, env=MADE_UP_GPU | (env or {}))
    cells = [row["gpu_ms_estimated"] for row in read_log("log.csv")]
    return [float(cell) for cell in cells if cell]


@pytest.mark.parametrize("stamps", ["right", "last_tile"])
def test_live_gpu_time_leaves_out_the_waits_for_the_cpu(stamps):
    """A hundred draws take 5 ms to issue, and 1 ms to draw. Few frames get a head start."""
    times = gpu_times(*NO_LOADS, env={"TEST_STAMPS": stamps, "TEST_DRAWS": 100}, frames=140)
    assert 2 <= len(times) <= 3 and times == [pytest.approx(1)] * len(times)


def test_a_gpu_that_starves_all_the_same_gives_no_gpu_time():
    assert gpu_times(*NO_LOADS, env={"TEST_SLOW_AFTER": 20}, frames=4) == []


def test_an_exact_recording_has_the_busy_time_of_every_frame():
    times = gpu_times(*NO_LOADS, "--record", "a.vhud", "--set", "record_exact=on", frames=12)
    assert len(times) >= 8 and times == [pytest.approx(0.1)] * len(times)


def test_the_scopes_say_when_they_are_upper_bounds():
    script = ["--at", "1:panel scopes on", "--at", "3:screenshot hud.png; quit"]
    vhud(*NO_LOADS, *script, APP, env=MADE_UP_GPU | {"TEST_SLOW_AFTER": 1})
    assert Picture("hud.png").shows("upper bounds")
    vhud(*NO_LOADS, *script[:3], "20:screenshot hud.png; quit", APP, env=MADE_UP_GPU)
    hud = Picture("hud.png")
    assert hud.shows("GPU timestamps") and hud.line_of("whole frame").endswith("0.100 ms")


def test_the_cpus_time_for_a_draw_is_no_units_load():
    vhud("--frames", 120, "--log", "log.csv", APP, env=MADE_UP_GPU | {"TEST_DRAWS": 100})
    expected = {"vertex": 0, "fragment": 0, "texture": 0, "raster": 1}
    assert estimate(read_log("log.csv")[-1]) == pytest.approx(expected, abs=0.05)


@pytest.mark.parametrize(
    "scene, env",
    [("many_draws", {"TEST_STRIP_US": 200}), ("maps_mid_frame", {"TEST_IDLE_AFTER": 500})],
    ids=["probes", "filler draws"],
)
def test_the_apps_waits_for_vhuds_draws_are_taken_out_and_within_the_budget(scene, env):
    env = MADE_UP_GPU | env | {"TEST_DRAWS": 20, "TEST_WAITS": 1}
    vhud("--frames", 3000, "--log", "log.csv", program(scene), env=env)
    rows = read_log("log.csv")
    rows = rows[[has_estimate(row) for row in rows].index(True) + 1:]
    times = [float(row["frame_ms"]) for row in rows]
    usual_ms = statistics.median(times)
    assert sum(map(is_sampled, rows)) > 2
    assert (min(times), max(times)) == pytest.approx((usual_ms, usual_ms), rel=0.02)
    spans = [float(row["frame_ms"]) + float(row["disturbed_ms"]) for row in rows if is_sampled(row)]
    assert sum(spans) - len(spans) * usual_ms <= 0.02 * sum(times)
