"""Freezing, stepping and resuming, by script on a pbuffer."""

import pytest
from rig.paths import DEMO, program
from rig.pictures import Picture
from rig.processes import assert_undisturbed, read_json, run, vhud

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

GLES_2 = {"MESA_GLES_VERSION_OVERRIDE": "2.0"}
GLES_2_SCENES = ["accumulates", "client_arrays", "short_lived_objects", "uploads_mid_frame"]
SCENES = GLES_2_SCENES + ["gpu_writes", "leaves_an_error", "multisampled", "sampler_kinds"]


def assert_shows_draw(path, number):
    target = Picture(path)
    if number in OFFSCREEN:
        assert target.size == (64, 32)
        assert [target.at(0.5, 0.25), target.at(0.5, 0.75)] == OFFSCREEN[number]
    else:
        assert [target.at(0.125 + i / 4, 0.9) for i in range(4)] == STRIPES[number]
        assert target.at(0.1, 0.1) == GREY


@pytest.mark.parametrize("env", [{}, GLES_2], ids=["newest", "2.0"])
def test_each_step_shows_the_draws_own_target(env):
    order = [1, 2, 3, 4, 5, 6, 4, 1, 6, 3, 2]
    steps = "".join(f"draw {number}; target {i}.png; " for i, number in enumerate(order))
    assert_undisturbed(program("six_steps"), "--at", f"3:freeze; {steps} resume", env=env)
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
    script = "freeze; inspect {n}.json; draw first; target a.png; draw next; profile; resume"
    options = ["--at", f"1:{script}", "--at", f"4:{script}", "--at", f"5:{script}"]
    assert_undisturbed(program(scene), *options, env=env | {"TEST_SIZE": "160x120"})
    assert [read_json(f"{n}.json")["replay"] for n in (1, 2, 3)] == ["exact"] * 3


@pytest.mark.parametrize("scene", SCENES)
def test_the_app_carries_on_as_if_never_frozen(scene):
    assert_survives_freezes(scene, {})


@pytest.mark.parametrize("scene", GLES_2_SCENES)
def test_a_gles_2_app_carries_on_as_if_never_frozen(scene):
    assert_survives_freezes(scene, GLES_2)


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
    result = vhud("--at", "2:inspect a.json", program("relinks"), env={"TEST_RELINK_UNTIL": 3})
    assert "using frame 4" in result.err
    assert read_json("a.json")["frame"] == 4


def test_a_frame_past_the_memory_budget_is_refused():
    result = vhud("--set", "freeze_budget_mib=1", "--at", "2:freeze", program("accumulates"))
    assert "freeze_budget_mib" in result.err
    assert result.out == run(program("accumulates")).out
