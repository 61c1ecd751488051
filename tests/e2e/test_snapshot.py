"""`snapshot`, and the commands that describe a frozen frame."""

import json
from pathlib import Path

import pytest
from rig.browser import Browser
from rig.frame_tab import (open_inspector, overflows, shader_word, shown_picture, snapshot_data,
                           wait_for_step)
from rig.paths import VHUD, program
from rig.pictures import Picture
from rig.processes import Running, assert_undisturbed, read_json, vhud
from rig.scenes import frozen
from rig.serve import App
from rig.waiting import wait_for

SNAPSHOT = Path("frame.html")
SMALL = {"TEST_SIZE": "160x120", "TEST_FRAMES": 4}
HOSTILE = "</script><img src=x onerror=alert(1)><!--"


@pytest.fixture(scope="module")
def page():
    with Browser() as browser:
        yield browser


@pytest.fixture(autouse=True)
def has_no_problems(request):
    yield
    if "page" in request.fixturenames:
        assert not request.getfixturevalue("page").problems


def paint(expression):
    """The command that gives the selected draw's pixels that colour."""
    source = f"precision highp float; void main() {{ gl_FragColor = {expression}; }} // {HOSTILE}"
    return f"shader set fragment {shader_word(source)}"


def test_each_draw_has_the_picture_that_the_debugger_saves(page):
    pictures = "; ".join(f"draw {draw}; picture {draw}.png" for draw in range(1, 7))
    frozen("six_steps", f"{pictures}; draw 2; snapshot {SNAPSHOT}; picture after.png", SMALL)
    assert Picture("after.png") == Picture("2.png")
    page.open(SNAPSHOT)
    wait_for_step(page, 2)
    page.click("#frozen-actual")
    steps = [("End", 6), (",", 4), ("ArrowLeft", 3), ("Home", 1), (".", 2), ("PageDown", 6),
             ("ArrowLeft", 5)]
    for key, draw in steps:
        page.press(key)
        wait_for_step(page, draw)
        assert shown_picture(page, with_outline=True) == Picture(f"{draw}.png")
    page.back()
    wait_for_step(page, 6)
    for _ in range(2):
        page.type("#frozen-draw", "99")
        assert page.each("#frozen-draw", "it.value") == ["6"]
    page.press("Escape", "?", "Home")
    assert "Step one pass" in page.text("#key-help[open]") and "Queries" not in page.text("dialog")
    page.press("Escape", "x")
    assert "only a thumbnail" in page.text("#frozen-lack")
    assert "needs the live app" in open_inspector(page, "pixel")
    page.press("e")
    page.wait_for_text("#editor-status", "needs the live app")
    assert page.text("#frozen-notices") == ""
    assert {url.split(":")[0] for url in page.requests[1:]} <= {"data"}


def test_any_colour_is_packed_exactly(page):
    """The left half has the colour that stands for an unchanged pixel, and the right is noise."""
    noise = "fract(sin(dot(gl_FragCoord.xy, vec2(12.9, 78.2))) * vec4(437.5, 43.1, 4.7, 97.3))"
    edit = paint(f"mod(gl_FragCoord.x, 40.0) < 20.0 ? vec4(254, 1, 253, 255) / 255.0 : {noise}")
    saves = "highlight off; picture 1.png; draw 2; picture 2.png; channel alpha; picture alpha.png"
    script = f"draw 1; {edit}; {saves}; draw 1; snapshot {SNAPSHOT}; shader reset"
    frozen("six_steps", script, SMALL)
    assert (254, 1, 253) in Picture("2.png").colors() and len(Picture("2.png").colors()) > 500
    data = snapshot_data(SNAPSHOT)
    [second] = [draw for draw in data["draws"] if draw["index"] == 2]
    assert data["parts"][second["image"]["picture"]]["base"]
    for fragment, name in [("1", "1"), ("2", "2"), ("2&view-channel=alpha", "alpha")]:
        page.open(SNAPSHOT, f"#draw={fragment}")
        assert shown_picture(page) == Picture(f"{name}.png")
    assert "altered by 1 shader edit" in page.text("#frozen-badges")
    assert HOSTILE in open_inspector(page, "fragment")


def test_it_has_the_state_images_and_profile_of_the_frame(page):
    saves = "highlight off; attachment depth; picture depth.png; texture 1; picture texture.png"
    script = f"what-if p.json; {saves}; inspect a.json; snapshot {SNAPSHOT}"
    frozen("has_much_to_inspect", script, SMALL)
    for view, name in [("depth", "depth"), ("1", "texture")]:
        page.open(SNAPSHOT, f"#view={view}")
        assert shown_picture(page) == Picture(f"{name}.png")
        assert not page.each("#frozen-lack:not([hidden])")
    draw = read_json("a.json")["draw"]
    assert page.each("#frozen-textures b") == [texture["label"] for texture in draw["textures"]]
    fragment = open_inspector(page, "fragment")
    assert all(line.strip() in fragment for line in draw["program"]["fragment_source"].splitlines())
    open_inspector(page, "assembly")
    assert page.each("#frozen-mesh")
    page.resize(420, 800)
    assert not overflows(page)
    page.click("#profile-link")
    assert not overflows(page)
    for width in (680, 1100, 1280):
        page.resize(width, 900)
        assert page.each("#profile-ranking td:nth-child(2)", "it.offsetWidth")[0] >= 120
    profile = read_json("p.json")
    times = sorted((event["ms"] for event in profile["draws"] + profile["others"]), reverse=True)
    shown = [float(row[2].removesuffix(" ms")) for row in page.rows("#profile-ranking")]
    assert shown == pytest.approx(times, abs=0.006)
    as_is = page.rows("#profile-what-if")[0][1].removesuffix(" ms")
    assert float(as_is) == pytest.approx(profile["what_if"]["as_is"]["frame_ms"], abs=0.006)


def test_a_running_app_is_frozen_briefly_and_its_text_stays_text(page):
    assert_undisturbed(program("hostile_labels"), "--at", f"3:snapshot {SNAPSHOT}", env=SMALL)
    page.open(SNAPSHOT)
    assert page.text("#app") == "hostile_labels"
    events = page.each("#frozen-event-rows .name", "it.textContent")
    assert events[-2:] == ["café\n\x01 \ufffd</b>", '%s%n "quoted" \\']
    page.click("#profile-link")
    assert "\ufffd</b>" in page.text("#profile-ranking")


def test_a_warning_leads_to_its_draw(page):
    frozen("makes_mistakes", f"inspect a.json; snapshot {SNAPSHOT}", SMALL)
    warnings = read_json("a.json")["warnings"]
    page.open(SNAPSHOT)
    listed = open_inspector(page, "warnings")
    assert all(warning["text"] in listed for warning in warnings)
    page.click("#frozen-inspector button.entry")
    wait_for_step(page, warnings[0]["draws"][0])
    marked = page.each("#frozen-event-rows :has(> .warned) .index", "Number(it.innerText)")
    assert set(marked) == {draw for warning in warnings for draw in warning["draws"]}


def test_a_report_shows_its_recordings_profiles(page):
    script = ["--at", "2:profile 2.json", "--at", "3:profile"]
    vhud("--record", "a.vhud", *script, program("six_steps"), env=SMALL)
    vhud("report", "a.vhud", "-o", "report.html")
    page.open("report.html", "#tab=profile")
    page.wait_for_text("#profile-about", "Frame 3")
    page.choose("#profile-chooser", "Frame 2")
    page.click("#profile-lists [data-key=buckets]")
    page.reload()
    page.wait_for_text("#profile-about", "Frame 2")
    counts = [str(len(bucket["draws"])) for bucket in read_json("2.json")["buckets"]]
    assert sorted(row[5] for row in page.rows("#profile-ranking")) == sorted(counts)
    assert not page.each("#frame-link:not([hidden]), #profile-take:not([hidden])")


def test_another_kind_of_file_is_refused_before_the_app_starts():
    SNAPSHOT.write_text("<!DOCTYPE html>\n<title>mine</title>")
    result = vhud("--at", f"3:snapshot {SNAPSHOT}", program("six_steps"), status=125)
    assert "a vhud report" in result.err and not result.out and "mine" in SNAPSHOT.read_text()


def test_only_what_the_client_lacks_is_described():
    with App() as app:
        assert "no frame is frozen" in app.ctl("describe frame")[0]["error"]
        first = app.ctl("freeze; draw 1; inspect named.json; describe draw")[-1]["result"]
        held = " ".join(first["parts"])
        assert app.ctl(f"describe draw {held}")[0]["result"]["parts"] == {}
        second = app.ctl(f"draw 2; describe draw {held}")[-1]["result"]
        picture = second["parts"][second["draw"]["image"]["picture"]]
        assert picture["base"] == first["draw"]["image"]["picture"]
        assert (picture["left"], picture["top"]) == (16, 32)
        assert app.ctl("cursor 20 40")[0]["value"].startswith("0 255 0 ")
        mistakes = {
            "describe draw 12": "not the id of a part",
            "describe all": "unknown subject",
            "view color9": "unknown attachment",
            "view 1 -1": "not a level",
            "shader set": "the stage is missing",
            "shader set fragment": "its source in base64",
            "shader set fragment a$b=": "its source in base64",
            "shader set fragment AAAA": "its source in base64",
        }
        for line, error in mistakes.items():
            result = vhud("ctl", "--pid", app.pid, line, status=None)
            assert result.status and error in result.out + result.err, line


def test_it_can_be_cancelled():
    with App("many_draws", env={"TEST_DRAWS": 2000}) as app:
        app.ctl("freeze; draw 7")
        with Running(VHUD, "ctl", "--pid", app.pid, f"snapshot {SNAPSHOT}") as saving:
            wait_for(lambda: app.status()["task"] == "saving every draw", "the snapshot to begin")
            app.ctl("cancel")
            saving.wait_for_end()
            assert json.loads(saving.out)["error"] == "cancelled"
        assert app.status()["draw"] == 7 and not SNAPSHOT.exists()


@pytest.mark.heavy
def test_a_frame_that_is_too_large_keeps_its_landmarks_and_says_so(page):
    """Each draw fills the window with noise of its own, which takes 2 MB."""
    seed = "gl_FragCoord.xy + ink.xy * 999.0 + ink.z * 9999.0"
    noise = f"fract(sin(dot({seed}, vec2(12.9, 78.2))) * vec4(43758.5, 4311.1, 9871.7, 0))"
    fragment = f"precision highp float; uniform vec3 ink; void main() {{ gl_FragColor = {noise}; }}"
    with App("many_draws", env={"TEST_DRAWS": 60, "TEST_SIZE": "800x600"}) as app:
        [vertex, _] = app.ctl("freeze; describe shaders")[-1]["result"]["stages"]
        wide = vertex["source"].replace("area.xy + corner * area.zw", "corner")
        edit = f"shader set vertex {shader_word(wide)} fragment {shader_word(fragment)}"
        replies = app.ctl(f"{edit}; draw 23; target 23.png; snapshot {SNAPSHOT}")
    assert all(reply["ok"] for reply in replies), replies
    assert 24 << 20 < SNAPSHOT.stat().st_size <= 32 << 20
    data = snapshot_data(SNAPSHOT)
    pictured = {draw["index"] for draw in data["draws"] if draw["image"]["picture"]}
    costliest = max(data["profile"]["draws"], key=lambda draw: draw["ms"])["index"]
    assert pictured >= {23, 60, costliest} and len(pictured) < 30
    page.open(SNAPSHOT)
    assert shown_picture(page) == Picture("23.png")
    assert f"the pictures of {len(pictured)} " in page.text("#frozen-notices")
    page.type("#frozen-draw", str(min(set(range(1, 61)) - pictured)))
    page.wait_for_text("#frozen-no-picture", "leaves out")
