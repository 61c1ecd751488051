"""A report's stutters, their stacks and the flame graph."""

import pytest
from rig import reports
from rig.paths import program
from rig.processes import vhud
from rig.recordings import (
    KINDS,
    Sample,
    entry,
    hitch_entry,
    pack,
    samples_entry,
    stack_fields,
    write_hitches,
    write_recording,
)
from rig.reports import (
    HOSTILE_SOURCE,
    box,
    expand,
    go_to,
    groups,
    selected_frame,
    shown_range,
    write_spiky,
)
from rig.scenes import FLAT_OUT

browser, report, game = reports.browser, reports.report, reports.game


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
    assert selected_frame(page) == 60
    assert page.each("#frame-cause .site > span") == ["update game.cpp:11", "main game.cpp:14"]
    assert page.each("#hitch-list .cause") == ["shader", "cpu", "cpu"]
    page.type("#range-from", "80")
    page.click("#hitch-list button")
    assert selected_frame(page) == 40 and shown_range(page) == [30, 50]
    go_to(page, "stutters")
    assert groups(page) == [
        ["shader", "90 ms: 80 ms at work, in mix (game.cpp:6)", "slowest of 2 · 140 ms in all"],
        ["cpu", "100 ms: 90 ms at work, in update (game.cpp:11)", "frame 60"],
        ["cpu", "40 ms: 30 ms at work, in render (game.cpp:12)", "frame 80"],
    ]
    expand(page, ".group")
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
    assert "No frame stuttered." in page.text("#hitches")
    go_to(page, "stutters")
    assert "No frame stuttered." in page.text("#stutters") and not groups(page)
    assert page.rows("#slowest")[0][4].startswith("19 ms: 9.0 ms at work, in update")


def test_a_missing_program_is_named_and_its_frames_have_offsets(report):
    page = report(write_hitches("a.vhud"), view="tab=stutters")
    assert groups(page)[0][1] == "94 ms: 81 ms compiling 3 shaders, in game+0x1200"
    (notice,) = page.each("#stutters .notice")
    assert notice.startswith("'/nowhere/game' is missing") and "--sysroot" in notice
    go_to(page, "console")
    expand(page, "#messages details")
    assert page.each("#messages .site", "it.innerText.trim()") == [
        "game+0x1400", "game+0x1100", "libc.so.6+0x2700"
    ]
    assert notice in page.text("#messages")


def flame(page):
    """The label of each box, indented by its depth."""
    return page.each("#flame-boxes button", "' '.repeat(it.offsetTop / 21) + it.ariaLabel")


def write_flame(game):
    samples = samples_entry(
        50,
        Sample("compile", 30, game.stack("main load"), call=1),
        Sample("code", 20, game.stack("main mix")),
        Sample("sleep", 25, game.stack("main update less")),
        Sample("preempted", 15),
    )
    return game.record({50: 100}, samples)


def test_a_frames_flame_graph_adds_up_to_its_time(report, game):
    page = report(write_flame(game), view="tab=flame")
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
    page = report(write_flame(game), view="tab=flame")
    page.click(box("load"))
    assert page.each("#flame-boxes button", "it.style.width")[2:4] == ["100%", "60%"]
    page.press("Escape", "ArrowDown", "ArrowDown", "ArrowRight")
    assert page.text("#flame-tip b").startswith("update")
    page.press("ArrowDown", "Enter")
    page.reload()
    assert page.each("#flame-boxes button") == "frame 50,main,update,operator<,sleeping".split(",")


def test_the_hud_is_no_part_of_the_apps_present(report, game):
    samples = samples_entry(50, Sample("present", 100, game.stack("main")))
    page = report(game.record({50: 100}, samples, hud_ms=[30] * 100), view="tab=flame")
    assert flame(page)[1:] == [
        " main, 70 ms, 70.0%",
        "  in the present, 70 ms, 70.0%",
        " vhud's HUD, 30 ms, 30.0%",
    ]


def test_names_and_source_lines_stay_text(report, game):
    stack = entry("message_stack", 1, *stack_fields(game.stack("main less")))
    advice = entry("message", 7, 1, 2, 3, "advice", "Sort less")
    page = report(game.record({50: 90}, game.hitch(50, "cpu", "code", 80, "less"), advice, stack))
    go_to(page, "stutters")
    assert "in operator< (game.cpp:4)" in groups(page)[0][1]
    expand(page, ".group")
    go_to(page, "console")
    expand(page, "#advice details")
    go_to(page, "flame")
    page.hover(box("operator<"))
    for part in ("#frame-cause", "#stutters", "#advice", "#flame-tip"):
        assert HOSTILE_SOURCE in page.text(part).replace("?", "\ufffd")
    assert not page.each("img")


def test_a_stack_without_its_outer_frames_joins_the_callers_that_are_certain(report, game):
    paths = ["main update parse", "main render parse", "main render load", "parse less", "load"]
    samples = [Sample("code", 32 >> i, game.stack(path)) for i, path in enumerate(paths)]
    page = report(game.record({50: 62}, samples_entry(50, *samples)), view="tab=flame")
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
    go_to(page, "flame")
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
    page.type("#range-from", "55")
    assert "covers only the 1 slow frame," in page.text("#flame-note")
    assert "  load, 100 ms, 100.0%" in flame(page)
    page.click("#flame-of-frame")
    page.type("#frame-number", "29")
    assert page.text("#flame-note").startswith("There are no samples of frame 29.")
    assert not flame(page)
    page.click("#flame-note button")
    assert selected_frame(page) == 19 and flame(page)[0] == "frame 19, 10 ms, 100.0%"


def test_a_scene_that_is_sampled_more_often_weighs_no_more(report, game):
    heavy = [samples_entry(n, Sample("code", 30, game.stack("render"))) for n in range(51, 99, 4)]
    light = [samples_entry(n, Sample("code", 10, game.stack("update"))) for n in (20, 50)]
    page = report(game.record(dict.fromkeys(range(51, 101), 30), *light, *heavy))
    go_to(page, "flame")
    page.click("#flame-of-range")
    assert [line for line in flame(page) if "running" not in line] == [
        "frames 1 to 100, about 1.99 s, 100.0%",
        " render, about 1.5 s, 75.4%",
        " update, about 490 ms, 24.6%",
    ]


def test_code_in_no_file_is_one_box(report):
    samples = [Sample("code", 40, [(0, address)]) for address in (0x7000, 0x7010)]
    page = report(write_spiky(50, samples_entry(49, *samples)), view="tab=flame")
    assert flame(page)[1] == " (code in no file), 80 ms, 100.0%"


def test_a_long_recording_lists_its_stutters_and_keeps_some_samples(report):
    frames = 18000
    slow = {frame: 40 + frame / 1000 for frame in range(3, frames + 1, 3)}
    # 401 bytes a frame, so 5,229 slow frames fit into 2 MiB, and every second ordinary one.
    samples = pack(6, 0, 10_000, 10_000, 0, 0) * 50
    entries = [hitch_entry(frame, "cpu", "code", 30, "at work") for frame in slow]
    for frame in (*slow, *range(2, frames, 3)):
        entries.append(pack(KINDS.index("samples") + 1, pack(frame) + samples))
    times = [slow.get(frame, 10) for frame in range(1, frames + 1)]
    page = report(write_recording("a.vhud", {"frame_ms": times}, *entries), view="tab=stutters")
    assert "6,000 of 17,999 frames stuttered" in page.text("#stutters")
    assert groups(page)[0][1:] == ["58 ms: 30 ms at work", "slowest of 6,000 · 294 s in all"]
    go_to(page, "flame")
    page.click("#flame-of-range")
    assert "samples of 771 slow frames and 3,000 ordinary frames" in page.text("#flame-note")
    page.click("#flame-of-frame")
    page.type("#frame-number", "3")
    assert "this page leaves out the samples of frame 3." in page.text("#flame-note")


def test_a_real_hitch_has_its_function_in_the_flame_graph(report):
    env = FLAT_OUT | {"TEST_WAYS": "sleep", "TEST_EVERY": 20, "TEST_MS": 300}
    options = ["--mode", "hidden", "--record", "a.vhud", "--frames", 39]
    vhud(*options, program("hitches/has_hitches"), env=env)
    page = report("a.vhud")
    page.type("#frame-number", "20")
    assert page.text("#frame-cause .cause") == "blocked"
    assert "in take_a_nap (has_hitches.c:" in page.text("#frame-cause")
    page.click("#frame-cause h2 button")
    page.hover(box("take_a_nap"))
    assert "usleep(" in page.text("#flame-tip")
