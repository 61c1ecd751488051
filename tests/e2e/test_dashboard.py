"""What the HUD looks like, on a pbuffer."""

from pathlib import Path

import numpy
import pytest
from rig.marks import heavy_after
from rig.paths import program
from rig.pictures import Picture
from rig.processes import assert_undisturbed, vhud
from rig.scenes import ROOMY

pytestmark = pytest.mark.core


def screenshot(*options, app="six_steps", commands="", env=None):
    result = vhud(*options, "--at", f"4:{commands}; screenshot hud.png", program(app), env=env)
    assert result.messages == []
    return Picture("hud.png")


@pytest.mark.parametrize("size", heavy_after(2, ["800x600", "1280x720", "3840x2160"]))
def test_the_dashboard_is_legible_at_any_size(size):
    hud = screenshot("--frames", 4, env={"TEST_SIZE": size})
    assert hud.under("draws", 6) == "6"
    assert hud.under("triangles", 9) == "12"
    assert hud.under("frame time", 10).endswith(" ms")
    assert hud.shows("OpenGL ES") and hud.shows("fps") and hud.shows("max 6")


def test_the_dashboard_is_legible_over_white():
    assert screenshot(app="batch_sizes").under("triangles", 9) == "4,098"


def test_text_keeps_its_share_of_the_surface():
    shares = []
    for size in ("1280x720", "3840x2160"):
        hud = screenshot("--frames", 4, env={"TEST_SIZE": size})
        shares.append(hud.find_all("triangles")[0][0] / hud.size[0])
    assert shares[0] == pytest.approx(shares[1], rel=0.08)


def test_the_first_frame_has_no_frame_time():
    vhud("--at", "1:screenshot hud.png", program("six_steps"))
    assert Picture("hud.png").under("frame time", 10) == "n/a"


def test_hidden_leaves_the_frame_as_it_is():
    assert screenshot("--mode", "hidden", commands="target app.png") == Picture("app.png")


def test_panels_can_be_switched_off():
    hud = screenshot(commands="panel info off; panel timing off", env=ROOMY)
    assert hud.shows("max 6") and not hud.shows("triangles") and not hud.shows("frame time")


def test_compact_shows_the_draws():
    assert screenshot("--mode", "compact").shows("6 draws")


def test_the_help_lists_the_keys():
    hud = screenshot(commands="panel help on")
    assert hud.shows("null viewport") and hud.shows("freeze or resume")


def without_freetype():
    Path("libfreetype.so.6").write_text("")
    return {"LD_LIBRARY_PATH": Path.cwd()}


def test_stb_truetype_takes_over_where_freetype_is_missing():
    size = {"TEST_SIZE": "1920x1080"}
    freetype = screenshot("--set", "font_engine=freetype", env=size)
    stb = screenshot("--set", "font_engine=stb", env=size)
    fallback = screenshot(env=size | without_freetype())
    x, y = freetype.find_all("triangles")[0]
    words = [hud.crop(100, 50, x, y) for hud in (freetype, stb, fallback)]
    assert words[1] == words[2] and words[0] != words[1]
    likeness = numpy.corrcoef(words[0].pixels.ravel(), words[1].pixels.ravel())[0, 1]
    assert likeness > 0.8


@pytest.mark.parametrize("mode", ["dashboard", "compact", "hidden"])
def test_the_app_sees_nothing_of_the_hud(mode):
    assert_undisturbed(program("accumulates"), "--mode", mode)
