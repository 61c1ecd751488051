"""The running app's unit loads: estimated by sampling, and measured by the system."""

import itertools
from pathlib import Path

import pytest
from rig import gpu
from rig.displays import Wayland
from rig.marks import heavy_after
from rig.paths import VHUD, program
from rig.processes import Running, read_log, run, vhud
from rig.sampling import assert_first_estimate_is_prompt, estimate, has_estimate, is_sampled
from rig.scenes import APIS, COMPAT, GLES_2, mixed
from rig.waiting import wait_for

ENDLESS = {"TEST_FRAMES": 0}
OBSERVED_WITHOUT_END = {"TEST_FRAMES": 10**9, "TEST_REST_MS": 20}
SMALL_SEEDED = {"TEST_SEED": 9, "TEST_SIZE": "64x48"}
SMALL = {"TEST_SIZE": "300x200"}
WAYS = {
    "begin": "raster", "list": "raster",
    "timed": "fragment", "context": "fragment", "thread": "fragment",
}
KEEPS_UP = {"TEST_KEEPS_UP": 1}
REUSED_NAMES = {"force_gl_names_reuse": "true"}


def sampled_frames():
    return list(filter(is_sampled, read_log("log.csv")))


def newest_estimate():
    return next((estimate(row) for row in read_log("log.csv")[-1:]), None)


@pytest.mark.parametrize(
    "scene, env",
    heavy_after(
        5,
        [
            ("accumulates", {}),
            ("tilts_a_wall", COMPAT | {"TEST_WAY": "clamped"}),
            ("chooses_own_names", {}),
            ("gpu_writes", {}),
            ("keeps_legacy_state", COMPAT),
            *(("hides_its_load", COMPAT | SMALL | {"TEST_WAY": way}) for way in WAYS),
            ("fixed_function", COMPAT),
            *(("known_coverage", APIS[api]) for api in ("es2.0", "core", "gl2.1")),
            ("client_arrays", {}),
            ("leaves_an_error", {}),
            ("multisampled", {}),
            # It makes objects as it runs, and would otherwise get other names for them.
            ("replay/random_frames", GLES_2 | SMALL_SEEDED | REUSED_NAMES),
            ("switches_contexts", {}),
        ],
    ),
)
def test_the_app_does_not_notice(scene, env):
    assert_goes_unnoticed(scene, env)


@pytest.mark.parametrize(
    "scene, env",
    heavy_after(
        2,
        [
            ("keeps_legacy_state", COMPAT),
            ("leaves_state", {}),
            ("client_arrays", {}),
            ("known_coverage", APIS["core"]),
            ("gpu_writes", {}),
            ("leaves_an_error", {}),
            ("hides_its_load", COMPAT | SMALL | {"TEST_WAY": "timed"}),
        ],
    ),
)
def test_nor_does_it_notice_head_starts_or_timestamps(scene, env):
    assert_goes_unnoticed(scene, env | REUSED_NAMES, "--set", "timer=query")


def assert_goes_unnoticed(scene, env, *options):
    command = [VHUD, *options, "--log", "log.csv", program(scene)]
    with Running(*command, env=env | OBSERVED_WITHOUT_END) as app:
        wait_for(lambda: len(sampled_frames()) >= 4, "four sampled frames")
        last_frame = int(sampled_frames()[3]["frame"]) + 2
        app.wait_for_output(f"frame {last_frame + 1} ")
    alone = run(program(scene), env=env | {"TEST_FRAMES": last_frame})
    observed = list(itertools.takewhile(lambda line: line != "closed", alone.out.splitlines()))
    assert app.out.splitlines()[: len(observed)] == observed
    assert "vhud" not in app.err


def test_the_planted_unit_carries_the_load():
    env = ENDLESS | {"TEST_SIZE": "300x200"}
    with Running(VHUD, "--log", "log.csv", program("one_heavy_draw"), env=env):
        loads = wait_for(newest_estimate, "an estimate")
    assert loads["fragment"] > sum(loads.values()) / 2
    assert any(float(row["sampling_ms"]) > 0 for row in sampled_frames())


@pytest.mark.parametrize("percent", heavy_after(1, [100, 500]))
def test_the_loads_follow_a_new_scene(percent):
    def leads(unit):
        loads = newest_estimate()
        return loads and loads[unit] > sum(loads.values()) / 2

    env = mixed("fragment", "vertex", percent) | SMALL | {"TEST_NEXT_SCENE": "next"}
    with Running(VHUD, "--log", "log.csv", program("planted_bottleneck"), env=env):
        wait_for(lambda: leads("fragment"), "the first scene's loads")
        Path("next").touch()
        wait_for(lambda: leads("vertex"), "the next scene's loads", 60)


@pytest.mark.parametrize("way, unit", WAYS.items())
def test_a_draw_is_sampled_however_it_is_made(way, unit):
    env = ENDLESS | COMPAT | SMALL | {"TEST_WAY": way}
    options = ["--set", "log_level=debug", "--log", "log.csv"]
    with Running(VHUD, *options, program("hides_its_load"), env=env) as app:
        loads = wait_for(newest_estimate, "an estimate")
        assert "is not probed" not in app.err
    assert_first_estimate_is_prompt(read_log("log.csv"))
    pixel_ms = loads["raster"] + loads["fragment"]
    assert pixel_ms > 2 * loads["vertex"] and loads[unit] > pixel_ms / 4


@pytest.mark.parametrize(
    "window", heavy_after(2, [APIS["es"], COMPAT | {"TEST_DEEP": 1}, APIS["core"]])
)
def test_a_probe_shades_no_pixel_that_the_depth_hides(window):
    """Were the hidden layers shaded, they would pass for fragment work."""
    if "TEST_DEEP" in window:
        gpu.leave_out("only Mesa offers 32 integer bits of depth")
    env = ENDLESS | SMALL | window
    options = ["--set", "log_level=debug", "--log", "log.csv"]
    with Running(VHUD, *options, program("hides_its_layers"), env=env) as app:
        loads = wait_for(newest_estimate, "an estimate")
        assert "would not copy" not in app.err
    assert loads["fragment"] < 0.75 * sum(loads.values())


@pytest.mark.parametrize(
    "way, traits, pixel_ns",
    [
        ("plain", KEEPS_UP, 2),
        ("untested", KEEPS_UP, 2),
        ("cut_out", KEEPS_UP, 2),
        ("float", KEEPS_UP, 3),
        ("plain", KEEPS_UP | {"TEST_NO_BLITS": 1}, 2),
        ("plain", {"TEST_WINDOW_NS": 2}, 4),
    ],
)
def test_timestamps_give_the_loads_of_the_apps_own_draw(way, traits, pixel_ns):
    """The wall has 130 vertices, whose time hides that of as many pixels."""
    env = ENDLESS | COMPAT | SMALL | traits | {"TEST_WAY": way}
    env["LD_PRELOAD"] = program("pipelined_gpu.so")
    options = ["--set", "timer=query", "--log", "log.csv"]
    with Running(VHUD, *options, program("tilts_a_wall"), env=env):
        loads = wait_for(newest_estimate, "an estimate")
    vertex_ms = 130 * 200 / 1e6
    raster_ms = 300 * 200 * pixel_ns / 1e6 - vertex_ms
    expected = {"vertex": vertex_ms, "fragment": 0, "texture": 0, "raster": raster_ms}
    assert loads == pytest.approx(expected, abs=0.002)


@pytest.mark.parametrize("way, vertex_ns", [("filtered", 5000), ("mirrored", 0)])
def test_a_heavy_draw_is_probed_again_when_only_its_texture_changes(way, vertex_ns):
    """The one has too much vertex work for bands, and only bands can notice the other's change."""

    def has_texture_load():
        loads = newest_estimate()
        return loads and loads["texture"] == pytest.approx(300 * 200 * 18 / 1e6, rel=0.1)

    env = ENDLESS | COMPAT | SMALL | KEEPS_UP | {"TEST_WAY": way, "TEST_NEXT_SCENE": "next"}
    env |= {"TEST_PIXEL_NS": 22, "TEST_SAMPLE_NS": 18, "TEST_VERTEX_NS": vertex_ns}
    env |= {"TEST_REST_MS": 3, "LD_PRELOAD": program("pipelined_gpu.so")}
    options = ["--set", "timer=query", "--log", "log.csv"]
    with Running(VHUD, *options, program("tilts_a_wall"), env=env):
        assert wait_for(newest_estimate, "an estimate")["texture"] == 0
        Path("next").touch()
        wait_for(has_texture_load, "the texture's load", 60)


def test_waking_the_gpu_is_no_vertex_work_of_a_draw_that_starts_out_of_view():
    with Running(VHUD, "--log", "log.csv", program("starts_out_of_view"), env=ENDLESS | SMALL):
        loads = wait_for(newest_estimate, "an estimate")
    assert loads["vertex"] <= sum(loads.values()) / 2


@pytest.mark.parametrize("options", [["--mode", "compact"], ["--at", "1:panel units off"]])
def test_nothing_is_sampled_without_the_panel(options):
    with Running(VHUD, *options, "--log", "log.csv", program("six_steps"), env=ENDLESS):
        wait_for(lambda: any(float(row["time_s"]) > 4 for row in read_log("log.csv")), "4 s")
    assert sampled_frames() == []
    assert not any(estimate(row) for row in read_log("log.csv"))


def test_the_panel_says_what_it_knows():
    with Wayland() as display:
        with Running(
            VHUD, "--set", "units=percent", program("known_coverage"), env=display.env | ENDLESS
        ):
            display.wait_to_show("unit loads", "estimated")
            display.wait_until(lambda hud: "%" in (hud.after("fragment", 12) or ""), "a share")
            display.press("F9", "t")
            display.wait_to_show("Not sampled, because the frame")
            display.press("t")
            display.wait_to_show("sampling…")
            display.press("u")
            display.wait_to_lose("unit loads")


def test_the_panel_says_why_it_cannot_sample():
    with Wayland() as display:
        with Running(VHUD, program("keeps_legacy_state"), env=display.env | ENDLESS | COMPAT):
            display.wait_to_show("sampled, because", "display")


def test_nvml_gives_the_load_of_the_apps_own_gpu():
    Path("libnvidia-ml.so.1").symlink_to(program("mock_nvml.so"))
    nvidia = {
        "LD_LIBRARY_PATH": Path.cwd(),
        "force_gl_vendor": "NVIDIA Corporation",
        "force_gl_renderer": "Busy Card/PCIe/SSE2",
    }
    with Wayland() as display:
        with Running(VHUD, program("six_steps"), env=display.env | ENDLESS | nvidia):
            display.wait_to_show("GPU load", "measured", "whole GPU 1", "73%")
            assert not display.screenshot().shows("whole GPU 0")
    assert vhud("--frames", 60, program("six_steps"), env=ENDLESS | nvidia).messages == []


def test_a_diagnosis_keeps_the_estimate():
    env = ENDLESS | SMALL
    with Running(VHUD, "--log", "log.csv", program("one_heavy_draw"), env=env):
        wait_for(lambda: any(map(has_estimate, read_log("log.csv"))), "an estimate")
        vhud("ctl", "diagnose d.json")
        diagnosed = len(read_log("log.csv"))
        wait_for(lambda: len(read_log("log.csv")) > diagnosed + 2, "the app to go on")
    assert has_estimate(read_log("log.csv")[diagnosed + 1])
