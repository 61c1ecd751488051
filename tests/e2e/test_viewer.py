"""The frozen picture: the outline, attachments, textures, and the history of a pixel."""

import numpy
import pytest
from rig.pictures import Picture
from rig.processes import read_json
from rig.scenes import APIS, COMPAT, frozen

ORANGE = (255, 140, 0)


@pytest.mark.parametrize("api", APIS)
def test_the_selected_draw_is_outlined_in_orange(api):
    frozen("six_steps", "draw 2; picture on.png; highlight off; picture off.png", APIS[api])
    wires = (Picture("on.png").pixels == ORANGE).all(axis=2)
    rows, columns = numpy.nonzero(wires)
    bounds = numpy.array([columns.min(), columns.max(), rows.min()])
    assert abs(bounds - [160, 320, 240]).max() <= 1
    assert wires[358:363, 240].any(), "the diagonal between its two triangles"
    assert not wires[300, 200], "it is not filled"
    assert ORANGE not in Picture("off.png").colors()


def test_a_display_list_is_outlined_where_it_drew():
    frozen("keeps_legacy_state", "draw 1; picture on.png; target plain.png", COMPAT)
    wires = numpy.nonzero((Picture("on.png").pixels == ORANGE).all(axis=2))[1]
    drawn = numpy.nonzero((Picture("plain.png").pixels != (32, 32, 32)).any(axis=2))[1]
    assert abs(wires.min() - drawn.min()) <= 1 and abs(wires.max() - drawn.max()) <= 1


@pytest.mark.parametrize("api", ["es", "core"])
@pytest.mark.parametrize("samples", [0, 4])
def test_each_attachment_can_be_read_out(api, samples):
    wanted = {"color0": "0 255 0 ", "color1": "2.5 -1 0.25 1", "depth": "0.75", "stencil": "201"}
    script = "; ".join(f"attachment {name}; cursor 40 22; screenshot {name}.png" for name in wanted)
    frozen("has_much_to_inspect", script, APIS[api] | {"TEST_SAMPLES": samples})
    for name, value in wanted.items():
        assert value in Picture(f"{name}.png").after("40 22", 18)


@pytest.mark.parametrize("api", ["es", "compat"])
def test_the_windows_depth_and_stencil_can_be_read(api):
    script = "attachment depth; pixel 320 240 d.json; attachment stencil; pixel 320 240 s.json"
    frozen("rejects_fragments", script, APIS[api])
    assert read_json("d.json")["draws"][0]["after"] == [pytest.approx(0.5, abs=1e-6)]
    assert read_json("s.json")["events"][0]["after"] == [5]


@pytest.mark.parametrize("api", ["es", "core"])
@pytest.mark.parametrize("texels", ["renderable", "unrenderable"])
def test_a_texture_is_shown_by_level_layer_and_channel(api, texels):
    env = APIS[api] | {"TEST_TEXELS": texels}
    frozen("has_much_to_inspect", "inspect a.json", env)
    labels = [texture["label"] for texture in read_json("a.json")["draw"]["textures"]]
    views = [("cube", 0, face) for face in range(6)]
    views += [("cube", 1, 3), ("layers", 1, 2), ("volume", 0, 3), ("volume", 1, 1)]
    script = "".join(
        f"texture {labels.index(name) + 1}; level {level}; layer {layer}; picture {i}.png; "
        for i, (name, level, layer) in enumerate(views)
    )
    script += "channel green; picture green.png; channel rgb; "
    script += f"texture {labels.index('packed_texels') + 1}; picture packed.png"
    frozen("has_much_to_inspect", script, env)
    for i, (_, level, layer) in enumerate(views):
        picture = Picture(f"{i}.png")
        assert picture.size == (4 >> level, 4 >> level)
        assert picture.at(0, 0.99) == pytest.approx((layer * 255 / 8, level * 255, 255), abs=1)
        assert picture.at(0.99, 0)[2] == 0, "only the first texel is blue"
    assert Picture("green.png").colors() == {(255, 255, 255)}
    assert Picture("packed.png").colors() == {(255, 2, 2)}


def test_zoom_enlarges_around_the_cursor():
    frozen("six_steps", "cursor 80 400; screenshot fit.png; zoom 16; screenshot near.png")
    assert {(255, 0, 0), (0, 255, 0)} <= Picture("fit.png").colors()
    near = Picture("near.png")
    assert near.shows("zoom 16") and (0, 255, 0) not in near.colors()
    assert near.after("80 400", 16).endswith("255 0 0 255")


@pytest.mark.parametrize("api", APIS)
def test_pixel_history_names_the_test_that_rejected_each_draw(api):
    frozen("rejects_fragments", "pixel 320 240 p.json; screenshot hud.png", APIS[api])
    history = read_json("p.json")
    assert [(touch["index"], touch["rejected_by"]) for touch in history["draws"]] == [
        (1, None),
        (3, "cull"),
        (4, "scissor"),
        (5, "discard"),
        (6, "stencil"),
        (7, "depth"),
        (8, "mask"),
        (9, None),
    ]
    clear, first, *rejected, last = history["events"]
    assert (clear["call"], clear["after"]) == ("glClear", [16, 32, 48, 255])
    assert (first["before"], first["after"]) == (clear["after"], [255, 0, 0, 255])
    assert all(touch["before"] == touch["after"] == first["after"] for touch in rejected)
    assert last["after"] == [255, 0, 255, 255]
    assert Picture("hud.png").shows("draw 7 failed the depth test")


def test_pixel_history_counts_from_the_top_left_of_the_shown_target():
    frozen("six_steps", "draw 4; pixel 5 2 top.json; pixel 5 30 bottom.json")
    assert [touch["index"] for touch in read_json("top.json")["draws"]] == [3]
    assert [touch["index"] for touch in read_json("bottom.json")["draws"]] == [4]


def test_pixel_history_knows_the_alpha_test_and_display_lists():
    frozen("keeps_legacy_state", "pixel 330 240 p.json", COMPAT)
    fates = [(touch["index"], touch["rejected_by"]) for touch in read_json("p.json")["draws"]]
    assert fates == [(1, None), (3, "alpha"), (4, None)]


def test_without_occlusion_queries_the_history_says_that_it_is_partial():
    env = APIS["es2.0"] | {"MESA_EXTENSION_OVERRIDE": "-GL_EXT_occlusion_query_boolean"}
    frozen("rejects_fragments", "pixel 320 240 p.json", env)
    history = read_json("p.json")
    assert not history["lists_rejected"]
    assert [touch["index"] for touch in history["draws"]] == [1, 9]
