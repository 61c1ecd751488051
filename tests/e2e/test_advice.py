"""Each rule of advice speaks of its antipattern, and is silent once that is mended."""

import pytest
from rig.paths import program
from rig.processes import assert_undisturbed, read_json, vhud
from rig.scenes import COMPAT, FLAT_OUT

APP = program("has_an_antipattern")
SMALL = {"TEST_SIZE": "160x120"}

# The frames that it takes, the rule, and a part of its evidence.
ANTIPATTERNS = {
    "small_batches": (4, "Many small batches", "300 of 300 draws"),
    "mergeable": (2, "Draws that could be merged", "19 draws change nothing"),
    "redundant_state": (4, "Redundant state", "calls set state to what it is already"),
    "late_shader": (36, "Shaders built in mid-run", "frame 35, glCompileShader on shader"),
    "late_texture": (36, "Objects created in mid-run", "frame 35, glGenTextures on texture"),
    "finish": (4, "Stall", "glFinish comes before draw 2"),
    "read_back": (4, "Stall", "glReadPixels"),
    "query_wait": (4, "Stall", "glGetQueryObjectuiv"),
    "rewritten_buffer": (2, "Object rewritten while in use", "glBufferSubData on buffer 2"),
    "rewritten_texture": (2, "Object rewritten while in use", "glTexSubImage2D on texture 2"),
    "minified": (2, "Minified texture without mipmaps", "draw 1 shrinks texture 2 (256×256"),
    "minified_atlas": (2, "Minified texture without mipmaps", "draw 1"),
    "uncompressed": (2, "Large uncompressed texture", "(1024×1024 RGBA) takes 4.00 MiB"),
    "client_arrays": (2, "Client-side arrays", "1 of 1 draws"),
    "uncleared": (4, "Target not cleared", "draw 1 builds on what framebuffer 1 held"),
    "bound_twice": (4, "Target bound twice", "draw 3 builds on what the window held"),
    "leak": (271, "Objects keep growing", "fences has grown from 30 to 270 in 240 frames"),
}


def advice(app, frames, env):
    script = f"{frames}:console save a.json; quit"
    vhud("--mode", "console", "--at", script, app, env=FLAT_OUT | SMALL | env)
    messages = read_json("a.json")["messages"]
    assert [message for message in messages if message["kind"] == "error"] == []
    given = [message for message in messages if message["kind"] == "advice"]
    for message in given:
        assert message["stack"][0]["module"] == app.name, message["text"]
    return [message["text"] for message in given]


def titles(texts):
    return {text.split(":")[0] for text in texts}


@pytest.mark.parametrize("antipattern", ANTIPATTERNS)
def test_an_antipattern_gets_its_advice_until_it_is_mended(antipattern):
    frames, title, evidence = ANTIPATTERNS[antipattern]
    given = advice(APP, frames, {"TEST_ANTIPATTERN": antipattern})
    (text,) = [text for text in given if text.startswith(f"{title}: in frame ")]
    assert evidence in text
    mended = advice(APP, frames, {"TEST_ANTIPATTERN": antipattern, "TEST_MENDED": "yes"})
    assert title not in titles(mended)
    assert titles(mended) <= titles(given)


def test_glbegin_counts_as_client_side():
    assert "Client-side arrays" in titles(advice(program("fixed_function"), 2, COMPAT))


def test_a_finish_that_ends_the_frame_is_no_stall():
    script = ["--frame-end", "finish", "--at", "6:console save a.json; quit"]
    vhud(*script, program("never_swaps"), env=FLAT_OUT | {"TEST_END": "finish"})
    assert "Stall" not in titles(message["text"] for message in read_json("a.json")["messages"])


@pytest.mark.parametrize(
    "antipattern", ["minified", "rewritten_buffer", "client_arrays", "query_wait"]
)
def test_the_app_does_not_notice_the_audit(antipattern):
    assert_undisturbed(APP, "--mode", "console", env=SMALL | {"TEST_ANTIPATTERN": antipattern})
