"""Freezing, stepping and resuming, by script on a pbuffer."""

import pytest
from rig.paths import DEMO, program
from rig.pictures import Picture
from rig.processes import assert_undisturbed, read_json, run, vhud
from rig.scenes import APIS, COMPAT, GLES_2, frozen

pytestmark = pytest.mark.core

GREY, BLACK = (32, 32, 32), (0, 0, 0)
RED, GREEN, BLUE = (255, 0, 0), (0, 255, 0), (0, 0, 255)
YELLOW, CYAN = (255, 255, 0), (0, 255, 255)
STRIPES = {
    1: [RED, GREY, GREY, GREY],
    2: [RED, GREEN, GREY, GREY],
    5: [RED, GREEN, BLUE, GREY],
    6: [RED, GREEN, BLUE, CYAN],
}
OFFSCREEN = {3: [YELLOW, BLACK], 4: [YELLOW, CYAN]}

GLES_2_SCENES = ["accumulates", "client_arrays", "short_lived_objects", "uploads_mid_frame"]
SCENES = GLES_2_SCENES + [
    "gpu_writes",
    "leaves_an_error",
    "maps_persistently",
    "multisampled",
    "sampler_kinds",
    "switches_contexts",
]
DESKTOP_SCENES = GLES_2_SCENES + ["fixed_function", "keeps_legacy_state", "uses_direct_state"]


def assert_shows_draw(path, number):
    target = Picture(path)
    if number in OFFSCREEN:
        assert target.size == (64, 32)
        assert [target.at(0.5, 0.25), target.at(0.5, 0.75)] == OFFSCREEN[number]
    else:
        assert [target.at(0.125 + i / 4, 0.9) for i in range(4)] == STRIPES[number]
        assert target.at(0.1, 0.1) == GREY


@pytest.mark.parametrize("api", APIS)
def test_each_step_shows_the_draws_own_target(api):
    order = [1, 2, 3, 4, 5, 6, 4, 1, 6, 3, 2]
    steps = "".join(f"draw {number}; target {i}.png; " for i, number in enumerate(order))
    frozen("six_steps", steps, APIS[api])
    for i, number in enumerate(order):
        assert_shows_draw(f"{i}.png", number)


def test_steps_are_relative_and_stop_at_the_ends():
    moves = {"next": 6, "prev": 5, "first": 1, "prev 3": 1, "next 3": 4, "last": 6}
    steps = "".join(f"draw {move}; inspect {i}.json; " for i, move in enumerate(moves))
    vhud("--at", f"3:freeze; {steps} resume", program("six_steps"))
    assert [read_json(f"{i}.json")["draw"]["index"] for i in range(6)] == list(moves.values())


def test_inspect_describes_the_frame_and_the_draw():
    vhud("--at", "3:freeze; draw 4; inspect a.json; resume", program("six_steps"))
    frame = read_json("a.json")
    draw = frame["draw"]
    assert [frame[key] for key in ("version", "frame", "draws", "replay")] == [1, 3, 6, "exact"]
    assert (draw["call"], draw["mode"], draw["count"]) == ("glDrawArrays", "GL_TRIANGLE_STRIP", 4)
    assert draw["state"]["viewport"] == [0, 0, 64, 32]
    assert {"name": "ink", "type": "vec3", "value": [0, 1, 1]} in draw["program"]["uniforms"]
    assert [event.get("index") for event in frame["events"]] == [None, 1, 2, None, 3, 4, 5, 6]


def test_the_debugger_says_where_it_is():
    vhud("--at", "3:freeze; draw 4; screenshot hud.png; resume", program("six_steps"))
    hud = Picture("hud.png")
    assert hud.under("frozen frame", 6) == "3"
    assert hud.shows("4 of 6") and hud.shows("64×32")
    assert hud.under("replay", 6) == "exact"
    assert {YELLOW, CYAN} <= hud.colors() and RED not in hud.colors()


def assert_survives_freezes(scene, env):
    looking = "inspector assembly; screenshot a.png; pixel 30 30"
    script = f"freeze; inspect {{n}}.json; draw first; {looking}; draw next; profile; resume"
    options = ["--at", f"1:{script}", "--at", f"4:{script}", "--at", f"5:{script}"]
    assert_undisturbed(program(scene), *options, env=env | {"TEST_SIZE": "160x120"})
    assert [read_json(f"{n}.json")["replay"] for n in (1, 2, 3)] == ["exact"] * 3


@pytest.mark.parametrize("scene", SCENES)
def test_the_app_carries_on_as_if_never_frozen(scene):
    assert_survives_freezes(scene, {})


@pytest.mark.parametrize("scene", GLES_2_SCENES)
def test_a_gles_2_app_carries_on_as_if_never_frozen(scene):
    assert_survives_freezes(scene, GLES_2)


@pytest.mark.parametrize("scene", DESKTOP_SCENES)
def test_a_desktop_app_carries_on_as_if_never_frozen(scene):
    assert_survives_freezes(scene, COMPAT)


@pytest.mark.parametrize("scene", ["accumulates", "uses_direct_state"])
def test_a_core_profile_app_carries_on_as_if_never_frozen(scene):
    assert_survives_freezes(scene, APIS["core"])


def test_an_app_with_several_attachments_and_blocks_carries_on_as_if_never_frozen():
    frozen("has_much_to_inspect", "draw 1; pixel 9 55; profile; inspect a.json")
    assert read_json("a.json")["replay"] == "exact"


def test_a_replay_starts_with_the_clamp_of_the_polygon_offset():
    assert_survives_freezes("tilts_a_wall", COMPAT | {"TEST_WAY": "clamped"})


def test_a_glx_app_carries_on_as_if_never_frozen(x11):
    assert_survives_freezes("keeps_legacy_state", x11.env | COMPAT | {"TEST_PLATFORM": "glx"})


def test_a_context_that_names_no_profile_keeps_its_legacy_state():
    shim = {"LD_PRELOAD": program("no_profile_bits.so")}
    assert_survives_freezes("keeps_legacy_state", COMPAT | shim)


def test_each_step_sees_a_persistent_map_as_its_draw_did():
    frozen("maps_persistently", "; ".join(f"draw {n}; target {n}.png" for n in (4, 3, 2, 1)))
    for number in (1, 2, 3, 4):
        stripes = [Picture(f"{number}.png").at(0.125 + i / 4, 0.9) for i in range(4)]
        assert stripes == [RED, GREEN, BLUE, YELLOW][:number] + [BLACK] * (4 - number)


@pytest.mark.parametrize("sharing", ["names", "image"])
def test_a_frame_may_span_contexts(sharing):
    steps = "; ".join(f"draw {n}; target {n}.png" for n in (3, 1, 2))
    frozen("switches_contexts", f"inspect a.json; {steps}", {"TEST_SHARING": sharing})
    assert read_json("a.json")["replay"] == "exact"
    assert Picture("1.png").colors() == {(32, 0, 64), BLACK}
    assert Picture("2.png").colors() == {(48, 0, 64)} and Picture("2.png").size == (16, 16)
    assert Picture("3.png").colors() == {(32, 0, 64), (48, 0, 64)}


@pytest.mark.heavy
def test_a_frame_of_50_000_draws():
    steps = "inspect a.json; draw 25000; target half.png; pixel 0 0 p.json"
    frozen("many_draws", steps, {"TEST_DRAWS": 50000, "TEST_FRAMES": 3, "TEST_SIZE": "250x250"}, 2)
    assert [read_json("a.json")[key] for key in ("draws", "replay")] == [50000, "exact"]
    assert len(Picture("half.png").colors()) == 25000 + 1
    assert [touch["index"] for touch in read_json("p.json")["draws"]] == [1]


def test_the_demo_replays_exactly_and_carries_on():
    demo = [DEMO, "--size", "320x240", "--fixed-step"]
    vhud("--at", "4:target alone.png; quit", *demo)
    script = "2:freeze; inspect a.json; draw 9; target shadow.png; resume"
    vhud("--at", script, "--at", "4:target after.png; quit", *demo)
    assert read_json("a.json")["replay"] == "exact"
    assert len(Picture("shadow.png").colors()) > 1
    assert Picture("after.png") == Picture("alone.png")


def test_a_replay_that_differs_says_so():
    script = "3:freeze; inspect a.json; screenshot hud.png; resume"
    vhud("--at", script, program("six_steps"), env={"LD_PRELOAD": program("never_the_same.so")})
    frame = read_json("a.json")
    assert (frame["replay"], frame["differing_pixels"]) == ("differs", 640 * 240)
    assert Picture("hud.png").shows("differs in 153,600 pixels")


def test_a_draw_out_of_range_names_the_range_and_fails_the_script():
    result = vhud("--at", "3:freeze; draw 999; resume", "--frames", 6, program("six_steps"),
                  status=1)
    assert result.messages == ["vhud: frame 3: draw: there is no draw 999; the range is 1-6"]
    assert "frame 6 " in result.out


def test_stepping_needs_a_frozen_frame():
    assert "use 'freeze' first" in vhud("--at", "3:draw 1", program("six_steps")).err


def test_a_frame_that_cannot_be_recorded_names_the_call():
    result = vhud("--at", "2:freeze; draw 1; resume", program("relinks"))
    assert len(result.messages) == 1 and "glLinkProgram" in result.messages[0]
    assert result.out == run(program("relinks")).out


def test_a_later_frame_is_tried_and_named():
    script = "2:freeze; inspect a.json; profile b.json; pixel 1 1 c.json; screenshot a.png; resume"
    result = vhud("--at", script, program("relinks"), env={"TEST_RELINK_UNTIL": 3})
    assert "using frame 4: frame 2 could not be frozen" in result.err
    assert Picture("a.png").shows("frame 2 could not be frozen")
    for document in map(read_json, ["a.json", "b.json", "c.json"]):
        assert (document["frame"], document["refused"]["frame"]) == (4, 2)
        assert "glLinkProgram" in document["refused"]["reason"]


def test_a_refusal_is_given_though_no_later_frame_comes():
    result = vhud("--at", "7:inspect a.json", program("relinks"))
    assert "its last frame could not be frozen, because it calls glLinkProgram" in result.err


def test_a_frame_past_the_memory_budget_is_refused():
    result = vhud("--set", "freeze_budget_mib=1", "--at", "2:freeze", program("accumulates"))
    assert "freeze_budget_mib" in result.err
    assert result.out == run(program("accumulates")).out
