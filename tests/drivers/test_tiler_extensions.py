"""Multiview and multisampled rendering to textures, which the system's llvmpipe lacks."""

import pytest
from rig.drivers import DRIVERS
from rig.extensions import GREEN, LAYER_PIXELS, SMALL, YELLOW
from rig.extensions import check_layers, check_strokes, fates, look_at
from rig.paths import program
from rig.pictures import Picture
from rig.processes import assert_undisturbed, read_json, vhud
from rig.scenes import APIS

pytestmark = pytest.mark.heavy


@pytest.mark.parametrize("driver, clears", [("zink", "no"), ("zink-25", "no"), ("zink-25", "yes")])
def test_multisampled_rendering_to_a_texture_replays(driver, clears):
    check_strokes(DRIVERS[driver].env | {"TEST_CASE": "implicit resolve", "TEST_CLEAR": clears})


@pytest.mark.parametrize("driver", ["zink", "zink-25"])
@pytest.mark.parametrize("api", ["es", "es2.0"])
def test_a_multisampled_attachment_from_before_the_frame_is_put_back(driver, api):
    check_strokes(DRIVERS[driver].env | APIS[api] | {"TEST_CASE": "kept implicit resolve"})


@pytest.mark.parametrize("driver", ["llvmpipe-25", "zink-25"])
def test_each_view_has_its_own_picture_and_history(driver):
    pixels = check_layers(DRIVERS[driver].env | {"TEST_CASE": "views"})
    assert set(pixels) <= {LAYER_PIXELS, None}


def test_layers_are_not_taken_for_the_views_that_they_replace():
    check_layers(DRIVERS["llvmpipe-25"].env | {"TEST_CASE": "array after views"})
    color = read_json("frame.json")["draw"]["target"]["attachments"][0]
    assert (color["layers"], color["views"]) == (6, 0)


def test_multisampled_views_replay():
    commands = "draw 3; target 1.png; pixel 9 0 1.json; layer 2; target 2.png; pixel 9 0 2.json"
    env = DRIVERS["zink-25"].env | {"TEST_CASE": "multisampled views"}
    look_at("draws_to_layers", f"{commands}; profile", env)
    assert [Picture(f"{n}.png").colors() for n in (1, 2)] == [{GREEN}, {YELLOW}]
    assert fates("1.json") == {1: None, 4: None}
    assert fates("2.json") == {2: None, 3: None, 4: None}
    assert not read_json("1.json")["lists_rejected"]


def test_only_the_attached_views_can_be_chosen():
    env = SMALL | DRIVERS["llvmpipe-25"].env | {"TEST_CASE": "views"}
    hosted = vhud("--at", "3:freeze; layer 0; resume", program("replay/draws_to_layers"), env=env)
    assert "there is no layer 0; the range is 1-2" in hosted.err


def test_the_dashboard_leaves_a_multiview_app_alone():
    env = DRIVERS["llvmpipe-25"].env | {"TEST_CASE": "views", "TEST_FRAMES": 40}
    assert_undisturbed(program("replay/draws_to_layers"), env=env)
