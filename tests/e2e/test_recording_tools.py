"""export and check, and what all readers do with a file that is not whole."""

import csv
import json
import re
from pathlib import Path

import pytest
from rig.paths import ROOT, program
from rig.processes import vhud
from rig.recordings import block, entry, exported, pack, write_recording, write_taps
from rig.scenes import FLAT_OUT

KEPT = ROOT / "tests" / "recordings" / "version-1.vhud"
MANGOHUD_HEADER = (
    "fps,frametime,cpu_load,cpu_power,gpu_load,cpu_temp,gpu_temp,gpu_core_clock,gpu_mem_clock,"
    "gpu_vram_used,gpu_power,ram_used,swap_used,process_rss,cpu_mhz,elapsed"
)
# Those that version-1.csv does not have. A new one goes at the end.
LATER_COLUMNS = [
    "busy_ms", "idle_ms", "app_ms", "blocked_ms", "gpu_wait_ms", "disturbed_ms",
    "driver_threads_ms", "gl_errors_seen", "gl_errors",
]


@pytest.fixture
def hundred():
    """Frame N takes N ms."""
    counters = {"frame_ms": range(1, 101), "draws": [7] * 100, "gpu_ms_estimated": [None] * 100}
    return Path(write_recording("a.vhud", counters))


def test_a_version_1_file_opens_whole():
    result = vhud("export", KEPT, "--format", "csv")
    assert result.out == KEPT.with_suffix(".csv").read_text()
    assert not result.err


def test_released_columns_keep_their_positions():
    released = KEPT.with_suffix(".csv").read_text().splitlines()[0].split(",")
    released_log = released[:released.index("cpu_load_percent")]
    options = ["--log", "a.csv", "--record", "a.vhud", "--at", "2:mark here", "--frames", 3]
    vhud(*options, program("uses_the_header"))
    logged = list(csv.DictReader(Path("a.csv").open()))
    rows = exported("a.vhud")
    assert list(logged[0]) == released_log + LATER_COLUMNS
    assert list(rows[0]) == released + LATER_COLUMNS
    assert "here" in rows[1]["marks"]
    for name in ("surface", "draws", "frame_ms", "busy_ms"):
        assert float(rows[2][name]) == pytest.approx(float(logged[2][name]), abs=0.002)


def test_a_newer_version_is_refused_by_name():
    write_recording("a.vhud", {"frame_ms": [1]}, version=7)
    assert "has format version 7" in vhud("report", "a.vhud", status=2).err
    assert not Path("a.html").exists()


@pytest.mark.parametrize(
    "contents, cause",
    [(b"", "is empty"), (b"frame,time_s,frame_ms\n", "not a vhud recording"), (None, "No such")],
)
def test_another_kind_of_file_is_refused(contents, cause):
    if contents is not None:
        Path("a.vhud").write_bytes(contents)
    assert cause in vhud("export", "a.vhud", "--format", "csv", status=2).err


@pytest.mark.parametrize("harm, cause", [("cut", "is cut short"), ("flip", "is damaged")])
def test_a_damaged_file_gives_what_is_readable(hundred, harm, cause):
    whole = exported(hundred)
    data = bytearray(hundred.read_bytes())
    at = data.index(pack(60_000_001))
    data[at] ^= 1
    hundred.write_bytes(data[:at] if harm == "cut" else data)
    assert exported(hundred) == whole[:59]
    said = vhud("report", hundred).err
    assert re.search(f"{cause}: the reading stopped at byte \\d+ of \\d+, after frame 59", said)


def test_an_unknown_type_of_entry_is_passed_over(hundred):
    hundred.write_bytes(hundred.read_bytes() + block(pack(99, "new"), entry("mark", 100, 0, "on")))
    assert exported(hundred)[-1]["marks"] == "on"


def test_frames_are_selected(hundred):
    assert [row["frame"] for row in exported(hundred, "--from", 4, "--to", 5)] == ["4", "5"]
    assert "it has frames 1 to 100" in vhud("report", hundred, "--from", 101, status=2).err


@pytest.mark.parametrize(
    "output, cause", [("a.vhud", "the recording itself"), ("/dev/full", "No space left")]
)
def test_an_output_that_cannot_be_is_refused(hundred, output, cause):
    assert cause in vhud("export", hundred, "--format", "csv", "-o", output, status=2).err
    assert len(exported(hundred)) == 100


@pytest.mark.parametrize("label", ["=1+1", "@SUM(A1)", " -2", '+"a",\n=b;=c', "\t=x"])
def test_the_apps_text_is_no_formula_in_a_csv(label):
    about = entry("system", "gpu", label)
    write_recording("a.vhud", {"frame_ms": [1]}, about, entry("mark", 1, 0, label))
    for layout, rows in (("csv", 2), ("mangohud", 4)):
        lines = vhud("export", "a.vhud", "--format", layout).out.splitlines()
        assert len(lines) == rows
        for delimiter in ",;":
            cells = [cell for row in csv.reader(lines, delimiter=delimiter) for cell in row]
            assert not [cell for cell in cells if cell.strip()[:1] in tuple("=+-@")]
        assert label.strip()[:2].rstrip('"') in lines[1]


def test_mangohuds_layout():
    counters = {"frame_ms": [None, 20, 12.5], "rss_bytes": [2**29, None, 2**30]}
    write_recording("a.vhud", counters, entry("system", "gpu", "A, B", "ram_bytes", "2048"))
    lines = vhud("export", "a.vhud", "--format", "mangohud").out.splitlines()
    assert lines[:3] == [
        "os,cpu,gpu,ram,kernel,driver,cpuscheduler",
        ",,A  B,2,,,",
        MANGOHUD_HEADER,
    ]
    names = ("fps", "frametime", "process_rss", "elapsed")
    rows = [[float(row[name]) for name in names] for row in csv.DictReader(lines[2:])]
    assert rows == [[50, 20, 0.5, 20_000_001], [80, 12.5, 1, 32_500_002]]


def test_perfetto_gets_frames_scopes_counters_and_marks():
    label = 'a "b" \\ </c>\n'
    options = [
        "--record",
        "a.vhud",
        "--frames",
        21,
        "--set",
        "record_exact=on",
        "--mode",
        "compact",
    ]
    vhud(*options, program("uses_the_header"), env=FLAT_OUT | {"TEST_LABEL": label})
    events = json.loads(vhud("export", "a.vhud", "--format", "perfetto").out)["traceEvents"]

    def find(phase, name):
        return [event for event in events if (event["ph"], event["name"]) == (phase, name)]

    tracks = {event["tid"]: event["args"]["name"] for event in find("M", "thread_name")}
    frame = next(e for e in find("X", "frame 20") if tracks[e["tid"]] == "frames of surface 1")
    [wait], [decode] = find("X", "wait for the loader"), find("X", "decode")
    for outer, inner in ((frame, wait), (wait, decode)):
        assert (
            outer["ts"] <= inner["ts"] <= inner["ts"] + inner["dur"] <= outer["ts"] + outer["dur"]
        )
    assert wait["dur"] >= 300_000 and tracks[decode["tid"]] == "loader"
    assert "GPU (estimated)" in {tracks[event["tid"]] for event in find("X", "world")}
    assert [event["args"]["value"] for event in find("C", "draws")] == [2, 42, 2]
    assert len(find("i", label)) == 2


def test_check_works_out_each_statistic(hundred):
    values = {"mean": 50.5, "min": 1, "max": 100, "p50": 50, "p95": 95, "p99": 99, "sum": 5050}
    budgets = [f"frame_ms.{name} == {value}" for name, value in values.items()]
    result = vhud("check", hundred, "--from", 1, *budgets)
    assert [line.split()[0] for line in result.out.splitlines()] == ["met"] * len(values)


def test_a_missed_budget_exits_with_1(hundred):
    lines = vhud("check", hundred, "Draws.MAX<=7", "frame_ms.p99 < 99", status=1).out.splitlines()
    assert lines[0].startswith("met")
    assert lines[1].startswith("MISSED") and "is 100, over 99 of 99 frames" in lines[1]


@pytest.mark.parametrize(
    "budget, cause",
    [
        ("frame_mz.p99 < 5", "nearest: frame_ms"),
        ("frame_ms.p98 < 5", "p98"),
        ("frame_ms < 5", "needs a statistic"),
        ("frame_ms.p99 < 16,7", "16,7"),
        ("frame_ms.p99 < nan", "nan"),
        ("frame_ms.p99", "frame_ms.p99"),
        ("gpu_ms.p99 < 5", "no frame of the recording has a value"),
    ],
)
def test_a_bad_budget_exits_with_2(hundred, budget, cause):
    result = vhud("check", hundred, "draws.max < 1", budget, status=2)
    assert cause in result.err and not result.out


def test_a_stutter_is_a_spike_and_not_a_heavier_scene():
    times = [10] * 50 + [30] * 50
    times[20] = times[70] = 61
    write_recording("a.vhud", {"frame_ms": times})
    assert vhud("check", "a.vhud", "stutters.sum == 2").out.startswith("met")


def test_idle_time_is_no_stutter_and_no_loss_of_frame_rate():
    pace_ms = (188 * 20 + 110) / 189
    budgets = ["stutters.sum == 1", "busy_ms.max == 110", "fps.p50 == 50", "frame_ms.max == 1005"]
    for name, fps in (("mean", 1000 / pace_ms), ("min", 1000 / 110)):
        budgets += [f"fps.{name} > {fps - 0.01}", f"fps.{name} < {fps + 0.01}"]
    vhud("check", write_taps("a.vhud"), *budgets)
    lines = vhud("export", "a.vhud", "--format", "mangohud").out.splitlines()
    times = sorted(float(row["frametime"]) for row in csv.DictReader(lines[2:]))
    assert (times[0], times[-2], times[-1]) == (20, pytest.approx(pace_ms, abs=0.01), 110)


def test_an_app_that_only_idles_has_no_frame_rate():
    write_recording("a.vhud", {"frame_ms": [None, 500, 900], "busy_ms": [None, 2, 2]})
    assert "no frame rate" in vhud("check", "a.vhud", "fps.mean > 1", status=2).err


def test_frame_time_stands_in_for_busy_time_in_an_older_recording(hundred):
    assert vhud("check", hundred, "busy_ms.max == 100").out.startswith("met")
    lines = vhud("diff", hundred, write_taps("b.vhud")).out.splitlines()
    [median] = [line.split() for line in lines if line.startswith("busy_ms.p50")]
    assert median[1:5] == ["51.000", "ms", "2.000", "ms"]


def test_perfetto_shows_idle_time_and_vhuds_own_work():
    trace = json.loads(vhud("export", write_taps("a.vhud"), "--format", "perfetto").out)
    spans = [event for event in trace["traceEvents"] if event["ph"] == "X"]
    idle_ms = [span["dur"] / 1000 for span in spans if span["name"] == "idle"]
    assert sorted(idle_ms) == [18] * 188 + [1000] * 10
    named = {span["name"]: span for span in spans}
    hitch, own = named["frame 105"], named["vhud's own work"]
    assert hitch["ts"] < own["ts"] < hitch["ts"] + hitch["dur"]
    parts = ["app", "driver", "gpu_wait", "present", "blocked", "idle", "hud"]
    assert sum(hitch["args"][f"{part}_ms"] for part in parts) == hitch["args"]["frame_ms"] == 110
    assert named["frame 150"]["dur"] == 0 and "held up by vhud" in named
