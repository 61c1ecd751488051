"""Naming what limits the running app."""

from pathlib import Path

import pytest
from rig.displays import Wayland
from rig.marks import heavy_after
from rig.paths import VHUD, program
from rig.pictures import Picture
from rig.processes import Running, read_json, read_log, run, vhud
from rig.scenes import PLANTS, planted
from rig.waiting import wait_for

ENDLESS = {"TEST_FRAMES": 0}
PLANTED = program("planted_bottleneck")
PLAIN = {"TEST_STRENGTH": 6}
UNCAPTURED = ("--set", "freeze_budget_mib=1")
ABLATIONS = [
    *("unaltered", "2x2 textures", "flat shader", "flat shader, null viewport", "null viewport"),
    *("one primitive a draw", "no draws"),
]


def diagnose(env, *options):
    vhud(*options, "--at", "3:diagnose a.json; screenshot hud.png; quit", PLANTED, env=env)
    return read_json("a.json")


@pytest.mark.exclusive
@pytest.mark.parametrize(
    "plant",
    heavy_after(3, ["fragment", "compute", "sleep", "worker", "blit", "driver", "cpu", "limiter"]),
)
def test_a_planted_bottleneck_is_named(plant):
    report = diagnose(planted(plant) | PLAIN)
    assert report["verdict"] == PLANTS[plant], report["evidence"]
    assert " ms" in report["evidence"] and report["advice"]
    assert sum(report["parts"].values()) == pytest.approx(report["frame_ms"], rel=0.01)
    assert report["gpu"]["source"] == "replay"
    assert not {trial["name"] for trial in report["trials"]} & set(ABLATIONS)
    assert Picture("hud.png").shows(report["text"])


@pytest.mark.exclusive
def test_a_shader_that_cannot_be_swapped_gives_a_remedy_instead_of_a_verdict(tmp_path):
    env = planted("cached") | PLAIN | {"XDG_CACHE_HOME": tmp_path}
    run(PLANTED, env=env)
    report = diagnose(env)
    assert (report["verdict"], report["reason"]) == ("unknown", "not_applied"), report["evidence"]
    assert "program_binaries=recompile" in report["advice"]


@pytest.mark.heavy
@pytest.mark.exclusive
def test_a_frame_that_cannot_be_captured_is_diagnosed_by_experiments():
    report = diagnose(planted("fragment") | PLAIN, *UNCAPTURED)
    assert (report["verdict"], report["gpu"]["source"]) == ("fragment", "experiments")
    assert "No frame was replayed, because" in report["evidence"]
    assert [trial["name"] for trial in report["trials"]][: len(ABLATIONS)] == ABLATIONS


def test_the_app_sees_nothing_of_it():
    app = program("known_coverage")
    result = vhud("--at", "3:diagnose a.json; quit", app, env={"TEST_FRAMES": 10**9})
    frame = read_json("a.json")["frame"]
    alone = run(app, env={"TEST_FRAMES": frame + 1}).out.splitlines()
    hosted = result.out.splitlines()
    assert hosted == alone[: len(hosted)] and hosted[-1].startswith(f"frame {frame + 1} ")


def test_without_a_file_a_script_is_told_the_verdict():
    result = vhud("--at", "3:diagnose; quit", program("six_steps"), env=ENDLESS)
    (message,) = result.messages
    assert message.startswith("vhud: the app is ")


def test_a_frozen_app_cannot_be_diagnosed():
    result = vhud("--at", "3:freeze; diagnose; quit", program("six_steps"), status=1)
    assert "the app must be running" in result.err


def test_an_app_that_keeps_up_is_capped_by_vsync_and_runs_free_without_it():
    def frames_in_last_second():
        times = [float(row["time_s"]) for row in read_log("log.csv")]
        return sum(time > times[-1] - 1 for time in times)

    env = ENDLESS | {"TEST_DRAWS": 1, "TEST_SIZE": "200x150", "TEST_REST_MS": 2}
    options = ["--mode", "hidden", "--log", "log.csv", "--at", "5:diagnose a.json; mode hidden"]
    with Wayland(size=(200, 150)) as display:
        with Running(VHUD, *options, program("many_draws"), env=display.env | env):
            wait_for(lambda: Path("a.json").exists(), "the verdict")
            assert read_json("a.json")["verdict"] == "vsync"
        with Running(VHUD, *options[:4], "--experiment", "no-vsync", program("many_draws"),
                     env=display.env | env):
            wait_for(lambda: frames_in_last_second() > 70, "more frames than the display shows")


def test_a_key_starts_it_and_esc_cancels():
    slow = ENDLESS | {"TEST_REST_MS": 400}  # so that it is still running when Esc comes
    with Wayland() as display, Running(VHUD, program("six_steps"), env=display.env | slow):
        display.wait_to_show("controls")
        display.press("F9", "d")
        display.wait_to_show("diagnosing")
        display.press("Escape")
        display.wait_to_lose("diagnosing")
        assert not display.screenshot().shows("parts of the frame")


def test_the_likely_limit_claims_no_vsync_on_a_display_that_has_none(x11):
    env = x11.env | ENDLESS | {"TEST_PLATFORM": "glx", "TEST_REST_MS": 0}
    with Running(VHUD, program("six_steps"), env=env):
        assert not x11.wait_to_show("of the frame").shows("vsync")
