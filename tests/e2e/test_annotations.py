"""The recording that a report holds, the live annotator, and the reading of annotated files."""

import json
import re
import select
import shutil
import struct
import subprocess
from pathlib import Path

import pytest
from rig.hitches import stutters
from rig.paths import BUILD, ROOT, program
from rig.processes import RUN_TIMEOUT_S, vhud
from rig.recordings import (
    Recording, Sample, block, entry, exported, extract_recordings, hitch_entry, pack,
    samples_entry, stack_fields, write_file, write_hitches, write_recording, write_session,
)
from rig.waiting import TIMEOUT_S

KEPT = ROOT / "tests" / "recordings" / "version-1.vhud"
TIME_COLUMN = entry("column", "frame_ms", "frame", 1, 0)
GAME = entry("module", 1, "/nowhere/game", "0123456789abcdef")


def embedded_path(path, *options):
    vhud("report", path, "-o", "a.html", *options)
    [found] = extract_recordings("a.html")
    return found


def embedded(path, *options):
    return Recording(embedded_path(path, *options))


def frame_entry(number, ms=10, surface=1, conditions=0):
    return entry("frame", number, surface, number * 10**7, conditions, round(ms * 1e6) + 1)


def addresses_of(recording):
    stacks = [stack for _, stack in recording.message_stack]
    stacks += [stack for fields in recording.samples for stack in fields[5::5]]
    return {address for stack in stacks for address in stack}


def listed_stutters(path):
    keys = "function", "file", "line", "source"
    return {
        frame: (each["text"], [{key: call[key] for key in keys} for call in each["stack"]])
        for frame, each in stutters(path).items()
    }


def explained_stutters(recording):
    explanations = recording.explanations().items()
    return {frame: (each.sentence, each.stack) for frame, each in explanations if each.is_stutter}


@pytest.fixture(scope="module")
def real(tmp_path_factory):
    """A recording of planted hitches."""
    folder = tmp_path_factory.mktemp("real")
    app = program("hitches/has_hitches")
    env = {"TEST_WAYS": "sleep,cpu,lock", "TEST_EVERY": 20, "TEST_FRAMES": 0, "TEST_MS": 100,
           "TEST_SIZE": "16x16"}
    vhud("--mode", "hidden", "--record", folder / "real.vhud", "--frames", 79, app, env=env)
    return folder / "real.vhud"


def test_a_report_explains_what_stutters_lists(real):
    page = embedded(real)
    assert explained_stutters(page) == listed_stutters(real)
    assert page.explanations()[20].function == "take_a_nap"
    assert any("usleep(" in (call["source"] or "") for call in page.explanations()[20].stack)
    sites = [tuple(site[:2]) for site in page.site]
    assert sorted(sites) == sorted(addresses_of(page))
    assert page.about.items() >= {"annotated": "yes", "file": "real.vhud"}.items()
    assert not page.about.keys() & {"from", "to", "surface", "damage", "stale", "detail_stride"}


@pytest.mark.parametrize("options", [(), ("--from", 3, "--to", 6)])
def test_the_tools_read_a_reports_recording_as_the_original(options):
    inner = embedded_path(KEPT, *options)
    for name in "csv", "mangohud":
        expected = vhud("export", KEPT, "--format", name, *options).out
        assert vhud("export", inner, "--format", name).out == expected
    traces = [json.loads(vhud("export", path, "--format", "perfetto", *options).out)
              for path in (KEPT, inner)]
    assert traces[0]["traceEvents"] == traces[1]["traceEvents"]
    vhud("check", inner, f"frames == {len(exported(KEPT, *options))}")
    assert json.loads(vhud("diff", KEPT, inner, "--json", *options).out)["changes"] == []


def test_a_report_of_a_reports_recording_adds_nothing(real):
    first = shutil.copy(embedded_path(real, "--from", 10), "real.vhud")
    assert embedded_path(first).read_bytes() == Path(first).read_bytes()


def write_parts(path):
    """Frames 1 to 9, on two surfaces by turns. All that is said of frame N has "@N" in its text."""
    entries = [TIME_COLUMN]
    for n in range(1, 10):
        kinds = "conditions", "thread", "scope", "gpu", "call", "slow call", "counter", "program"
        name = {kind: len(kinds) * (n - 1) + i for i, kind in enumerate(kinds, 1)}
        entries += [entry("name", number, f"{kind} @{n}") for kind, number in name.items()]
        entries += [
            entry("module", n, f"/nowhere/@{n}", "0123"),
            frame_entry(n, surface=1 + n % 2, conditions=name["conditions"]),
            entry("app_values", n, name["counter"], 1.5),
            entry("thread", n, 7, name["thread"], 1, 0, 0, name["scope"], 0, 9, 5),
            entry("gpu", n, 0, 1, 9, 0, name["gpu"], 0, 1, 5),
            entry("calls", n, name["call"], 1, 5),
            samples_entry(n, Sample("upload", 5, [(n, 0x10)], name["slow call"])),
            hitch_entry(n, "upload", "upload", 5, f"hitch @{n}"),
            entry("mark", n, 1, f"mark @{n}"),
            entry("message", n, n, 1, n, "error", f"message @{n}"),
            entry("message_stack", n, *stack_fields([(n, 0x20)])),
            entry("message", n, 99, 2 * n, 1, "advice", f"repeated @{n}"),
            entry("programs", n, 1, name["program"], 1, 2, 4),
            entry("profile", n, f'"profile @{n}"'),
        ]
    return write_file(path, block(*entries, entry("end")))


@pytest.mark.parametrize("cut, frames", [
    ({"from": "4", "to": "6"}, [4, 5, 6]),
    ({"to": "2"}, [1, 2]),
    ({"surface": "1", "from": "3"}, [4, 6, 8]),
])
def test_a_cut_page_holds_only_its_frames(cut, frames):
    path = embedded_path(write_parts("a.vhud"), *(f"--{key}={value}" for key, value in cut.items()))
    page = Recording(path)
    assert sorted({int(n) for n in re.findall(rb"[ /]@(\d)", b"".join(page.blocks))}) == frames
    assert {key: page.about[key] for key in page.about.keys() & {"from", "to", "surface"}} == cut
    for kind in "frame thread gpu calls samples hitch explanation mark profile".split():
        assert [fields[0] for fields in getattr(page, kind)] == frames, kind
    assert {module for module, *_ in page.site + page.module_problem} == set(frames)
    [repeated] = [message for message in page.message if message[4] == "advice"]
    last, _, count, first, _, text = repeated
    assert (first, last, count) == (frames[0], frames[-1], 2 * len(frames))
    assert text == f"repeated @{last}"
    assert [fields[1] for fields in page.programs] == ([] if "surface" in cut else [len(frames)])
    names = [text for text in page.names.values() if text]
    assert len(names) == len(frames) * (7 if "surface" in cut else 8)


def test_a_page_says_that_its_recording_was_unfinished_or_stale():
    stale = block(entry("system", "stale", "yes"))
    write_file("a.vhud", block(TIME_COLUMN, frame_entry(1), frame_entry(2)), stale)
    path = embedded_path("a.vhud")
    about = Recording(path).about
    assert about["stale"] == "yes"
    assert about["damage"].startswith("is unfinished: it stops after frame 2")
    assert "is stale" in vhud("check", path, "frames > 0", status=2).err
    assert "is unfinished" in vhud("check", path, "frames > 0", "--allow-stale", status=2).err


@pytest.mark.heavy
def test_a_long_recording_is_thinned_but_keeps_every_stutter():
    count = 4 * 5200
    times = [30 + n / 1000 if n % 4 == 0 else 10 for n in range(1, count + 1)]
    fill = bytes([1, 0, 1, 1]) * 110
    stack = [(1, 0x1000 + depth) for depth in range(50)]
    # Made once, since only the frame's number differs.
    rest = samples_entry(0, Sample("code", 5, stack))[4:]
    details = [pack(kind, pack(n) + body) for n in range(1, count + 1)
               for kind, body in ((7, bytes([7, 0, 1, 0, 0]) + fill), (16, rest))]
    page = embedded(write_recording("a.vhud", {"frame_ms": times}, GAME, *details))
    explanations = page.explanations()
    assert list(explanations) == list(range(4, count + 1, 4))
    assert [frame for frame, each in explanations.items() if not each.sentence] == list(
        range(4, 801, 4))
    stride = int(page.about["detail_stride"])
    kept = {fields[0] for fields in page.thread}
    assert stride > 1 and {count, *range(1, count, stride)} <= kept and 2 not in kept
    sampled = [fields[0] for fields in page.samples]
    assert sampled == list(range(1, count, 2))
    assert [frame for frame, in page.samples_left_out] == list(range(2, count + 1, 2))


def test_two_recordings_share_a_page():
    write_hitches("old.vhud")
    shutil.copy(KEPT, "new.vhud")
    for words in ["old.vhud", "--vs", "new.vhud"], ["old.vhud", "new.vhud"]:
        assert vhud("report", *words, "--from", 2, "--to", 5).out == "old-vs-new.html\n"
        pages = [Recording(path) for path in extract_recordings("old-vs-new.html")]
        assert [page.about["file"] for page in pages] == ["old.vhud", "new.vhud"]
        assert [page.numbers for page in pages] == [[2, 3, 4, 5]] * 2
    for words, cause in [
        ("old.vhud --vs", "go after --vs"),
        ("old.vhud new.vhud third", "unexpected 'third'"),
        ("old.vhud --vs gone.vhud", "gone.vhud"),
        ("old.vhud --vs new.vhud -o new.vhud", "is not a vhud report"),
        ("old.vhud --vs new.vhud --from 50", "no frame of 'new.vhud'"),
        ("old.vhud new.vhud --fail-over 5", "unknown option"),
    ]:
        assert cause in vhud("report", *words.split(), status=2).err


def test_each_recording_of_a_page_keeps_its_own_module_numbers():
    other = [entry("module", 1, "/nowhere/other", "01"),
             entry("module", 2, "/nowhere/game", "0123456789abcdef"),
             samples_entry(1, Sample("code", 5, [(2, 0x1200), (1, 0x10)]))]
    write_recording("b.vhud", {"frame_ms": [10, 10]}, *other)
    said = vhud("report", write_hitches("a.vhud"), "b.vhud").err
    assert said.count("'/nowhere/game' is missing") == 1
    second = Recording(extract_recordings("a-vs-b.html")[1])
    assert [site[:2] for site in second.site] == [[2, 0x1200], [1, 0x10]]


def test_a_saved_session_needs_none_of_the_apps_files():
    write_session("a.vhud")
    result = vhud("stutters", "a.vhud")
    assert "81 ms compiling 3 shaders, in link (gl.h:12)" in result.out and not result.err
    assert "load_material  /src/materials.c:88" in result.out
    trace = vhud("export", "a.vhud", "--format", "perfetto")
    assert "load_material (materials.c:88)" in trace.out and not trace.err
    assert not vhud("report", "a.vhud").err
    page = Recording(*extract_recordings("a.html"))
    assert explained_stutters(page) == listed_stutters("a.vhud")
    assert [fields[0] for fields in page.explanation] == [20, 40, 50]
    assert sorted(tuple(site[:2]) for site in page.site) == sorted(addresses_of(page))
    [inlined] = [site for site in page.site if site[1] == 0x1200]
    assert inlined[2::5] == [2, 0] and page.samples_left_out == [[11]]
    assert page.system.count(["annotated", "yes"]) == 1
    anew = vhud("stutters", "a.vhud", "--sysroot", ".")
    assert "in game+0x1200" in anew.out and "game' is missing" in anew.err


def test_a_recorded_problem_is_passed_on_as_plain_text():
    write_hitches("a.vhud", entry("module_problem", 1, "It is stripped.\033[2J"))
    assert vhud("stutters", "a.vhud").err == "vhud: It is stripped.?[2J\n"


@pytest.mark.parametrize("fields", [("site", 3, 0x10), ("site", 1, 1 << 48), ("site", 1, 0x10, 0),
                                    ("module_problem", 3, "?")])
def test_an_invalid_annotation_is_damage(fields):
    write_hitches("a.vhud", entry(*fields))
    assert "an entry that makes no sense" in vhud("stutters", "a.vhud").err


def annotator_command():
    """A copy, since it looks for the symbolizer in a folder beside itself, as vhud does."""
    if not Path("inject").exists():
        Path("inject").symlink_to(BUILD / "inject")
        shutil.copy(BUILD / "tests" / "tools" / "annotate_streams", ".")
    return ["./annotate_streams"]


def piece(entries, annotator=0):
    return struct.pack("<II", annotator, len(entries)) + entries


def annotations_in(output, annotator=0):
    found, at = [], 0
    while at < len(output):
        index, size = struct.unpack_from("<II", output, at)
        at += 8 + size
        found += [block(output[at - size:at])] * (index == annotator)
    return Recording(write_file(f"live{annotator}.vhud", *found))


def annotate(*pieces):
    done = subprocess.run(annotator_command(), input=b"".join(pieces), stdout=subprocess.PIPE,
                          check=True, timeout=RUN_TIMEOUT_S)
    return done.stdout


class Annotator:
    """One that keeps running, so that a test sees what it says before the stream ends."""

    def __enter__(self):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        self.process = subprocess.Popen(annotator_command(), bufsize=0, **pipes)
        self.output = b""
        return self

    def __exit__(self, *_):
        self.process.communicate(timeout=RUN_TIMEOUT_S)

    def send(self, *entries, annotator=0):
        data = memoryview(piece(b"".join(entries), annotator))
        while data:
            data = data[self.process.stdin.write(data):]

    def _read(self, size):
        data = b""
        while len(data) < size:
            assert select.select([self.process.stdout], [], [], TIMEOUT_S)[0]
            more = self.process.stdout.read(size - len(data))
            assert more
            data += more
        self.output += data
        return data

    def wait_for(self, condition, annotator=0):
        while not condition(said := annotations_in(self.output, annotator)):
            self._read(struct.unpack("<II", self._read(8))[1])
        return said


def test_live_annotators_agree_with_the_report(real):
    paths = [real, write_hitches("made.vhud")]
    streams = [Recording(path).blocks for path in paths]
    pages = [embedded(path) for path in paths]
    turns = sorted((at, index) for index in (0, 1) for at in range(len(streams[index])))
    with Annotator() as live:
        for at, index in turns:
            live.send(streams[index][at], annotator=index)
        for index, page in enumerate(pages):
            said = live.wait_for(
                lambda said: (said.explanations(), sorted(said.site))
                == (page.explanations(), sorted(page.site)), index)
            assert said.system == [["annotated", "yes"]]
            assert sorted(said.module_problem) == sorted(page.module_problem)


def test_an_idle_app_gets_a_first_judgement_and_then_a_better_one():
    def verdict(said):
        return said.explanations().get(21, (None, None))[:2]

    with Annotator() as live:
        live.send(TIME_COLUMN, GAME, *map(frame_entry, range(1, 21)), frame_entry(21, 50))
        live.wait_for(lambda said: verdict(said) == (True, "50 ms: no cause was recorded"))
        live.send(*(frame_entry(n, 50) for n in range(22, 40)))
        live.wait_for(lambda said: verdict(said) == (False, ""))
        live.send(samples_entry(21, Sample("sleep", 40, [(1, 0x10)])),
                  hitch_entry(21, "blocked", "sleep", 40, "sleeping"))
        live.wait_for(lambda said: verdict(said) == (False, "50 ms: 40 ms sleeping, in game+0x10"))


def test_no_stutter_is_lost_as_the_window_slides():
    count, late = 30000, 3000
    entries = [TIME_COLUMN, GAME]
    for n in range(1, count + 1):
        entries.append(frame_entry(n, 50 if n % 7 == 0 else 10))
        if n > late and (n - late) % 77 == 0:
            entries.append(samples_entry(n - late, Sample("sleep", 40, [(1, n)])))
            entries.append(hitch_entry(n - late, "blocked", "sleep", 40, "sleeping"))
    path = write_file("a.vhud", block(*entries, entry("end")))
    expected = listed_stutters(path)
    assert len(expected) == count // 7
    for size in 500, len(entries):
        pieces = (piece(b"".join(entries[at:at + size])) for at in range(0, len(entries), size))
        assert explained_stutters(annotations_in(annotate(*pieces))) == expected


def test_perfetto_does_not_pass_vhuds_time_off_as_the_apps():
    """vhud took 30 ms out of frame 20, which is a stutter too, and frame 25 was frozen."""
    times = [{1: None, 20: 50, 25: None}.get(frame, 10) for frame in range(1, 41)]
    own = [{15: 0.1, 20: 30}.get(frame, time and 0) for frame, time in enumerate(times, 1)]
    threads = [entry("thread", frame, 7, 0, 0, 0, 0, 1, 0, 9 * 10**6, frame * 10**5)
               for frame in (1, 10, 15, 20, 25)]
    write_recording("a.vhud", {"frame_ms": times, "disturbed_ms": own},
                    entry("name", 1, "sky"), *threads)
    events = json.loads(vhud("export", "a.vhud", "--format", "perfetto").out)["traceEvents"]
    scopes = [event for event in events if (event["ph"], event["tid"]) == ("X", 7)]
    assert [scope["name"] for scope in scopes] == ["sky"] * 5
    assert [scope.get("cat") for scope in scopes] == [None] * 3 + ["may hold vhud's work"] * 2
    [hitch] = [event for event in events if event.get("cat") == "hitch"]
    work = [event for event in events if event["name"] == "vhud's own work"][-1]
    assert hitch["ts"] + hitch["dur"] == pytest.approx(work["ts"])
