"""The views of a live recording, which the tests feed themselves."""

import base64
import json
import struct
from pathlib import Path

import pytest
from rig import reports
from rig.paths import ROOT
from rig.recordings import MAGIC, block, entry, hitch_entry
from rig.reports import expand, focused, go_to, selected_frame, shown_range, tiles, write_spiky
from rig.waiting import wait_for

browser, report = reports.browser, reports.report

START = MAGIC + struct.pack("<I", 1) + block(
    entry("column", "frame_ms", "frame time", 1, 0),
    entry("column", "draws", "draws", 0, 0),
    entry("name", 1, "shadows"),
    entry("name", 2, "2x2"),
)


def frames(first, last, slow=(), ms=10, conditions=0):
    """Each has as many draws as its number."""
    return [
        entry("frame", n, 1, n * 10**7, conditions, (50 if n in slow else ms) * 10**6 + 1, n + 1)
        for n in range(first, last + 1)
    ]


def append(page, data, piece=7919):
    """In pieces that share one buffer, as those from the network may."""
    page.evaluate(f"""{{
        const bytes = bytesOfBase64("{base64.b64encode(data).decode()}");
        const buffer = new Uint8Array({piece});
        for (let at = 0; at < bytes.length; at += {piece}) {{
            const part = bytes.subarray(at, at + {piece});
            buffer.set(part);
            fed.append(buffer.subarray(0, part.length));
        }}
    }}""")


@pytest.fixture
def page(report):
    page = report(write_spiky(10))
    page.evaluate("""
        var fed = new Recording({ name: "app", isLive: true });
        var heard = {};
        listen("frames", (recording) => (heard.frame = recording.lastFrame));
        listen("profiles", (list) => (heard.profiles = list.map(({ frame }) => frame)));
        showRecording(fed);
    """)
    return page


def wait_for_range(page, start, end):
    wait_for(lambda: shown_range(page) == [start, end], f"frames {start} to {end}")


def test_a_file_gives_the_same_in_pieces_of_any_size(report):
    path = ROOT / "tests" / "recordings" / "version-1.vhud"
    page = report(path)
    contents = """[it.system.gpu, it.count, [...it.messages], countersOf(it).map((column) =>
        String(column.values.subarray(0, it.count))), scopeTotalsOf(frameRange(it))]"""
    whole = page.evaluate(f"((it) => {contents})(shown.recording)")
    for piece in (1, 13, 4096):
        page.evaluate("var fed = new Recording({ name: 'app', isLive: true })")
        append(page, Path(path).read_bytes(), piece)
        assert page.evaluate(f"((it) => {contents})(fed)") == whole


def test_each_tab_waits_for_the_first_frame(page):
    for data in (b"", START):
        append(page, data)
        page.press("ArrowRight", "w", "a", "]", "n", "End", "l")
        for tab in ("stutters", "flame", "statistics", "compare", "console", "timeline"):
            go_to(page, tab)
            assert page.text("#notices") == "Waiting for the app's next frame."
            assert not {"NaN", "undefined", "Infinity"} & set(page.text("main").split())
    append(page, block(*frames(1, 2)))
    append(page, block(*frames(3, 3)))
    page.wait_for_text("#frame-summary", "Frame 3 ")
    assert page.text("#notices") == ""


def test_it_follows_pauses_and_goes_back_to_live(page):
    scopes = entry("gpu", 990, 0, 9_891_000_000, 4_000_000, 0, 1, 0, 0, 3_000_000)
    timed = entry("gpu", 995, 0, 9_941_000_000, 4_000_000, 0)
    append(page, START + block(*frames(1, 1000), scopes, timed))
    wait_for_range(page, 401, 1000)
    page.wait_for_text("#frame-summary", "Frame 990 the latest with GPU scopes")
    assert page.rows("#frame-scopes")[0][::2] == ["shadows", "3.00 ms"]
    page.press("w")
    append(page, block(*frames(1001, 1100)))
    wait_for_range(page, 801, 1100)

    page.press("a")
    append(page, block(*frames(1101, 1200)))
    wait_for(lambda: page.evaluate("heard.frame") == 1200, "the frames to be drawn")
    assert shown_range(page) == [741, 1040] and page.text("#follow-live") == "Go live"
    page.click("#strip")
    frame = selected_frame(page)
    assert frame == pytest.approx(890, abs=1) and str(frame) == page.rows("#frame-counters")[2][1]
    page.press("l")
    assert shown_range(page) == [901, 1200] and page.text("#follow-live") == "Pause"
    page.back()
    assert (shown_range(page), selected_frame(page)) == ([741, 1040], frame)

    page.evaluate("showRecording(null)")
    assert not page.text("main").strip() and not page.each("#tabs a:not([hidden])")


def test_lists_keep_their_focus_scroll_position_and_open_state(page):
    def messages(first, last):
        return [entry("message", 9, n, 1, 9, "note", f"number {n}") for n in range(first, last + 1)]

    def hitches(cause, *numbers):
        return [hitch_entry(number, cause, "code", 40, "at work") for number in numbers]

    append(page, START + block(*frames(1, 100, [50]), *hitches("cpu", 50), *messages(1, 250)))
    page.wait_for_text("#hitch-list", "frame 50")
    page.each("#hitch-list .hitch", "it.focus()")
    append(page, block(*frames(101, 200, [130, 170]), *hitches("gpu", 130, 170)))
    page.wait_for_text("#hitch-list", "frame 170 · latest of 2")
    assert page.each("#hitch-list .cause") == ["gpu", "cpu"] and "frame 50" in focused(page)

    go_to(page, "stutters")
    expand(page, ".group:nth-child(2)")
    append(page, block(*frames(201, 300, [220, 250]), *hitches("cpu", 220, 250)))
    page.wait_for_text(".group:first-child[open]", "slowest of 3")
    assert [row[0] for row in page.rows(".group[open]")] == ["50", "220", "250"]
    assert page.evaluate("document.activeElement.parentElement.open")
    assert "frame 170" in page.text("#hitch-list") and "frame 250" not in page.text("#hitch-list")

    go_to(page, "console")
    page.click("#messages .more")
    top = page.evaluate("scrollY")
    append(page, block(entry("message", 300, 7, 5, 9), entry("message", 300, 250, 77, 9)))
    page.wait_for_text("#messages tbody tr:first-child", "77")
    assert len(page.rows("#messages")) == 200 and page.evaluate("scrollY") == top > 0
    page.press("Enter")
    assert len(page.rows("#messages")) == 250


def test_an_experiments_effect_waits_for_evidence(page):
    def effect():
        return page.evaluate("Object.values(experimentEffect(fed, '2x2')).map(String)")

    append(page, START + block(*frames(1, 300, ms=20), *frames(301, 600)))
    append(page, block(*frames(601, 602, [601], 4, conditions=2)))
    assert effect() == ["10", "NaN", "true"]
    append(page, block(*frames(603, 610, ms=4, conditions=2), *frames(611, 620, ms=8)))
    assert effect() == ["10", "4", "false"]
    append(page, block(*frames(621, 630, ms=5, conditions=2)))
    assert effect() == ["8", "5", "true"]


def test_it_keeps_a_window_of_frames_and_says_so(page):
    def hundred(n):
        return block(
            *frames(n - 99, n, [n - 50]),
            hitch_entry(n - 50, "cpu", "code", 40, "at work"),
            entry("mark", n, 0, "lap"),
            entry("programs", n, 100, 1, 100, 100, 101),
            entry("profile", n, json.dumps({"frame": n})),
            *(entry("message", n, n + i, 1, n, "note", f"number {n + i}") for i in range(5)),
        )

    append(page, START + hundred(100))
    wait_for_range(page, 1, 100)
    page.click("#follow-live")
    append(page, b"".join(hundred(n) for n in range(200, 80001, 100)))
    page.wait_for_text("#notices", "Older frames have been dropped")
    assert "does not hold frames 1 to 100" in page.text("#notices")
    count, room, *others = page.evaluate("""[fed.count, fed.unknown.length, fed.details.length,
        fed.hitches.size, fed.marks.length, fed.programs.length, fed.messages.size]""")
    assert 36000 <= count < 40000 and room <= 65536
    assert others[:4] == [count, *[count // 100] * 3] and 1000 <= others[4] <= 1100
    assert page.evaluate("heard.profiles") == list(range(79300, 80001, 100))
    first = 80001 - count
    assert selected_frame(page) == first and page.rows("#frame-counters")[2][1] == f"{first:,}"
    page.press("l", "0")
    assert shown_range(page) == [first, 80000] and tiles(page)["stutters"] == str(count // 100)


def test_it_keeps_a_window_of_bytes(page):
    page.evaluate("liveWindow.bytes = 100000")
    heavy = [block(*frames(n, n), entry("calls", n, *[1] * 999)) for n in range(1, 401)]
    append(page, START + b"".join(heavy))
    assert 90 < page.evaluate("fed.count") < 110 and page.evaluate("fed.lastFrame") == 400
