"""A report's figures, tables and notices."""

import json
import random
from pathlib import Path

import pytest
from rig import reports
from rig.paths import ROOT, program
from rig.processes import vhud
from rig.recordings import (KINDS, block, entry, exported, hitch_entry, pack, write_recording,
                            write_taps)
from rig.reports import go_to, groups, selected_frame, shown_range, tiles, write_spiky
from rig.scenes import FLAT_OUT

browser, report = reports.browser, reports.report

KEPT = ROOT / "tests" / "recordings" / "version-1.vhud"
STATISTICS = ["mean", "min", "p50", "p95", "p99", "max", "sum"]


def test_the_summary_and_the_slowest_frames(report):
    page = report(write_spiky(200))
    assert (tiles(page)["frames"], tiles(page)["stutters"]) == ("200", "1")
    assert (tiles(page)["median"], tiles(page)["slowest"]) == ("12.00 ms", "80.00 ms")
    assert page.each("#frame-cause .difference") == ["draws 900 (typically 100)"]
    go_to(page, "stutters")
    assert groups(page) == [["unknown", "80 ms: no cause was recorded", "frame 199"]]
    assert [row[2] for row in page.rows("#slowest")] == ["13.00 ms"] * 10
    go_to(page, "flame")
    assert "No frame has samples." in page.text("#flame")
    go_to(page, "statistics")
    assert ["draws", "104.02", *["100"] * 4, "900", "20,700", "199"] in page.rows("#counters")
    assert "n/a in every frame: points" in page.text("#counters")


def write_uneven():
    """A UI with pauses, frozen frames, a heavier scene, and frames close to being stutters."""
    chance = random.Random(1)
    busy = [chance.choice([4, 4, 4, 5, 7.9, 8.1, 30, None]) for _ in range(1000)]
    busy = [ms and ms * (1 + (frame > 600)) + chance.random() for frame, ms in enumerate(busy)]
    idle = [ms and chance.choice([0, 0, 0, 3, 12, 500]) for ms in busy]
    times = [ms and ms + rest for ms, rest in zip(busy, idle)]
    return write_recording("a.vhud", {"frame_ms": times, "busy_ms": busy, "idle_ms": idle})


@pytest.mark.parametrize("cut", [[], ["--from", 1], ["--from", 333, "--to", 777]], ids=len)
def test_the_figures_are_those_of_check_and_stutters(report, cut):
    page = report(write_uneven(), *cut)
    found = page.evaluate("""Object.fromEntries(countersOf(shown.recording).map((column) =>
        [column.name, columnFigures(frameRange(shown.recording), column)]))""")
    budgets = [f"{name}.{statistic} >= 0" for name in found for statistic in STATISTICS]
    checked = json.loads(vhud("check", "a.vhud", "--json", *cut, *budgets).out)["budgets"]
    assert len(checked) == 5 * len(STATISTICS)
    assert [found[each["counter"]][each["statistic"]] for each in checked] == pytest.approx(
        [each["value"] for each in checked], rel=1e-5
    )
    listed = json.loads(vhud("stutters", "a.vhud", "--json", *cut).out)["stutters"]
    stutters = page.evaluate("stutterGroupsOf(shown.recording).flat().map(({ frame }) => frame)")
    assert len(listed) > 20 and sorted(stutters) == [each["frame"] for each in listed]


def test_idle_time_is_shown_as_idle_and_the_parts_add_up(report):
    page = report(write_taps("a.vhud"))
    labels = ["mean fps", "1% low, fps", "stutters", "median", "idle"]
    assert [tiles(page)[label] for label in labels] == ["48.8", "9.1", "1", "2.00 ms", "96%"]
    assert page.text("#strip-head").startswith("busy time 110.00 ms")
    assert "110 ms: no cause was recorded frame 105" in page.text("#hitch-list")
    assert "disturbed" in page.text("#frame-summary")
    assert page.each("#frame-cause .legend span") == [
        *("app 70.00 ms", "driver 0.250 ms", "blocked 30.00 ms", "GPU waits 9.00 ms"),
        *("present 0.500 ms", "vhud's HUD 0.250 ms", "in all 110.00 ms"),
    ]
    page.type("#frame-number", "3")
    assert page.each("#frame-cause .legend span")[0] == "app, driver and blocked 1.25 ms"


def test_vhuds_own_time_is_not_the_apps(report):
    def each(usual, in_frame):
        return [in_frame.get(frame, usual) for frame in range(1, 61)]

    def thread(frame, ms):
        return entry("thread", frame, 7, 2, ms * 10**6 + 1, 0, 0, 1, 0, ms * 10**6, ms * 10**6)

    counters = {
        "frame_ms": each(10, {1: None, 2: None, 40: 50}),
        "hud_ms": each(1, {40: 41}),
        "thread_cpu_ms": each(9, {40: 49}),
        "disturbed_ms": each(0, {20: 300}),
    }
    threads = [thread(2, 1589), thread(10, 8), thread(20, 308)]
    names = entry("name", 1, "update"), entry("name", 2, "Pool<int>")
    page = report(write_recording("a.vhud", counters, *names, *threads))
    assert page.text("#hitch-list .cause") == "vhud"
    assert page.text("#frame-cause .difference") == "vhud's own hud_ms 41.00 ms (typically 1.00 ms)"
    assert page.each("#gantt .span", "it.title") == ["the app's: 9.00 ms", "vhud's own: 41.00 ms"]
    page.type("#frame-number", "2")
    assert "CPU time: n/a" in page.text("#gantt") and "vhud held it up" in page.text("#gantt")
    page.type("#frame-number", "20")
    assert "CPU time: ≤ 308.00 ms" in page.text("#gantt")
    assert page.rows("#frame-scopes")[0][2] == "≤ 308.00 ms"
    assert page.text("#frame-scopes th.text") == "Pool<int>"
    assert "vhud's own: 301.00 ms" in page.each("#gantt .span", "it.title")
    assert not page.each("#frame-cause .difference")
    go_to(page, "statistics")
    assert page.rows("#scopes") == [["update CPU", "8.00 ms", "8.00 ms", "1"]]
    assert "disturbed_ms (vhud's own)" in page.text("#counters")
    page.type("#range-from", "15")
    assert page.rows("#scopes") == [["update CPU, at most", "308.00 ms", "308.00 ms", "1"]]


def test_what_is_unknown_gets_no_number(report):
    counters = {
        "frame_ms": [10] * 9 + [None],
        "gpu_wait_ms": [2] * 10,
        "vertex_ms_estimated": [None] * 7 + [3] * 3,
    }
    hitch = hitch_entry(10, "cpu", "code", 40, "at work")
    page = report(write_recording("a.vhud", counters, hitch), view="frame=2")
    assert "in all" not in page.text("#frame-cause"), "it lacks the other parts"
    left_half = "it.getContext('2d').getImageData(0, 0, it.width / 2, it.height).data"
    page.type("#frame-number", "10")
    coloured = "(value, i, data) => i % 4 === 0 && data[i + 2] - value > 40"
    assert not any(page.each("#unit-loads canvas", f"{left_half}.some({coloured})"))
    assert "n/a: 40 ms at work" in page.text("#frame-cause")


def test_totals_between_marks(report):
    def totals(name):
        row = next(row for row in page.rows("#counters") if row[0] == name)
        return [row[7], row[1], row[6], row[8]]

    marks = [entry("mark", frame, 0, text) for frame, text in ((11, "a"), (21, "b"), (51, "c"))]
    page = report(write_spiky(200, *marks), view="tab=statistics")
    page.click("#marks tr:nth-child(1) td:nth-child(3) button")
    assert shown_range(page) == [11, 20] and totals("draws") == ["1,000", "100", "100", "10"]
    page.click("#marks tr:nth-child(3) td:nth-child(4) button")
    assert totals("frame_ms") == ["460.00 ms", "11.50 ms", "13.00 ms", "40"]


def test_a_real_recording_shows_a_frames_insides(report):
    page = report(KEPT)
    assert selected_frame(page) == 20
    assert 'scope "wait for the loader" 30' in page.text("#frame-cause")
    gantt = page.text("#gantt") + str(page.each("#gantt .span", "it.title"))
    for text in ("wait for the loader", "loader\n", "decode", "42 draws", "GPU (estimated)"):
        assert text in gantt
    assert page.each("#frame-scopes th:first-child")[-1] == "loader"
    assert ["wait for the loader", "302.58 ms"] in [row[::2] for row in page.rows("#frame-scopes")]
    assert ["glDrawArrays", "42"] in [row[:2] for row in page.rows("#frame-calls")]
    assert ["app.enemies", "10"] in [row[:2] for row in page.rows("#frame-counters")]
    assert "alter their times: exact, calls" in page.text("#notices")
    go_to(page, "statistics")
    assert page.rows("#programs")[0][0].startswith("program ")
    go_to(page, "console")
    assert "shader compiled" in page.text("#messages")
    go_to(page, "system")
    assert "llvmpipe" in page.text("#system")


def test_a_long_recording_keeps_the_insides_of_its_slowest_frames(report):
    table = pack(1, 1, 1) * 3000
    calls = [pack(KINDS.index("calls") + 1, pack(frame) + table) for frame in range(1, 1001)]
    page = report(write_spiky(1000, entry("name", 1, "glFlush"), *calls))
    assert "only for one frame in 3" in page.text("#notices")
    assert page.rows("#frame-calls")[0][:2] == ["glFlush", "1"]
    page.type("#frame-number", "2")
    assert "does not hold this frame's" in page.text("#gantt")
    assert Path("a.html").stat().st_size < 2**20, "the calls that it keeps take 3 MiB unpacked"


def test_a_page_that_is_cut_says_so_and_holds_only_that_range(report):
    page = report(write_spiky(200), "--from", 50, "--to", 120, view="frame=199")
    assert page.each("#notices p") == [
        "This recording was cut with --from 50 --to 120, and this page holds only those frames.",
        "This page does not hold frame 199, and shows the nearest instead.",
    ]
    assert (shown_range(page), selected_frame(page)) == ([50, 120], 120)
    assert tiles(page)["frames"] == "71"


def test_the_apps_labels_stay_text(report):
    label = "</script><img src=x onerror=alert(1)>,;%<!--&lt;"
    options = ["--record", "a.vhud", "--frames", 12, "--set", "record_exact=on"]
    vhud(*options, program("uses_the_header"), env=FLAT_OUT | {"TEST_LABEL": label})
    page = report("a.vhud")
    page.type("#add-chart", f"app.{label}")
    parts = {
        "timeline": ["#chart-list", "#frame-scopes"],
        "statistics": ["#counters", "#marks"],
        "compare": ["#compare-counters"],
        "console": ["#messages"],
    }
    for tab, selectors in parts.items():
        go_to(page, tab)
        assert all(label in page.text(selector) for selector in selectors)
    assert not page.each("img")
    assert f"app.{label}" in exported("a.vhud")[0]


def test_advice_and_a_programs_label_stay_text(report):
    vhud("--record", "a.vhud", program("hostile_labels"))
    advice = entry("message", 7, 999, 2, 3, "advice", "<i>Merge</i> them")
    Path("a.vhud").write_bytes(Path("a.vhud").read_bytes() + block(advice))
    page = report("a.vhud", view="tab=console")
    assert ["advice", "<i>Merge</i> them", "2", "3", "7"] in page.rows("#advice")
    go_to(page, "statistics")
    assert '%s%n "quoted" \\' in page.text("#programs")


def test_damage_is_told_and_a_bad_profile_spoils_nothing_else(report):
    path = Path(write_recording("a.vhud", {"frame_ms": [None]}, entry("profile", 1, "{]")))
    path.write_bytes(path.read_bytes() + b"rubbish")
    page = report(path)
    assert "This recording is cut short" in page.text("#notices")
    assert "The profile of frame 1 is unreadable" in page.text("#notices")
    assert tiles(page)["median"] == "n/a"


@pytest.mark.parametrize("times", [[None], [5, 5]], ids=len)
def test_each_tab_copes_with_few_frames_and_a_senseless_address(report, times):
    keys = "range=9-0 frame=x last=-1 charts=;a,%25,fps query=( box=q a=7-8 bIn=9 statistic=z"
    for view in ("", keys.replace(" ", "&")):
        page = report(write_recording("a.vhud", {"frame_ms": times}), view=view)
        page.press("ArrowRight", "w", "s", "a", "]", "n", "End", "1")
        for tab in ("stutters", "flame", "statistics", "compare", "console", "timeline"):
            go_to(page, tab)
            assert not {"NaN", "undefined", "Infinity"} & set(page.text("main").split())
