"""A resume puts back what vhud changed and nothing else, or else the freeze is refused."""

import re
import pytest
from rig.paths import program
from rig.processes import assert_undisturbed, read_json, run, vhud
from rig.scenes import APIS, COMPAT, UNOPTIMIZED, frozen

SMALL = UNOPTIMIZED | {"TEST_SIZE": "64x48", "TEST_FRAMES": 6}
LOOKS = "draw first; inspector assembly; screenshot hud.png; draw next; pixel 9 9; target a.png"


def replay_path(name):
    return program(f"replay/{name}")


def assert_replays_exactly(name, env, looks=LOOKS):
    options = ["--at", f"3:freeze; inspect a.json; {looks}; resume"]
    assert_undisturbed(replay_path(name), *options, env=SMALL | env)
    assert read_json("a.json")["replay"] == "exact"


def assert_is_refused(env, cause):
    env = SMALL | env | {"TEST_FRAMES": 9}
    app = replay_path("writes_indirectly")
    hosted = vhud("--at", f"2:freeze; {LOOKS}; resume", app, env=env)
    assert len(hosted.messages) == 1 and cause in hosted.messages[0]
    assert hosted.out == run(app, env=env).out


@pytest.mark.parametrize("api, flushes", [("es", 0), ("core", 1)])
def test_replays_never_touch_memory_that_the_app_has_mapped(api, flushes):
    looks = f"{LOOKS}; experiment 2x2 on; target a.png; experiment 2x2 off; profile p.json"
    assert_replays_exactly("shares_its_maps", APIS[api] | {"TEST_FLUSH": flushes}, looks)


def test_the_matrix_mode_is_kept_under_mesas_threaded_dispatch():
    frozen("keeps_legacy_state", "draw 1", COMPAT | {"mesa_glthread": "true"})


def test_the_inspectors_name_the_apps_own_mapped_buffer():
    script = "3:freeze; draw 1; inspect a.json; resume"
    hosted = vhud("--at", script, replay_path("shares_its_maps"), env=SMALL)
    buffer = int(re.search(r"vertices in buffer (\d+)", hosted.out)[1])
    draw = read_json("a.json")["draw"]
    assert [attribute["buffer"] for attribute in draw["attributes"]] == [buffer]
    assert draw["index_buffer"] == buffer + 1


@pytest.mark.parametrize("api, case", [
    ("es", "buffer image"),
    ("core", "buffer image"),
    ("es", "swapped buffer image"),
    ("core", "many images"),
    ("es", "layered image"),
    ("core", "array of rows"),
    ("es", "view"),
    ("core", "view"),
    ("core", "late storage"),
    ("core", "packed results"),
    ("core", "feedback in turns"),
    ("compat", "pixel list"),
    ("compat", "automatic mipmaps"),
    ("compat", "client commands"),
    ("es", "deleted buffers"),
    ("core", "deleted buffers"),
    ("core", "deleted by a thread"),
])
def test_what_a_replay_writes_is_saved(api, case):
    assert_replays_exactly("writes_indirectly", APIS[api] | {"TEST_CASE": case})


@pytest.mark.parametrize("api, case, cause", [
    ("core", "orphaned buffer image", "has deleted its buffer"),
    ("core", "feedback count", "the vertex count that an earlier frame left"),
    ("core", "paused feedback", "transform feedback stays active"),
    ("compat", "copying list", "a display list that copies to a texture"),
    ("es", "orphaned binding", "another context has deleted it"),
    ("es", "failed link", "failed to link"),
    ("es", "exported image", "and then makes an EGLImage of it"),
    ("es", "two surfaces", "reads from one surface and draws to another"),
])
def test_what_cannot_be_saved_refuses_the_freeze(api, case, cause):
    assert_is_refused(APIS[api] | {"TEST_CASE": case}, cause)


def test_a_frame_that_draws_to_the_front_buffer_too_is_refused(x11):
    env = x11.env | APIS["compat"] | {"TEST_PLATFORM": "glx", "TEST_CASE": "front buffer"}
    assert_is_refused(env, "more than one of the window's colour buffers")


@pytest.mark.parametrize("api, case", [
    ("es", "rows"),
    ("es2.0", "rows"),
    ("compat", "odd formats"),
    ("compat", "volume"),
    ("gl2.1", "volume"),
    ("core", "blocks"),
    ("core", "block layers"),
    ("compat", "bits"),
])
def test_an_upload_is_copied_as_far_as_the_pixel_store_state_reaches(api, case):
    assert_replays_exactly("unpacks_pixels", APIS[api] | {"TEST_CASE": case})


@pytest.mark.parametrize("api", ["es", "compat"])
def test_rejected_calls_neither_crash_a_freeze_nor_reach_the_debug_callback(api):
    every_draw = "; ".join(f"draw {n}; screenshot hud.png; inspect b.json" for n in range(1, 6))
    looks = f"{LOOKS}; {every_draw}; inspector calls; screenshot hud.png; profile"
    assert_replays_exactly("makes_bad_calls", APIS[api], looks)
