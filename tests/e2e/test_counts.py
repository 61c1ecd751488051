"""The figures in the log and on the dashboard."""

import re
from pathlib import Path

import pytest
from rig import gpu
from rig.paths import program
from rig.pictures import Picture
from rig.processes import assert_undisturbed, log_column, read_json, read_log, vhud
from rig.scenes import COMPAT

pytestmark = pytest.mark.core


def test_every_way_to_draw_is_counted():
    result = assert_undisturbed(program("ways_to_draw"), "--log", "log.csv")
    expected = re.findall(r"expect (\d+) (\w+)", result.out)
    rows = read_log("log.csv")
    assert [(row["draws"], row["triangles"] or "unknown") for row in rows] == expected
    assert len(expected) == 8


@pytest.mark.parametrize("way", ["one", "each", "threads"])
def test_counts_belong_to_the_window_that_they_were_drawn_for(way, x11):
    vhud("--log", "log.csv", "--mode", "hidden", program("many_windows"), way, env=x11.env)
    assert log_column("log.csv", "surface") == [*range(1, 9)] * 3
    assert log_column("log.csv", "draws") == [*range(1, 9)] * 3
    assert log_column("log.csv", "triangles") == [*range(2, 18, 2)] * 3


def test_triangles_under_restart_are_those_that_the_driver_makes():
    script = ["--log", "log.csv", "--at", "7:profile p.json"]
    result = assert_undisturbed(program("restarts_primitives"), *script, env=COMPAT)
    made = [int(count) for count in re.findall(r"made (\d+)", result.out)]
    assert made == [159996, 4, 8, 32, 32, 32, 32, 40]
    # A shader may have written the indices of frame 7, and only a profile can wait for those.
    mapped = None if gpu.IS_ON else made[4]  # a GPU's write-only map must not be read
    assert log_column("log.csv", "triangles") == [*made[:4], mapped, made[5], None, made[7]]
    assert [draw["triangles"] for draw in read_json("p.json")["draws"]] == [7, 21, 1, 3]


def test_unknown_triangles_are_shown_as_a_lower_bound():
    vhud("--at", "7:screenshot hud.png", program("ways_to_draw"))
    assert Picture("hud.png").under("triangles", 9) == "≥1"


@pytest.mark.parametrize("way", ["dlsym", "proc-address", "mixed"])
def test_gl_is_hooked_however_it_is_found(way):
    app = [program("looks_gl_up"), way]
    assert_undisturbed(app, "--log", "log.csv", "--at", "5:screenshot hud.png")
    assert log_column("log.csv", "draws") == [3] * 8
    assert Picture("hud.png").under("triangles", 9) == "6"


def test_the_log_has_a_row_a_frame_until_the_last():
    result = vhud("--frames", 5, "--log", "log.csv", program("six_steps"))
    assert "frame 5 " in result.out and "frame 6 " not in result.out
    assert Path("log.csv").read_text().startswith("frame,time_s,frame_ms,draws,triangles")
    assert log_column("log.csv", "frame") == [1, 2, 3, 4, 5]
    assert log_column("log.csv", "triangles") == [12] * 5


def test_frame_times_add_up_to_the_clock():
    vhud("--log", "log.csv", program("six_steps"))
    first, *rows = read_log("log.csv")
    assert first["frame_ms"] == ""
    elapsed_ms = (float(rows[-1]["time_s"]) - float(first["time_s"])) * 1000
    sum_ms = sum(float(row["frame_ms"]) + float(row["disturbed_ms"]) for row in rows)
    assert sum_ms == pytest.approx(elapsed_ms, abs=0.02)


def test_the_histogram_sorts_draws_by_their_triangles():
    vhud("--at", "3:panel batches on; screenshot hud.png", program("batch_sizes"))
    hud = Picture("hud.png")
    bins = {"<100": 4, "100-199": 3, "200-299": 1, "300-399": 0, "900-999": 1, "1000+": 2}
    for label, draws in bins.items():
        assert hud.after(label, 29).split()[-1] == str(draws), label
