"""What the inspectors say of a draw, in the file and on the screen."""

import pytest
from rig.paths import program
from rig.pictures import Picture
from rig.processes import read_json, vhud
from rig.scenes import APIS, COMPAT, frozen


@pytest.fixture
def draw():
    frozen("has_much_to_inspect", "inspect a.json")
    return read_json("a.json")["draw"]


def values(uniforms):
    return {uniform["name"]: uniform["value"] for uniform in uniforms}


def test_vertex_assembly(draw):
    assert draw["arguments"] == {
        "mode": "GL_TRIANGLES", "count": "3", "type": "GL_UNSIGNED_SHORT", "indices": "2"
    }
    names = [attribute["name"] for attribute in draw["attributes"]]
    shade = draw["attributes"][names.index("shade")]
    wanted = {"type": "GL_UNSIGNED_BYTE", "normalized": True, "stride": 12, "offset": 8}
    assert wanted.items() <= shade.items()
    assert [vertex["index"] for vertex in draw["vertices"]] == [2, 0, 1]
    first = dict(zip(names, draw["vertices"][0]["values"]))
    assert first == {"position": [0, 1], "shade": [0, 1, 0, 0.2]}


def test_shaders(draw):
    (block,) = draw["program"]["blocks"]
    assert (draw["label"], draw["group"], block["name"]) == ("inked", "triangles", "Placing")
    assert values(draw["program"]["uniforms"])["which"] == [1]
    assert values(block["uniforms"]) == {
        "turn": [0.75, 0.125, 0, 0.75], "shifts[0]": [-0.875] * 2, "shifts[1]": [0.125] * 2
    }
    keys = ("type", "width", "depth", "levels", "format")
    assert {each["label"]: [each[key] for key in keys] for each in draw["textures"]} == {
        "cube": ["cube", 4, 1, 2, "GL_RGBA16F"],
        "layers": ["2D array", 4, 3, 2, "GL_RGBA16F"],
        "volume": ["3D", 4, 4, 2, "GL_RGBA16F"],
        "packed_texels": ["2D", 4, 1, 1, "GL_COMPRESSED_RGB8_ETC2"],
    }


def test_raster_operations(draw):
    assert {each["attachment"]: each["format"] for each in draw["target"]["attachments"]} == {
        "color0": "GL_RGBA8",
        "color1": "GL_RGBA16F",
        "depth": "GL_DEPTH24_STENCIL8",
        "stencil": "GL_DEPTH24_STENCIL8",
    }
    assert draw["state"]["stencil_front_function"] == ["GL_ALWAYS", 201, 255]


def test_what_changed_and_the_calls_in_between(draw):
    assert [(each["name"], each["was"], each["now"]) for each in draw["changed"]] == [
        ("which", "0", "1"),
        ("front_function", "ALWAYS 200 255", "ALWAYS 201 255"),
        ("back_function", "ALWAYS 200 255", "ALWAYS 201 255"),
    ]
    calls = {call["call"]: call["arguments"] for call in draw["calls"]}
    assert list(calls) == ["glGetUniformLocation", "glUniform1i", "glStencilFunc", "glDrawElements"]
    assert calls["glGetUniformLocation"]["name"] == '"which"'
    assert calls["glStencilFunc"] == {"func": "GL_ALWAYS", "ref": "201", "mask": "255"}


def test_the_screen_shows_each_inspector():
    wanted = {
        "draw": ["G-buffer", "triangles", "inked", "glClear", "2D array 4×4×3", "2 mips, RGBA16F"],
        "assembly": ["stride 12", "shade 0 1 0 0.2", "mesh"],
        "vertex": ["uniform block Placing", "0.125 0.125", "#version 300 es"],
        "fragment": ["weight", "unit 0: cube"],
        "raster": ["RGBA16F 64×64", "STENCIL8 64×64"],
        "calls": ["since draw 1", "glStencilFunc(GL_ALWAYS, 201, 255)"],
    }
    script = "; ".join(f"inspector {name}; screenshot {name}.png" for name in wanted)
    frozen("has_much_to_inspect", script, {"TEST_SIZE": "1280x720"})
    for name, texts in wanted.items():
        screen = Picture(f"{name}.png")
        assert [text for text in texts if not screen.shows(text)] == []
    amber = (255, 190, 50)
    x, y = Picture("vertex.png").find_all("which")[0]
    assert amber in Picture("vertex.png").crop(x, 8, 0, y).colors(), "a change is marked"


def test_fixed_function_state_and_immediate_calls():
    frozen("fixed_function", "draw 1; inspect 1.json; draw 2; inspect 2.json", COMPAT)
    first, second = read_json("1.json")["draw"], read_json("2.json")["draw"]
    assert [call["arguments"] for call in first["calls"] if call["call"] == "glVertex2f"][2] == {
        "x": "1", "y": "1"
    }
    assert {"mask": "GL_COLOR_BUFFER_BIT"} in [call["arguments"] for call in first["calls"]]
    assert values(second["program"]["uniforms"])["gl_ModelViewMatrix"][12] == 1
    assert [vertex["values"] for vertex in second["vertices"]][1:3] == [[[1, 0]], [[1, 1]]]


def test_storage_blocks_doubles_and_indirect_draws():
    frozen("uses_direct_state", "draw 1; inspect a.json", APIS["core"], frame=6)
    draw = read_json("a.json")["draw"]
    assert values(draw["program"]["uniforms"])["shift"] == [-0.5]
    assert values(draw["program"]["blocks"][0]["uniforms"]) == {"count": [0.5]}
    assert [vertex["values"][0] for vertex in draw["vertices"]] == [[0, 0], [1, 0], [0, 1]]


@pytest.mark.parametrize("api", ["es", "core"])
def test_a_texture_lacks_the_mipmaps_that_come_later_in_the_frame(api):
    script = "3:freeze; draw 3; inspect a.json; quit"
    vhud("--at", script, program("short_lived_objects"), env=APIS[api])
    assert read_json("a.json")["draw"]["textures"][0]["levels"] == 1


def test_each_mistake_gets_its_warning_and_leads_to_its_draw():
    script = "inspect a.json; warning 4; inspect b.json; screenshot hud.png"
    frozen("makes_mistakes", f"{script}; warning next; inspect c.json")
    warnings = read_json("a.json")["warnings"]
    assert [(warning["rule"], warning["draws"]) for warning in warnings] == [
        ("gl-error", [2]),
        ("empty-draw", [3]),
        ("invisible", [4]),
        ("incomplete-texture", [5]),
        ("nan-uniform", [6]),
        ("feedback-loop", [7]),
        ("missing-buffer", [8]),
        ("out-of-range", [9]),
        ("unbacked-block", [10]),
    ]
    assert warnings[0]["text"] == "glDepthFunc(GL_TEXTURE_2D) raised GL_INVALID_ENUM"
    assert [read_json(f"{name}.json")["draw"]["index"] for name in "bc"] == [5, 6]
    assert Picture("hud.png").shows("draw 4: its viewport is empty")


@pytest.mark.parametrize("scene", ["six_steps", "has_much_to_inspect", "rejects_fragments"])
def test_a_sound_frame_has_no_warnings(scene):
    frozen(scene, "inspect a.json")
    assert read_json("a.json")["warnings"] == []


def test_passes_end_where_the_target_changes():
    moves = {"first": 2, "next": 4, "last": 6, "prev": 4}
    frozen("six_steps", "; ".join(f"pass {move}; inspect {move}.json" for move in moves))
    assert {move: read_json(f"{move}.json")["draw"]["index"] for move in moves} == moves


@pytest.mark.parametrize(
    "command, words",
    [
        ("texture 3", "there is no texture 3; the range is 0-1"),
        ("level 1", "no texture is on show"),
        ("attachment color3", "the draw's target has no color3"),
        ("pixel 640 0", "there is no pixel 640 0; the image is 640×480"),
        ("warning 1", "the frame has no warnings"),
        ("shader load nowhere", "there is no "),
    ],
)
def test_a_command_that_cannot_be_met_says_why(command, words):
    result = vhud("--at", f"3:freeze; {command}; quit", program("six_steps"), status=1)
    assert len(result.messages) == 1 and words in result.messages[0]


@pytest.mark.parametrize(
    "command", ["pixel 3", "pixel -1 2", "zoom 0", "speed -1", "speed 1,5", "shader save"]
)
def test_a_malformed_command_is_refused_before_the_app_starts(command):
    result = vhud("--at", f"3:{command}", program("six_steps"), status=125)
    assert f"usage: {command.split()[0]}" in result.err and result.out == ""


def test_the_sample_mask_is_saved_on_a_context_without_compute_shaders():
    env = APIS["core"] | {
        "MESA_GL_VERSION_OVERRIDE": "3.3",
        "MESA_EXTENSION_OVERRIDE": "-GL_ARB_ES3_1_compatibility",
    }
    frozen("six_steps", "draw 1; inspect a.json", env)
    assert read_json("a.json")["draw"]["state"]["sample_mask"] is False
