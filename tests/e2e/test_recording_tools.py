"""export, diff and check, and what all readers do with a file that is not whole."""

import csv
import json
import random
import re
from pathlib import Path

import pytest
from rig.paths import ROOT, program
from rig.processes import vhud
from rig.recordings import block, entry, exported, pack, write_recording
from rig.scenes import FLAT_OUT

KEPT = ROOT / "tests" / "recordings" / "version-1.vhud"
MANGOHUD_HEADER = (
    "fps,frametime,cpu_load,cpu_power,gpu_load,cpu_temp,gpu_temp,gpu_core_clock,gpu_mem_clock,"
    "gpu_vram_used,gpu_power,ram_used,swap_used,process_rss,cpu_mhz,elapsed"
)


@pytest.fixture
def hundred():
    """Frame N takes N ms."""
    counters = {"frame_ms": range(1, 101), "draws": [7] * 100, "gpu_ms_estimated": [None] * 100}
    return Path(write_recording("a.vhud", counters))


def test_a_version_1_file_opens_whole():
    result = vhud("export", KEPT, "--format", "csv")
    expected = list(csv.DictReader(KEPT.with_suffix(".csv").open()))
    rows = list(csv.DictReader(result.out.splitlines()))
    assert [{name: row[name] for name in expected[0]} for row in rows] == expected
    assert not result.err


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


def verdicts(ms, draws):
    for seed, path in enumerate(("a.vhud", "b.vhud")):
        noise = random.Random(seed)
        times = [noise.gauss(ms[seed], 2) for _ in range(400)]
        write_recording(path, {"frame_ms": times, "draws": [draws[seed]] * 400})
    lines = vhud("diff", "a.vhud", "b.vhud").out.splitlines()
    return {line.split()[0]: line.split("  ")[-1] for line in lines if line}


def test_diff_tells_a_change_from_noise():
    alike = verdicts(ms=(16, 16), draws=(100, 100))
    assert (alike["frame_ms"], alike["frame_ms.p99"], alike["draws"]) == (
        "within noise",
        "within noise",
        "same",
    )
    changed = verdicts(ms=(16, 14), draws=(100, 101))
    assert (changed["frame_ms"], changed["draws"]) == ("LOWER", "HIGHER")
