"""Editing a draw's shaders."""

from pathlib import Path

import pytest
from rig.paths import VHUD, program
from rig.pictures import Picture
from rig.processes import Running, read_json, run, vhud
from rig.scenes import APIS, COMPAT, frozen

APP = program("six_steps")
RED, GREEN, GREY = (255, 0, 0), (0, 255, 0), (32, 32, 32)
WITHOUT_RED, WITHOUT_GREEN = (0, 255, 255), (255, 0, 255)


def edit(old, new, folder="shaders", extension="frag"):
    (path,) = Path(folder).glob(f"*.{extension}")
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))
    return path


def save_and_invert(env=None):
    frozen("six_steps", "draw 1; shader save shaders", env)
    return edit("vec4(ink,", "vec4(1.0 - ink,")


@pytest.mark.parametrize("api", APIS)
def test_an_edit_redraws_the_frame_with_the_apps_uniforms(api):
    save_and_invert(APIS[api])
    script = "draw 2; shader load shaders; target on.png; inspect a.json; shader reset"
    frozen("six_steps", f"{script}; target off.png", APIS[api])
    assert Picture("on.png").colors() == {WITHOUT_RED, WITHOUT_GREEN, GREY}
    assert Picture("off.png").colors() == {RED, GREEN, GREY}
    edited = read_json("a.json")["draw"]["program"]
    assert edited["edited"] and "1.0 - ink" in edited["fragment_source"]


def test_an_edit_stays_on_after_resuming_until_it_is_reset():
    save_and_invert()
    script = [
        "2:freeze; draw 1; shader load shaders; resume",
        "4:target on.png; screenshot hud.png; inspect a.json",
        "6:shader reset",
    ]
    hosted = vhud(*(word for line in script for word in ("--at", line)), APP)
    assert WITHOUT_GREEN in Picture("on.png").colors()
    assert Picture("hud.png").shows("1 shader edit")
    assert read_json("a.json")["replay"] == "exact"
    lines = zip(hosted.out.splitlines(), run(APP).out.splitlines(), strict=True)
    assert [ours.split()[:2] for ours, theirs in lines if ours != theirs] == [
        ["frame", str(number)] for number in (3, 4, 5)
    ]


def test_an_app_that_asks_about_every_name_never_meets_an_edited_program():
    app, env = program("hazards/makes_names"), {"TEST_NAMES": "own", "TEST_FRAMES": 25}
    vhud("--at", "3:freeze; draw 1; shader save shaders; quit", app, env=env)
    edit("void main() {", "void main() { discard;")
    script = "3:freeze; draw 1; shader load shaders; resume"
    hosted = vhud("--mode", "hidden", "--at", script, app, env=env).out.splitlines()
    lines = zip(hosted, run(app, env=env).out.splitlines(), strict=True)
    changed = [line.split(" pixels")[0] for line, same in lines if line != same]
    assert changed == [f"frame {frame}" for frame in range(4, 26)]


def test_an_edit_keeps_blocks_samplers_and_outputs():
    frozen("has_much_to_inspect", "target before.png; shader save shaders")
    edit("color = ink", "color = ink.grba")
    frozen("has_much_to_inspect", "shader load shaders; target after.png; shader reset")
    assert (Picture("after.png").pixels == Picture("before.png").pixels[..., [1, 0, 2]]).all()
    assert len(Picture("after.png").colors()) == 2


def test_a_compile_error_keeps_the_last_good_shader():
    broken = Path("broken") / save_and_invert().name
    broken.parent.mkdir()
    broken.write_text("void main() { oops }")
    script = "draw 1; shader load shaders; shader load broken; target a.png; screenshot hud.png"
    result = vhud("--at", f"3:freeze; {script}; quit", APP, status=1)
    assert "the fragment shader does not compile" in result.messages[0]
    assert Picture("a.png").colors() == {WITHOUT_RED, GREY}
    assert Picture("hud.png").shows("does not compile")


def test_saving_again_keeps_an_edited_file():
    path = save_and_invert()
    frozen("six_steps", "draw 1; shader save shaders")
    assert "1.0 - ink" in path.read_text()


def test_a_file_saved_on_windows_loads():
    path = save_and_invert()
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    frozen("six_steps", "draw 1; shader load shaders; target a.png; shader reset")
    assert WITHOUT_RED in Picture("a.png").colors()
    path.write_text("void main() {}", encoding="utf-16")
    result = vhud("--at", "3:freeze; draw 1; shader load shaders; resume", APP)
    assert "not UTF-8 text" in result.err


def test_fixed_function_has_nothing_to_edit():
    result = vhud("--at", "3:shader save shaders", program("fixed_function"), env=COMPAT)
    assert "draw 3 has no shaders to edit: it uses fixed function" in result.err


def test_saving_in_an_editor_redraws_the_frozen_frame(display):
    with Running(VHUD, "--at", "3:freeze; draw 1", APP, env=display.env | {"TEST_FRAMES": 0}):
        display.wait_to_show("1 of 6")
        display.focus()
        display.press("e")
        display.wait_to_show("edit them")
        edit("vec4(ink,", "vec4(1.0 - ink,", "vhud-shaders")
        display.wait_until(lambda seen: WITHOUT_RED in seen.colors(), "the edit")
        edit("1.0 - ink", "1.0 - inc", "vhud-shaders")
        display.wait_to_show("does not compile", color=WITHOUT_RED)
        display.press("space")
        display.wait_to_show("F9 controls", "1 shader edit", color=WITHOUT_GREEN)
        display.press("F9", "BackSpace")
        display.wait_until(lambda seen: WITHOUT_GREEN not in seen.colors(), "the reset")
