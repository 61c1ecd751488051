"""The report, used in a browser."""

from pathlib import Path

import pytest
from rig.browser import Browser
from rig.paths import ROOT, program
from rig.processes import vhud
from rig.recordings import KINDS, block, entry, exported, pack, write_recording, write_taps
from rig.scenes import FLAT_OUT

KEPT = ROOT / "tests" / "recordings" / "version-1.vhud"


@pytest.fixture(scope="module")
def browser():
    with Browser() as started:
        yield started


@pytest.fixture
def report(browser):
    def show(recording):
        vhud("report", recording, "-o", "a.html")
        browser.open("a.html")
        return browser

    yield show
    assert browser.problems == []
    assert browser.requests == [Path("a.html").resolve().as_uri()]


def write_spiky(frames, *more):
    """The last frame but one is slow, and has more draws."""
    times = [10 + frame % 4 for frame in range(frames)]
    draws = [100] * frames
    times[-2], draws[-2] = 80, 900
    counters = {"frame_ms": times, "draws": draws, "points": [None] * frames}
    return write_recording("a.vhud", counters, *more)


def chart_ranges(page):
    return page.evaluate("charts.map((chart) => chart.graph.xAxisRange())")


def test_the_summary_and_the_slowest_frames(report):
    page = report(write_spiky(200))
    tiles = dict(reversed(text.split("\n")) for text in page.each(".tile"))
    assert (tiles["frames"], tiles["stutters"]) == ("200", "1")
    assert (tiles["median frame"], tiles["slowest"]) == ("12.00 ms", "80.00 ms")
    slowest = page.rows("#slowest")
    assert [row[2] for row in slowest] == ["80.00 ms"] + ["13.00 ms"] * 9
    assert (slowest[0][0], slowest[0][4]) == ("199", "draws 900 (typically 100)")
    assert ["draws", "104.02", *["100"] * 4, "900", "199"] in page.rows("#counters")
    assert "n/a in every frame: points" in page.text("#counters")


def test_idle_time_is_shown_as_idle_and_the_parts_add_up(report):
    page = report(write_taps("a.vhud"))
    tiles = dict(reversed(text.split("\n")) for text in page.each(".tile"))
    assert (tiles["mean fps"], tiles["1% low, fps"], tiles["stutters"]) == ("48.8", "9.1", "1")
    assert (tiles["median busy time"], tiles["idle"]) == ("2.00 ms", "96%")
    assert page.each(".chart-head > :first-child") == ["busy_ms"]
    slowest = page.rows("#slowest")[0]
    assert (slowest[0], slowest[2]) == ("105", "110.00 ms") and "disturbed" in slowest[4]
    assert page.each("#timeline .legend span") == [
        *("app 70.00 ms", "driver 0.250 ms", "blocked 30.00 ms", "GPU waits 9.00 ms"),
        *("present 0.500 ms", "HUD 0.250 ms", "in all 110.00 ms"),
    ]
    page.type("#frame-number", "3")
    assert page.each("#timeline .legend span")[0] == "app, driver and blocked 1.25 ms"


def test_a_freeze_is_not_the_apps_cpu_time(report):
    thread = entry("thread", 2, 7, 0, 1_589_000_001, 0, 0)
    page = report(write_recording("a.vhud", {"frame_ms": [None, None, 5]}, thread))
    page.type("#frame-number", "2")
    assert "CPU time: n/a" in page.text("#timeline")
    assert "vhud held it up" in page.text("#frame-summary")


def test_charts_are_linked_and_keep_every_spike(report):
    page = report(write_spiky(5000))
    assert page.evaluate("charts.map((chart) => chart.graph.yAxisRange()[1] > 80)") == [True] * 2
    page.choose("#add-chart", "stutters")
    page.drag(".chart:nth-child(2) canvas", 0.4, 0.6)
    ranges = chart_ranges(page)
    assert ranges == [ranges[0]] * 3 and 1500 < ranges[0][0] < ranges[0][1] < 3100
    page.click(".chart canvas")
    assert ranges[0][0] < int(page.each("#frame-number", "it.value")[0]) < ranges[0][1]
    page.click("#show-all")
    assert chart_ranges(page) == [[1, 5000]] * 3
    page.click(".chart button")
    assert page.each(".chart-head > :first-child") == ["draws", "stutters"]


def test_a_query_finds_frames_and_names_its_faults(report):
    page = report(write_spiky(200))
    page.type("#query-text", "frame_ms > 12.5 AND frame<9 or Draws>500 or points != 1")
    assert [row[0] for row in page.rows("#query")] == ["4", "8", "199"]
    page.click("#query tbody button")
    assert ["frame_ms", "13.00 ms", "12.00 ms"] in page.rows("#frame-counters")
    page.type("#query-text", "drawz > 1")
    assert page.text("#query-result") == 'There is no counter "drawz". Try: draws'
    page.type("#query-text", "draws > many")
    assert "is not a counter, one of" in page.text("#query-result")


def test_totals_between_marks(report):
    marks = [entry("mark", frame, 0, text) for frame, text in ((11, "a"), (21, "b"), (51, "c"))]
    page = report(write_spiky(200, *marks))
    assert ["draws", "1,000", "100", "100", "10"] in page.rows("#marks")
    page.choose("#to-mark", "c")
    assert ["frame_ms", "460.00 ms", "11.50 ms", "13.00 ms", "40"] in page.rows("#marks")


def test_a_real_recording_shows_a_frames_insides(report):
    page = report(KEPT)
    assert page.each("#frame-number", "it.value") == ["20"]
    assert 'scope "wait for the loader" 30' in page.rows("#slowest")[0][4]
    timeline = page.text("#timeline")
    for text in ("wait for the loader", "loader (thread", "decode", "42 draws", "GPU (estimated)"):
        assert text in timeline
    assert ["glDrawArrays", "42"] in [row[:2] for row in page.rows("#frame-calls")]
    assert ["app.enemies", "10"] in [row[:2] for row in page.rows("#frame-counters")]
    assert "alter their times: exact, calls" in page.text("#notices")
    assert page.rows("#programs")[0][0].startswith("program ")
    assert "shader compiled" in page.text("#console")
    page.click("#profiles summary")
    page.wait_for_text("#profiles details", "glDrawArrays")


def test_a_long_recording_keeps_the_insides_of_its_slowest_frames(report):
    table = pack(1, 1, 1) * 3000
    calls = [pack(KINDS.index("calls") + 1, pack(frame) + table) for frame in range(1, 1001)]
    page = report(write_spiky(1000, entry("name", 1, "glFlush"), *calls))
    assert "only for one frame in 3" in page.text("#notices")
    assert page.rows("#frame-calls")[0][:2] == ["glFlush", "1"]
    page.type("#frame-number", "2")
    assert "does not hold this frame's" in page.text("#timeline")


def test_the_apps_labels_stay_text(report):
    label = "</script><img src=x onerror=alert(1)><!--&lt;"
    options = ["--record", "a.vhud", "--frames", 12, "--set", "record_exact=on"]
    vhud(*options, program("uses_the_header"), env=FLAT_OUT | {"TEST_LABEL": label})
    page = report("a.vhud")
    page.choose("#add-chart", f"app.{label}")
    for part in ("#charts", "#timeline", "#counters", "#marks", "#console"):
        assert label in page.text(part)
    assert not page.each("img")
    assert f"app.{label}" in exported("a.vhud")[0]


def test_advice_and_a_profiles_labels_stay_text(report):
    options = ["--record", "a.vhud", "--at", "3:profile"]
    vhud(*options, program("hostile_labels"))
    advice = entry("message", 7, 999, 2, 3, "advice", "<i>Merge</i> them")
    Path("a.vhud").write_bytes(Path("a.vhud").read_bytes() + block(advice))
    page = report("a.vhud")
    assert ["advice", "<i>Merge</i> them", "2", "3", "7"] in page.rows("#advice")
    assert '%s%n "quoted" \\' in page.text("#programs")
    page.click("#profiles summary")
    page.wait_for_text("#profiles details", "\ufffd</b>")


def test_damage_is_told_and_a_bad_profile_spoils_nothing_else(report):
    path = Path(write_recording("a.vhud", {"frame_ms": [None]}, entry("profile", 1, "{]")))
    path.write_bytes(path.read_bytes() + b"rubbish")
    page = report(path)
    assert "This recording is cut short" in page.text("#notices")
    assert "A profile is unreadable" in page.text("#profiles")
    assert "n/a\nmedian frame" in page.each(".tile")
