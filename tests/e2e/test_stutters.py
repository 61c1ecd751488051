"""`vhud stutters`, and the stacks in Perfetto's export."""

import json
import re
import shutil
from pathlib import Path

import pytest
from rig.paths import ROOT, program
from rig.processes import run, vhud
from rig.recordings import (
    Sample, entry, hitch_entry, samples_entry, write_hitches, write_recording, write_taps,
)

KEPT = ROOT / "tests" / "recordings" / "version-1.vhud"
GAME = entry("module", 1, "/nowhere/game", "0123456789abcdef")


def stutters(*arguments):
    document = json.loads(vhud("stutters", "--json", *arguments).out)
    assert document["version"] == 1
    return document["stutters"]


def write_spikes(frames, *more):
    times = [90 if frame in frames else 10 for frame in range(1, 71)]
    return write_recording("a.vhud", {"frame_ms": times}, *more)


def exported_events(path, *options):
    return json.loads(vhud("export", path, "--format", "perfetto", *options).out)["traceEvents"]


def spans_of(events, track):
    [tid] = [e["tid"] for e in events if e["ph"] == "M" and e["args"]["name"] == track]
    return [event for event in events if (event["ph"], event["tid"]) == ("X", tid)]


def test_each_stutter_has_its_cause_and_stack():
    listed = stutters(write_hitches("a.vhud"))
    assert [(each["frame"], each["ms"], each["cause"], each["text"]) for each in listed] == [
        (20, 94, "shader", "94 ms: 81 ms compiling 3 shaders, in game+0x1200"),
        (40, 60, "blocked", "60 ms: about 50 ms sleeping, in game+0x1300"),
        (50, 30, "unknown", "30 ms: no cause was recorded"),
    ]
    site = {"function": None, "file": None, "line": None, "module": "game", "offset": 0x1200}
    assert listed[0]["stack"][0].items() >= site.items() and listed[2]["stack"] == []
    assert vhud("stutters", "a.vhud").out.splitlines() == [
        "Frame 20, at 0.3 s: 94 ms: 81 ms compiling 3 shaders, in game+0x1200",
        "    game+0x1200",
        "    game+0x1100",
        "",
        "Frame 40, at 0.5 s: 60 ms: about 50 ms sleeping, in game+0x1300",
        "    game+0x1300",
        "    game+0x1100",
        "",
        "Frame 50, at 0.7 s: 30 ms: no cause was recorded",
        "",
        "3 stutters in 70 frames: 1 shader, 1 blocked, 1 unknown.",
    ]


@pytest.mark.parametrize("write", [write_hitches, write_taps, lambda _: KEPT])
def test_the_list_has_the_frames_that_the_counter_marks(write):
    path = write("a.vhud")
    vhud("check", path, f"stutters.sum == {len(stutters(path))}")


def test_frames_are_selected():
    write_hitches("a.vhud")
    assert [each["frame"] for each in stutters("a.vhud", "--from", 21, "--to", 49)] == [40]
    assert stutters("a.vhud", "--to", 19) == []
    assert vhud("stutters", "a.vhud", "--to", 19).out == "No stutters in 19 frames.\n"
    vhud("stutters", "a.vhud", "--surface", 2, status=2)


def test_a_stack_is_printed_once():
    entries = [GAME]
    for frame in 20, 40:
        entries += [samples_entry(frame, Sample("code", 80, [(1, 0x1200)]))]
        entries += [hitch_entry(frame, "cpu", "code", 80, "running code")]
    lines = vhud("stutters", write_spikes([20, 40], *entries)).out.splitlines()
    assert (lines[1], lines[4]) == ("    game+0x1200", "    the same stack as in frame 20")
    assert [len(each["stack"]) for each in stutters("a.vhud")] == [1, 1]


def test_the_files_text_stays_text():
    text = '"\033[2J\\'
    write_spikes(
        [20],
        entry("module", 1, f"/nowhere/{text}", "0123"),
        samples_entry(20, Sample("code", 80, [(1, 0x1200)])),
        hitch_entry(20, "cpu", "code", 80, text.encode() + b"\xff"),
    )
    result = vhud("stutters", "a.vhud")
    assert "?[2J" in result.out and "\033" not in result.out + result.err
    [stutter] = stutters("a.vhud")
    assert text in stutter["text"] and stutter["stack"][0]["module"] == text
    [span] = spans_of(exported_events("a.vhud"), "hitches of surface 1")
    assert span["name"] == stutter["text"]


@pytest.mark.parametrize("tool", ["stutters", "stutters --json", "export --format perfetto"])
def test_a_missing_module_is_named_once_and_found_in_a_sysroot(tool):
    app = program("hitches/has_hitches")
    [build_id] = re.findall(r"Build ID: (\w+)", run("readelf", "--notes", app).out)
    [address] = re.findall(r"(\w+) t take_a_nap$", run("nm", app).out, re.M)
    entries = [entry("module", 1, "/nowhere/game", build_id)]
    for frame in 20, 40:
        entries += [samples_entry(frame, Sample("sleep", 80, [(1, int(address, 16))]))]
        entries += [hitch_entry(frame, "blocked", "sleep", 80, "sleeping")]
    write_spikes([20, 40], *entries)
    [complaint] = vhud(*tool.split(), "a.vhud").err.splitlines()
    assert "'/nowhere/game' is missing" in complaint and "--sysroot" in complaint
    Path("board/nowhere").mkdir(parents=True)
    shutil.copy(app, "board/nowhere/game")
    result = vhud(*tool.split(), "a.vhud", "--sysroot", "board")
    assert "80 ms sleeping, in take_a_nap (has_hitches.c:" in result.out and not result.err
    assert "void take_a_nap(void) {" in result.out


@pytest.mark.parametrize("tool", ["stutters", "report", "export --format perfetto"])
@pytest.mark.parametrize("folder, cause", [("gone", "No such file"), ("a.vhud", "Not a directory")])
def test_a_sysroot_must_be_a_folder(tool, folder, cause):
    refusal = vhud(*tool.split(), write_hitches("a.vhud"), "--sysroot", folder, status=2)
    assert f"'{folder}' as the sysroot: {cause}" in refusal.err
    assert not refusal.out and not Path("a.html").exists()


def test_perfetto_gets_hitches_and_the_stacks_of_messages():
    events = exported_events(write_hitches("a.vhud"))
    hitches = spans_of(events, "hitches of surface 1")
    assert [span["name"] for span in hitches] == [each["text"] for each in stutters("a.vhud")]
    [frame] = [event for event in events if event["name"] == "frame 20"]
    assert (hitches[0]["ts"], hitches[0]["dur"]) == pytest.approx((frame["ts"], frame["dur"]))
    outer = ["game+0x1100", "libc.so.6+0x2700"]
    assert hitches[0]["args"] == {"frame": 20, "cause": "shader", "stack": ["game+0x1200", *outer]}
    [error] = [event for event in events if event.get("cat") == "error"]
    assert error["args"]["stack"] == ["game+0x1400", *outer]


def test_perfetto_gets_the_samples_as_nested_spans():
    main, load, parse, draw = [(1, offset) for offset in (0x10, 0x20, 0x30, 0x40)]
    samples = [
        Sample("code", 10, [parse, load, main]),
        Sample("code", 10, [parse, load, main]),
        Sample("file", 20, [load, main]),
        Sample("code", 5, [parse, load, main]),
        Sample("compile", 30, [draw, main], call=1),
        Sample("present", 5),
    ]
    write_spikes([20], GAME, entry("name", 1, "glLinkProgram"), samples_entry(20, *samples))
    spans = spans_of(exported_events("a.vhud"), "stacks of surface 1")
    assert [(span["name"], round(span["ts"] / 1000), span["dur"] / 1000) for span in spans] == [
        ("game+0x10", 200, 75),
        ("game+0x20", 200, 45),
        ("game+0x30", 200, 20),
        ("waiting for file I/O", 220, 20),
        ("game+0x30", 240, 5),
        ("game+0x40", 245, 30),
        ("glLinkProgram", 245, 30),
        ("in the present", 275, 5),
    ]
