"""A report's timeline, queries and comparisons, by mouse and by keyboard."""

from pathlib import Path

import pytest
from rig import reports
from rig.paths import ROOT
from rig.recordings import write_hitches, write_recording
from rig.reports import (
    focused,
    go_to,
    selected_frame,
    shown_range,
    tiles,
    write_experiment,
    write_spiky,
)
from rig.waiting import wait_for

browser, report = reports.browser, reports.report

GRAPHS = "[...document.querySelectorAll('.chart')].map((box) => counterCharts.get(box).graph)"


def charts(page):
    return page.each(".chart", "[...it.querySelectorAll('span[title]')].map((s) => s.innerText)")


def of_graphs(page, script):
    return page.evaluate(f"{GRAPHS}.map((graph) => {script})")


def test_charts_are_linked_and_keep_every_spike(report):
    page = report(write_spiky(5000), view="charts=frame_ms;draws")
    highest = "Math.max(...graph.rawData_.map((row) => row[1]))"
    assert of_graphs(page, highest) == [80, 900]
    page.type("#add-chart", "stutters")
    page.drag(".chart:nth-child(2) .plot", 0.4, 0.6)
    start, end = shown_range(page)
    assert 1500 < start < end < 3100
    assert of_graphs(page, "graph.xAxisRange()") == [[start - 0.5, end + 0.5]] * 3
    page.click(".chart .plot")
    assert selected_frame(page) == pytest.approx((start + end) / 2, abs=4)
    page.click("#show-all")
    assert of_graphs(page, "graph.xAxisRange()") == [[0.5, 5000.5]] * 3
    page.click(".chart button")
    assert charts(page) == [["draws"], ["stutters"]]
    page.click("#strip", 1 - 59 / page.each("#strip", "it.clientWidth")[0])
    assert selected_frame(page) == 4999


def test_the_wheel_zooms_about_the_pointer_and_scrolls(report):
    def pointed():
        start, end = shown_range(page)
        return start + int(share * (end - start + 1))

    page = report(write_spiky(200))
    [width] = page.each("#strip", "it.clientWidth")
    share = 55.5 / 200
    across = (56 + share * (width - 112)) / width
    page.turn_wheel("#strip", across, -500, "Control")
    assert shown_range(page) == [43, 92]
    # A pinch on a touchpad comes in steps that each take off a single frame.
    for _ in range(10):
        page.turn_wheel(".chart .plot", across, -2, "Control")
    assert (pointed(), shown_range(page)) == (56, [45, 84])
    page.turn_wheel("#strip", across, 250, "Shift")
    assert shown_range(page) == [55, 94]
    page.turn_wheel("#strip", across, -1000, "Control")
    assert (pointed(), shown_range(page)) == (66, [64, 71])
    page.type("#range-to", "66")
    page.turn_wheel("#strip", across, -100, "Control")
    page.turn_wheel("#strip", across, 100)
    assert shown_range(page) == [64, 66]
    page.turn_wheel("#strip", across, 2000, "Control")
    assert shown_range(page) == [1, 200] and page.evaluate("visualViewport.scale") == 1


def test_counters_share_a_chart_with_an_axis_for_each_unit(report):
    page = report(write_spiky(200), view="charts=frame_ms")
    page.type(".chart input", "Draws")
    page.type(".chart input", "fps")
    assert charts(page) == [["frame_ms", "draws", "fps"]]
    assert of_graphs(page, "graph.yAxisRanges()") == [[[0, 100], [0, 1000]]]
    assert page.each(".chart .dygraph-axis-label") == ["0 ms", "100 ms", "0", "1K"]
    assert page.each(".chart b") == ["80.00 ms", "900", "12.5"]
    strip = page.each("#strip", "it.clientWidth")[0]
    assert of_graphs(page, "[graph.getArea().x, graph.getArea().w]") == [[56, strip - 112]]
    page.type("#add-chart", "points")
    assert "points no values" in page.text(".chart:nth-child(2)")
    page.type("#add-chart", "drawz")
    assert page.text("#chart-error") == 'There is no counter "drawz". Try: draws'


def test_an_experiment_is_a_band_and_can_be_queried(report):
    page = report(write_experiment())
    # In the row of the bands' labels.
    painted = page.each("#strip", "[...it.getContext('2d').getImageData(0, 1, it.width, 1).data]")
    alphas = painted[0][3::4][56:-56]
    band = [1 + 300 * x / len(alphas) for x, alpha in enumerate(alphas) if alpha]
    assert [band[0], band[-1]] == pytest.approx([101, 201], abs=0.5)
    counts = {"== 2x2": 100, "!= 2X2": 200, "== any": 100, "= none and frame < 5": 4}
    for query, count in counts.items():
        page.type("#query-text", f"experiment {query}")
        assert page.text("#hit-list p") == f"{count} of 300 frames match."
    effect = page.evaluate("['2x2', 'wireframe'].map((n) => experimentEffect(shown.recording, n))")
    assert effect == [{"beforeMs": 10, "afterMs": 6, "isOn": False}, None]


def test_a_query_finds_frames_that_can_be_stepped_through(report):
    page = report(write_spiky(200))
    page.type("#query-text", "frame_ms > 12.5 AND frame<9 or Draws>500")
    assert [row[0] for row in page.rows("#hits")] == ["4", "8", "199"]
    page.click("#hits tbody button")
    assert ["frame_ms", "13.00 ms", "12.00 ms"] in page.rows("#frame-counters")
    page.click("#next-hit")
    assert (selected_frame(page), page.text("#query-count")) == (8, "2 of 3")
    page.press("n", "n")
    assert selected_frame(page) == 4
    page.press("p", "/", "Shift+Enter")
    assert selected_frame(page) == 8 and page.text("#hits [aria-current=true]") == "8"
    page.type("#query-text", "fps < 50")
    assert page.rows("#hits") == [["199", "80.00 ms", "12.5"]]
    page = report(write_hitches("a.vhud"), view="query=cause==blocked")
    assert [row[0] for row in page.rows("#hits")] == ["40"]


def test_a_querys_error_points_at_the_mistake(report):
    page = report(write_spiky(200))
    mistakes = {
        "draws > 1 or [drawz] > 1": 'There is no counter "drawz". Try: draws',
        "draws > [many] and fps > 1": '"many" is not a number.',
        "frame_ms > [16ms]": '"16ms" is not a number. Leave out the unit: times are in ms.',
        "draws [=>] 1": "One of < <= > >= == != belongs here.",
        "draws [5]": "One of < <= > >= == != belongs here.",
        "draws > 1 [fps] > 1": '"and" or "or" belongs here.',
        "draws > 1 and[ ]": "A counter's name belongs here.",
        "draws >[ ]": 'A value belongs after ">".',
        "[points] != 1": "No frame has a value for points.",
        "experiment == [2x2]": 'No frame ran under "2x2". Try: any, none',
        "cause [>] cpu": "Compare cause with == or !=.",
    }
    for marked, message in mistakes.items():
        page.type("#query-text", marked.replace("[ ]", "").replace("[", "").replace("]", ""))
        pieces = page.each("#query-error code", "[...it.childNodes].map((n) => n.textContent)")[0]
        assert ("{}[{}]{}".format(*pieces), page.text("#query-error .error")) == (marked, message)
        assert page.each("#hits", "it.hidden") == [True]


def test_reload_and_back_restore_the_view(report):
    def view():
        fields = page.each("#recording-tools input", "it.value")
        tables = page.text("#frame-summary, #query-count"), page.rows("#frame-counters")
        return fields, tables, charts(page), tiles(page)

    page = report(write_spiky(200))
    views = []
    for act in (
        lambda: page.type("#frame-number", "7"),
        lambda: page.drag("#strip", 0.3, 0.6),
        lambda: page.type("#query-text", "draws > 500"),
        lambda: page.type("#add-chart", "fps"),
        lambda: page.type("#frame-number", "150"),
    ):
        views.append(view())
        act()
        assert view() != views[-1]
    last = view()
    page.reload()
    assert view() == last and page.text("#frame-summary").startswith("Frame 150 ")
    page.each("#frame-number", "it.focus()")
    for earlier in reversed(views):
        page.back()
        assert view() == earlier


def test_a_held_key_is_one_step_back_and_ends_in_the_address(report):
    page = report(write_spiky(400), view="frame=1")
    # The clock stands still, so that a busy machine makes no gap in the run.
    page.evaluate("""performance.now = () => 1;
        for (let i = 0; i < 250; i++) { address.nudge({ highlight: i }); }""")
    wait_for(lambda: page.url.endswith("highlight=249"), "the last step")
    page.back()
    assert page.url.endswith("#frame=1")


def test_the_timeline_works_by_keyboard_alone(report):
    page = report(write_hitches("a.vhud"))
    passed = []
    while focused(page) != "strip":
        page.press("Tab")
        passed.append(focused(page))
        assert len(passed) < 30
    assert {"system-link", "range-from", "frame-number", "query-text"} < set(passed)
    page.press("]", "ArrowRight")
    assert page.each("#strip", "it.ariaValueText") == ["frame 41, 10.00 ms"]
    page.press("w", "w")
    start, end = shown_range(page)
    assert end - start + 1 == 17 and start < 41 < end
    page.press("a")
    assert shown_range(page) == [start - 4, end - 4]
    page.press("Home")
    assert (selected_frame(page), shown_range(page)) == (1, [1, 17])
    page.press("0", "/", *"fps<20", "Enter", "Escape", "n")
    assert (selected_frame(page), shown_range(page)) == (20, [1, 70])
    page.press("Tab", *"fps", "Enter", "Shift+Tab")
    assert charts(page) == [["fps"]]
    page.press("Shift+Tab", "Enter")
    assert charts(page) == [] and focused(page) == "add-chart"
    page.press("Tab", "?")
    assert "Zoom in or out" in page.text("#key-help[open]")
    page.press("Escape", "2")
    assert page.each("#compare-tab", "it.hidden") == [False]


def test_each_tab_fits_a_narrow_screen_and_the_timeline_a_wide_one(report):
    page = report(ROOT / "tests" / "recordings" / "version-1.vhud", view="query=gl_calls>1")
    bottoms = page.each("#tracks, #hitches, #gantt .ruler", "it.getBoundingClientRect().bottom")
    assert len(bottoms) == 3 and max(bottoms) < 800
    page.resize(420, 800)
    scrolls = "it.scrollWidth > it.clientWidth && getComputedStyle(it).overflowX === 'auto'"
    for tab in ("stutters", "flame", "statistics", "compare", "console", "system", "timeline"):
        go_to(page, tab)
        page.each("details", "it.open = true")
        assert page.each("html", "it.scrollWidth - it.clientWidth")[0] <= 0, tab
        assert not any(page.each("main *", scrolls)), tab


def compared(page, name):
    return next(row[1:] for row in page.rows("#compare-tab") if row[0] == name)


def test_two_stretches_are_compared(report):
    page = report(write_experiment(), view="tab=compare")
    page.click("#compare-choices button")
    assert page.each("#compare-sides [type=number]", "it.value") == ["2", "100", "102", "200"]
    assert compared(page, "median") == ["10.00 ms", "6.00 ms", "−40.0%"]
    assert compared(page, "uploaded_bytes") == ["4.0 KiB", "1.0 KiB", "−75.0%"]
    assert compared(page, "draws") == ["50", "50", "same"]
    assert page.text("#compare-notices") == "B has frames that ran under 2x2."
    page.click("#compare-statistics button:last-child")
    page.type("#b-to", "111")
    page.reload()
    assert compared(page, "draws") == ["4,950", "500", "−89.9%"]
    go_to(page, "timeline")
    page.type("#range-from", "201")
    page.click("#compare-as-b")
    assert compared(page, "draws") == ["4,950", "5,000", "+1.0%"]


def pick(page, path):
    field = page.call("Runtime.evaluate", expression="byId('b-file')")["result"]["objectId"]
    page.call("DOM.setFileInputFiles", files=[str(Path(path).resolve())], objectId=field)


def test_two_recordings_are_compared(report):
    first = write_recording("a.vhud", {"frame_ms": [10] * 50})
    second = write_recording("b.vhud", {"frame_ms": [12] * 60, "draws": [7] * 60})
    page = report(first, second, view="tab=compare")
    assert compared(page, "frame_ms") == ["10.00 ms", "12.00 ms", "+20.0%"]
    assert compared(page, "draws") == ["n/a", "7", "n/a"]

    whole = Path(write_recording("c.vhud", {"frame_ms": [15] * 40})).read_bytes()
    refused = {b"": "is empty", b"text, and no frames": "is not a vhud recording",
               whole[:8] + b"\2" + whole[9:]: "has format version 2"}
    for data, problem in refused.items():
        Path("c.vhud").write_bytes(data)
        pick(page, "c.vhud")
        page.wait_for_text("#b-problem", f"c.vhud {problem}")
    for data, problem in {whole[:-1]: "is cut short", whole[:-1] + b"x": "is damaged",
                          whole[:-10]: "is unfinished"}.items():
        Path("c.vhud").write_bytes(data)
        pick(page, "c.vhud")
        page.wait_for_text("#compare-notices", f"B {problem}")
        assert compared(page, "frame_ms") == ["10.00 ms", "15.00 ms", "+50.0%"]
    page.reload()
    assert "Open c.vhud again." in page.text("#compare-notices") and not page.rows("#compare-tab")
