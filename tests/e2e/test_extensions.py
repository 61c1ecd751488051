"""Layered targets, extensions, SPIR-V, KHR_no_error and commands that are newer than the build."""

import shutil
from pathlib import Path

import pytest
from rig import gpu
from rig.extensions import BLUE, LAYER_PIXELS, SMALL, WHITE, YELLOW
from rig.extensions import check_layers, check_strokes, fates, look_at
from rig.paths import program
from rig.pictures import Picture
from rig.processes import log_column, read_json, run, vhud
from rig.scenes import APIS, assert_passes_a_newer_command

REMEDY = "--set no_error=drop"


@pytest.mark.parametrize("api, case", [
    pytest.param("es", "array", marks=pytest.mark.core),
    ("es", "cube"),
    ("es", "multisample array"),
    ("core", "cube array"),
    ("core", "multisample array"),
    ("core", "rows"),
])
def test_each_layer_has_its_own_picture_and_history(api, case):
    pixels = check_layers(APIS[api] | {"TEST_CASE": case})
    right = 16 if case == "rows" else LAYER_PIXELS
    assert set(pixels) <= ({right} if api == "core" else {right, None})


@pytest.mark.parametrize("api", ["es", "core"])
def test_a_layer_that_no_draw_touches_lists_none(api):
    commands = "picture 0.png; pixel 2 2 0.json; draw 3; layer 2; target 2.png; profile p.json"
    look_at("draws_to_layers", f"highlight off; {commands}", APIS[api] | {"TEST_CASE": "volume"})
    assert Picture("0.png").colors() == {BLUE}
    assert [event["call"] for event in read_json("0.json")["events"]] == ["glClear"]
    assert Picture("2.png").colors() == {YELLOW}
    pixels = [draw["pixels"] for draw in read_json("p.json")["draws"]]
    for counted, layers in zip(pixels, [1, 1, 2, 2]):
        assert counted in (layers * LAYER_PIXELS, None)


def test_the_viewer_names_its_layer():
    commands = "layer next; screenshot hud.png; target a.png"
    look_at("draws_to_layers", commands, {"TEST_CASE": "array", "TEST_SIZE": "960x540"})
    assert Picture("hud.png").shows("layer 1/5")
    assert Picture("a.png").colors() == {WHITE}
    color = read_json("frame.json")["draw"]["target"]["attachments"][0]
    assert (color["first_layer"], color["layers"], color["views"]) == (0, 6, 0)


@pytest.mark.parametrize("api, kind, depth", [
    pytest.param("es", "renderbuffer", "bytes", marks=pytest.mark.core),
    ("es", "renderbuffer", "half"),
    ("es", "renderbuffer", "srgb"),
    ("core", "renderbuffer", "deep"),
    pytest.param("es", "texture", "bytes", marks=pytest.mark.core),
    ("es", "texture", "deep"),
    ("core", "texture", "half"),
])
def test_an_egl_image_is_drawn_to_and_put_back(api, kind, depth):
    check_strokes(APIS[api] | {"TEST_CASE": f"imported {kind}", "TEST_FORMAT": depth})


def test_a_framebuffer_fetch_barrier_is_replayed():
    gpu.leave_out("its driver lacks EXT_shader_framebuffer_fetch_non_coherent")
    check_strokes({"TEST_CASE": "fetch barrier"})


def test_a_history_follows_a_flipped_framebuffer():
    gpu.leave_out("its driver lacks MESA_framebuffer_flip_y")
    look_at("uses_extensions", "draw 4; pixel 1 1 a.json; pixel 1 30 b.json", {"TEST_CASE": "flip"})
    assert (fates("a.json"), fates("b.json")) == ({2: None}, {4: None})


def test_uniforms_without_names_are_rewound():
    commands = "draw 1; inspect a.json; pixel 50 5 pixel.json"
    look_at("uses_extensions", commands, APIS["core"] | {"TEST_CASE": "spir-v"})
    assert [draw["after"][0] for draw in read_json("pixel.json")["draws"]] == [20, 30]
    draw = read_json("a.json")["draw"]
    uniforms = draw["program"]["uniforms"]
    assert [uniform["name"] for uniform in uniforms] == ["location 3[0]", "location 3[1]"]
    assert [attribute["name"] for attribute in draw["attributes"]] == ["location 0"]


def test_only_a_call_of_a_newer_command_counts_and_refuses_the_frame():
    app = program("replay/uses_extensions")
    env = SMALL | {"TEST_CASE": "newer command", "TEST_FRAMES": 12}
    script = ["--at", "2:freeze; inspect a.json; resume", "--at", "5:freeze; resume"]
    hosted = vhud("--log", "log.csv", *script, app, env=env)
    assert read_json("a.json")["replay"] == "exact"
    assert len(hosted.messages) == 1 and "glDrawTomorrowEXT" in hosted.messages[0]
    assert hosted.out == run(app, env=env).out
    calls = log_column("log.csv", "gl_calls")
    assert calls[3] == calls[2] + 1
    for name in ("draws", "triangles", "uploaded_bytes"):
        assert [value is None for value in log_column("log.csv", name)[1:4]] == [False, False, True]


@pytest.mark.parametrize("way", ["dlsym", "proc-address"])
def test_a_newer_command_gets_its_arguments(way):
    for name in ("libEGL.so.1", "libGLESv2.so.2"):
        shutil.copy(program("libnull_driver.so"), name)
    env = {"LD_LIBRARY_PATH": Path.cwd(), "TEST_NEWER": 1}
    assert_passes_a_newer_command(program("looks_gl_up"), way, env=env)


def check_no_error(env):
    script = ["--at", "2:freeze; inspect a.json; resume", program("six_steps")]
    env = SMALL | env | {"TEST_FRAMES": 0}
    kept = vhud("--frames", 9, *script, env=env, status=None)
    assert any("KHR_no_error" in message and REMEDY in message for message in kept.messages)
    assert not Path("a.json").exists()
    assert vhud("--frames", 4, "--set", "no_error=drop", *script, env=env).messages == []
    assert read_json("a.json")["replay"] == "exact"


@pytest.mark.parametrize("variable", ["TEST_NO_ERROR", "MESA_NO_ERROR"])
def test_a_setting_drops_no_error_and_the_refusal_names_it(variable):
    if variable == "MESA_NO_ERROR":
        gpu.leave_out("only Mesa reads that variable")
    check_no_error(APIS["core"] | {variable: 1})


def test_no_error_is_dropped_on_glx(x11):
    check_no_error(x11.env | APIS["core"] | {"TEST_PLATFORM": "glx", "TEST_NO_ERROR": 1})
