"""The report, used in a browser."""

import json
from pathlib import Path

import pytest
from rig.browser import Browser
from rig.paths import ROOT, program
from rig.processes import run, vhud
from rig.recordings import (
    KINDS,
    Sample,
    block,
    entry,
    exported,
    hitch_entry,
    pack,
    samples_entry,
    stack_fields,
    write_hitches,
    write_recording,
    write_taps,
)
from rig.scenes import FLAT_OUT
from rig.waiting import wait_for

KEPT = ROOT / "tests" / "recordings" / "version-1.vhud"
BUILD_ID = "0123456789abcdef"
HOSTILE_SOURCE = 'AT(less); /* </script><img src=x onerror=alert(1)> \ufffd */'
GAME = b"""#define AT(place) asm volatile(".globl at_" #place "; at_" #place ": nop")
struct Key {};
void operator<(Key, Key) {
    AT(less); /* </script><img src=x onerror=alert(1)> \xff */
}
static inline __attribute__((always_inline)) void mix() { AT(mix); }
void load() {
    AT(load);
    mix();
}
void update() { AT(update); }
void render() { AT(render); }
void parse() { AT(parse); }
int main() { AT(main); }
"""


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


class Game:
    """A program that has debug information, and a label in each function."""

    def __init__(self, folder):
        (folder / "game.cpp").write_bytes(GAME)
        run("g++", "-g", f"-Wl,--build-id=0x{BUILD_ID}", folder / "game.cpp", "-o", folder / "game")
        rows = [line.split() for line in run("nm", folder / "game").out.splitlines()]
        self._places = {row[2][3:]: int(row[0], 16) for row in rows if row[-1].startswith("at_")}
        self._module = entry("module", 1, str(folder / "game"), BUILD_ID)

    def stack(self, path):
        """From labels, outermost first."""
        return [(1, self._places[label]) for label in reversed(path.split())]

    def hitch(self, frame, cause, activity, ms, path, call=0):
        sample = Sample(activity, ms, self.stack(path), call)
        return samples_entry(frame, sample) + hitch_entry(frame, cause, activity, ms, "at work")

    def record(self, slow, *more, frames=100, **counters):
        """`slow` has the times of the frames that do not take 10 ms."""
        times = [slow.get(frame, 10) for frame in range(1, frames + 1)]
        name = entry("name", 1, "glLinkProgram")
        return write_recording("a.vhud", {"frame_ms": times, **counters}, self._module, name, *more)


@pytest.fixture(scope="module")
def game(tmp_path_factory):
    return Game(tmp_path_factory.mktemp("game"))


def write_spiky(frames, *more):
    """The last frame but one is slow, and has more draws."""
    times = [10 + frame % 4 for frame in range(frames)]
    draws = [100] * frames
    times[-2], draws[-2] = 80, 900
    counters = {"frame_ms": times, "draws": draws, "points": [None] * frames}
    return write_recording("a.vhud", counters, *more)


def chart_ranges(page):
    return page.evaluate("charts.map((chart) => chart.graph.xAxisRange())")


def groups(page):
    return page.each(".group > summary", "[...it.children].slice(0, 3).map((c) => c.innerText)")


def expand(page, details):
    page.click(f"{details} > summary", 0.3)
    wait_for(lambda: page.each(f"{details} > div"), f"{details} to open")


def test_the_summary_and_the_slowest_frames(report):
    page = report(write_spiky(200))
    tiles = dict(reversed(text.split("\n")) for text in page.each(".tile"))
    assert (tiles["frames"], tiles["stutters"]) == ("200", "1")
    assert (tiles["median frame"], tiles["slowest"]) == ("12.00 ms", "80.00 ms")
    assert groups(page) == [["unknown", "80 ms: no cause was recorded", "frame 199"]]
    assert page.each("#frame-cause .difference") == ["draws 900 (typically 100)"]
    expand(page, "#slowest")
    assert [row[2] for row in page.rows("#slowest")] == ["13.00 ms"] * 9
    assert "No frame has samples." in page.text("#flame")
    assert ["draws", "104.02", *["100"] * 4, "900", "199"] in page.rows("#counters")
    assert "n/a in every frame: points" in page.text("#counters")


def test_idle_time_is_shown_as_idle_and_the_parts_add_up(report):
    page = report(write_taps("a.vhud"))
    tiles = dict(reversed(text.split("\n")) for text in page.each(".tile"))
    assert (tiles["mean fps"], tiles["1% low, fps"], tiles["stutters"]) == ("48.8", "9.1", "1")
    assert (tiles["median busy time"], tiles["idle"]) == ("2.00 ms", "96%")
    assert page.each(".chart-head > :first-child") == ["busy_ms"]
    assert groups(page) == [["unknown", "110 ms: no cause was recorded", "frame 105"]]
    assert "disturbed" in page.text("#frame-cause")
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
    assert 'scope "wait for the loader" 30' in page.text("#frame-cause")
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


def selected_frame(page):
    return int(page.each("#frame-number", "it.value")[0])


def test_stutters_lead_in_groups_of_one_cause_and_function(report, game):
    page = report(
        game.record(
            {20: 50, 40: 90, 60: 100, 80: 40},
            game.hitch(20, "shader", "compile", 40, "main load mix", call=1),
            game.hitch(40, "shader", "compile", 80, "main load mix", call=1),
            game.hitch(60, "cpu", "code", 90, "main update"),
            game.hitch(80, "cpu", "code", 30, "main render"),
        )
    )
    assert page.each("section", "it.id")[0] == "stutters"
    assert groups(page) == [
        ["shader", "90 ms: 80 ms at work, in mix (game.cpp:6)", "slowest of 2 · 140 ms in all"],
        ["cpu", "100 ms: 90 ms at work, in update (game.cpp:11)", "frame 60"],
        ["cpu", "40 ms: 30 ms at work, in render (game.cpp:12)", "frame 80"],
    ]
    assert selected_frame(page) == 60
    page.evaluate("zoom([70, 90])")
    expand(page, ".group")
    assert selected_frame(page) == 40 and chart_ranges(page) == [[30, 50]]
    sites = ["mix game.cpp:6, inlined", "load game.cpp:9", "load game.cpp:8", "main game.cpp:14"]
    assert page.each(".group .site > span") == sites
    assert page.each(".group .site code")[1] == "mix();"
    assert [row[0] for row in page.rows(".group")] == ["40", "20"]


def test_no_counter_contradicts_a_recorded_cause(report, game):
    def unusual(usual, *values):
        return [dict(zip((20, 60), values)).get(frame, usual) for frame in range(1, 101)]

    hitch = game.hitch(20, "blocked", "sleep", 45, "main update")
    counters = {"present_ms": unusual(1, 35, 14), "draws": unusual(5, 50, 50)}
    page = report(game.record({20: 90, 60: 80}, hitch, **counters))
    for frame in ("20", "60"):
        page.type("#frame-number", frame)
        assert page.each("#frame-cause .difference") == ["draws 50 (typically 5)"]


def test_a_smooth_recording_says_so_and_explains_its_slowest_frames(report, game):
    page = report(game.record({30: 19}, game.hitch(30, "cpu", "code", 9, "main update")))
    assert "No frame stuttered." in page.text("#stutters") and not groups(page)
    expand(page, "#slowest")
    assert page.rows("#slowest")[0][4].startswith("19 ms: 9.0 ms at work, in update")


def test_a_missing_program_is_named_and_its_frames_have_offsets(report):
    page = report(write_hitches("a.vhud"))
    assert groups(page)[0][1] == "94 ms: 81 ms compiling 3 shaders, in game+0x1200"
    (notice,) = page.each("#stutters .notice")
    assert notice.startswith("'/nowhere/game' is missing") and "--sysroot" in notice
    expand(page, "#console details")
    assert page.text("#console .site").split() == ["game+0x1400", "game+0x1100", "libc.so.6+0x2700"]
    assert notice in page.text("#console")


def flame(page):
    """The label of each box, indented by its depth."""
    return page.each("#flame-boxes button", "' '.repeat(it.offsetTop / 21) + it.ariaLabel")


def box(name):
    return f'#flame-boxes [aria-label^="{name},"]'


def write_flame(game):
    samples = samples_entry(
        50,
        Sample("compile", 30, game.stack("main load"), call=1),
        Sample("code", 20, game.stack("main mix")),
        Sample("sleep", 25, game.stack("main update less")),
        Sample("preempted", 15),
    )
    return game.record({50: 100}, samples, hitch_entry(50, "unknown", "unknown", 0, "several"))


def test_a_frames_flame_graph_adds_up_to_its_time(report, game):
    page = report(write_flame(game))
    assert flame(page) == [
        "frame 50, 100 ms, 100.0%",
        " main, 75 ms, 75.0%",
        "  load, 50 ms, 50.0%",
        "   glLinkProgram, 30 ms, 30.0%",
        "   mix, 20 ms, 20.0%",
        "    running code, 20 ms, 20.0%",
        "  update, 25 ms, 25.0%",
        "   operator<, 25 ms, 25.0%",
        "    sleeping, 25 ms, 25.0%",
        " waiting for a free CPU, 15 ms, 15.0%",
        " unexplained, 10 ms, 10.0%",
    ]
    widths = page.each("#flame-boxes button", "parseFloat(it.style.width)")
    assert widths == pytest.approx([100, 75, 50, 30, 20, 20, 25, 25, 25, 15, 10])
    assert page.each("#flame-legend span")[:2] == ["compiling shaders 30.0%", "sleeping 25.0%"]
    page.hover(box("load"))
    tip = " ".join(page.text("#flame-tip").split())
    assert "50 ms · 50.0%" in tip and "game.cpp:8 30 ms AT(load); game.cpp:9 20 ms mix();" in tip
    page.type("#flame-search", "MI")
    assert page.each("#flame-boxes .found") == ["mix"]
    page.type("#flame-search", "game.cpp")
    assert page.text("#flame-found") == "75 ms · 75.0%"


def test_the_flame_graph_zooms_by_mouse_and_by_keyboard(report, game):
    page = report(write_flame(game))
    page.click(box("load"))
    assert page.each("#flame-boxes button", "it.style.width")[2:4] == ["100%", "60%"]
    page.press("Escape", "ArrowDown", "ArrowDown", "ArrowRight")
    assert page.text("#flame-tip b").startswith("update")
    page.press("ArrowDown", "Enter")
    assert page.each("#flame-boxes button") == "frame 50,main,update,operator<,sleeping".split(",")


def test_names_and_source_lines_stay_text(report, game):
    stack = entry("message_stack", 1, *stack_fields(game.stack("main less")))
    advice = entry("message", 7, 1, 2, 3, "advice", "Sort less")
    page = report(game.record({50: 90}, game.hitch(50, "cpu", "code", 80, "less"), advice, stack))
    assert "in operator< (game.cpp:4)" in groups(page)[0][1]
    expand(page, ".group")
    expand(page, "#advice details")
    page.hover(box("operator<"))
    for part in ("#stutters", "#advice", "#flame-tip"):
        assert HOSTILE_SOURCE in page.text(part).replace("?", "\ufffd")
    assert not page.each("img")


def test_a_stack_without_its_outer_frames_joins_the_callers_that_are_certain(report, game):
    paths = ["main update parse", "main render parse", "main render load", "parse less", "load"]
    samples = [Sample("code", 32 >> i, game.stack(path)) for i, path in enumerate(paths)]
    page = report(game.record({50: 62}, samples_entry(50, *samples)))
    assert [line.rsplit(",", 1)[0] for line in flame(page) if "running" not in line][1:] == [
        " main, 62 ms",
        "  update, 32 ms",
        "   parse, 32 ms",
        "  render, 26 ms",
        "   parse, 16 ms",
        "   load, 10 ms",
        "  (callers not recorded), 4 ms",
        "   parse, 4 ms",
        "    operator<, 4 ms",
    ]


def test_a_range_scales_its_ordinary_frames_and_says_what_it_covers(report, game):
    ordinary = [samples_entry(n, Sample("code", 10, game.stack("main update"))) for n in (9, 19)]
    hitch = game.hitch(70, "cpu", "code", 100, "main load")
    page = report(game.record({70: 100}, *ordinary, samples_entry(29), hitch, frames=92))
    page.click("#flame-of-range")
    note = page.text("#flame-note")
    assert "an estimate" in note and "3 of the 90 ordinary frames" in note
    # Frames 2 to 24 are nearest to those that have samples.
    assert [line for line in flame(page) if "running" not in line] == [
        "frames 1 to 92, about 1 s, 100.0%",
        " unexplained, about 670 ms, 67.0%",
        " main, about 330 ms, 33.0%",
        "  update, about 230 ms, 23.0%",
        "  load, about 100 ms, 10.0%",
    ]
    page.drag(".chart canvas", 0.6, 0.9)
    page.wait_for_text("#flame-note", "covers only the 1 slow frame,")
    assert "  load, 100 ms, 100.0%" in flame(page)
    page.type("#frame-number", "29")
    assert page.text("#flame-note").startswith("There are no samples of frame 29.")
    assert not flame(page)
    page.click("#flame-note button")
    assert selected_frame(page) == 19 and flame(page)[0] == "frame 19, 10 ms, 100.0%"


def test_a_scene_that_is_sampled_more_often_weighs_no_more(report, game):
    heavy = [samples_entry(n, Sample("code", 30, game.stack("render"))) for n in range(51, 99, 4)]
    light = [samples_entry(n, Sample("code", 10, game.stack("update"))) for n in (20, 50)]
    page = report(game.record(dict.fromkeys(range(51, 101), 30), *light, *heavy))
    page.click("#flame-of-range")
    assert [line for line in flame(page) if "running" not in line] == [
        "frames 1 to 100, about 1.99 s, 100.0%",
        " render, about 1.5 s, 75.4%",
        " update, about 490 ms, 24.6%",
    ]


def test_code_in_no_file_is_one_box(report):
    samples = [Sample("code", 40, [(0, address)]) for address in (0x7000, 0x7010)]
    page = report(write_spiky(50, samples_entry(49, *samples)))
    assert flame(page)[1] == " (code in no file), 80 ms, 100.0%"


def test_a_long_recording_keeps_its_slowest_stutters_and_some_samples(report):
    frames = 18000
    slow = {frame: 40 + frame / 1000 for frame in range(3, frames + 1, 3)}
    # 401 bytes a frame, so 5,229 slow frames fit into 2 MiB, and every second ordinary one.
    samples = pack(6, 0, 10_000, 10_000, 0, 0) * 50
    entries = [hitch_entry(frame, "cpu", "code", 30, "at work") for frame in slow]
    for frame in (*slow, *range(2, frames, 3)):
        entries.append(pack(KINDS.index("samples") + 1, pack(frame) + samples))
    times = [slow.get(frame, 10) for frame in range(1, frames + 1)]
    page = report(write_recording("a.vhud", {"frame_ms": times}, *entries))
    assert "6,000 of 17,999 frames stuttered" in page.text("#stutters")
    assert groups(page)[0][1:] == ["58 ms: 30 ms at work", "slowest of 5,000 · 253 s in all"]
    page.click("#flame-of-range")
    assert "samples of 771 slow frames and 3,000 ordinary frames" in page.text("#flame-note")
    page.type("#frame-number", "3")
    assert "this page leaves out the samples of frame 3." in page.text("#flame-note")


def test_a_profile_lists_its_functions_and_groups(report):
    units = dict.fromkeys(["vertex", "fragment", "texture", "raster"], 1)
    cost = {"ms": 4, "draws": 1, "units": units}
    draw = {"index": 1, "ms": 4, "triangles": 2, "bound": "raster", "call": "glDrawArrays"}
    profile = {
        **{"frame": 1, "frame_ms": 5, "draws_ms": 4, "timer": "finish"},
        "draws": [draw | {"function": "draw<Fog>"}],
        "buckets": [cost | {"program": "fog", "draws": [1]}],
        "groups": [cost | {"name": "Sky"}, cost | {"name": "", "draws": 0}],
        "functions": [cost | {"name": "draw<Fog>"}],
    }
    page = report(write_spiky(10, entry("profile", 1, json.dumps(profile))))
    totals = [row[:2] for row in page.rows("#profiles")[:3]]
    assert totals == [[name, "4.00 ms"] for name in ("draw<Fog> 1 draw", "Sky 1 draw", "(none)")]
    expand(page, "#profiles details")
    assert page.rows("#profiles details")[0][-1] == "draw<Fog>"


def test_a_real_hitch_has_its_function_in_the_flame_graph(report):
    env = FLAT_OUT | {"TEST_WAYS": "sleep", "TEST_EVERY": 20, "TEST_MS": 300}
    options = ["--mode", "hidden", "--record", "a.vhud", "--frames", 39]
    vhud(*options, program("hitches/has_hitches"), env=env)
    page = report("a.vhud")
    page.type("#frame-number", "20")
    assert page.text("#frame-cause .cause") == "blocked"
    assert "in take_a_nap (has_hitches.c:" in page.text("#frame-cause")
    page.hover(box("take_a_nap"))
    assert "usleep(" in page.text("#flame-tip")
