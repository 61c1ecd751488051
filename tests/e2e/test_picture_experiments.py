"""The experiments that change how the frame looks."""

import pytest
from rig.paths import program
from rig.pictures import Picture
from rig.processes import read_json, run, vhud
from rig.scenes import APIS, COMPAT

APP = program("has_layers")
NAMES = ["wireframe", "overdraw", "shader-map", "mip-colors", "no-blend", "no-filtering"]
SMALL = {"TEST_SIZE": "128x128"}
QUARTERS = [(0.3, 0.1), (0.7, 0.1), (0.3, 0.6), (0.72, 0.6)]
RED, GREEN, BLUE = (255, 0, 0), (0, 255, 0), (0, 0, 255)
ONE_LAYER, TWO_LAYERS = (64, 24, 8), (128, 48, 16)
LEVEL_0, LEVEL_2 = (0x22, 0x22, 0x88), (0xBB, 0x33, 0x00)


def quarters(path):
    return [Picture(path).at(*place) for place in QUARTERS]


def switch(names, state):
    return "; ".join(f"experiment {name} {state}" for name in names)


def try_each(env):
    """Each alone for a frame, then all at once, and each again on a frozen frame."""
    script = []
    for frame, names in enumerate([*([name] for name in NAMES), NAMES], 3):
        commands = f"{switch(names, 'on')}; target {frame}.png; {switch(names, 'off')}"
        script += ["--at", f"{frame}:{commands}"]
    steps = (f"{switch([n], 'on')}; target {n}.png; {switch([n], 'off')}" for n in NAMES)
    script += ["--at", f"10:freeze; {'; '.join(steps)}; resume"]
    env = SMALL | env | {"TEST_FRAMES": 11}
    hosted, alone = vhud(*script, APP, env=env), run(APP, env=env)
    lines = zip(hosted.out.splitlines(), alone.out.splitlines(), strict=True)
    changed = [line.split(" pixels")[0] for line, same in lines if line != same]
    assert changed == [f"frame {frame}" for frame in range(3, 10)], "only pixels, and only then"
    assert hosted.err == ""
    for frame, name in enumerate(NAMES, 3):
        assert Picture(f"{name}.png") == Picture(f"{frame}.png"), f"{name}, frozen and live"


@pytest.mark.parametrize("env", [*APIS.values(), {"TEST_SAMPLER": "yes"}], ids=[*APIS, "sampler"])
def test_each_shows_what_it_says_and_nothing_else_changes(env):
    try_each(env)
    wires = Picture("wireframe.png")
    assert quarters("wireframe.png") == [BLUE] * 4 and RED in wires.colors()
    assert any(wires.at(0.25, 0.75 + step / 128) == (128, 128, 128) for step in (-1, 0, 1))
    assert quarters("overdraw.png") == [ONE_LAYER, TWO_LAYERS, ONE_LAYER, ONE_LAYER]
    flat, _, large, stripes = quarters("shader-map.png")
    hatched = [Picture("shader-map.png").at(0.6 + step / 128, 0.1) for step in range(8)]
    assert large == stripes and hatched.count(flat) == 6 and len({large, *hatched}) == 3
    assert quarters("mip-colors.png")[::2] == [RED, LEVEL_2]
    assert quarters("mip-colors.png")[3] == LEVEL_0
    assert quarters("no-blend.png")[1] == GREEN
    assert quarters("no-filtering.png")[3] == (0, 0, 0) != quarters("no-blend.png")[3]


def test_a_post_processing_pass_is_left_to_show_the_scene():
    try_each({"TEST_POST": "yes"})
    assert quarters("overdraw.png")[1] == tuple(255 - value for value in TWO_LAYERS)


@pytest.mark.parametrize("post", ["no", "yes"])
def test_overdraw_has_a_legend_and_a_mean(post):
    script = "3:screenshot live.png; freeze; draw 3; page prev; screenshot frozen.png; resume"
    vhud("--experiment", "overdraw", "--at", script, APP, env={"TEST_POST": post})
    assert Picture("live.png").shows("mean 1.25×") and Picture("live.png").shows("31+")
    assert Picture("frozen.png").shows("mean 0.750×")


@pytest.mark.parametrize(
    "way, mean", [("blended", "1.06×"), ("atlas", "1.00×"), ("kept", "n/a"), ("partial", "n/a")]
)
def test_a_sparse_layer_is_not_the_screens_overdraw(way, mean):
    options = ["--experiment", "overdraw", "--at", "8:screenshot hud.png"]
    vhud(*options, program("composites_a_layer"), env={"TEST_WAY": way})
    assert Picture("hud.png").shows(f"mean {mean}")


def test_the_colours_of_a_spared_layer_are_not_counted_as_layers():
    options = ["--experiment", "overdraw", "--at", "2:screenshot hud.png"]
    vhud(*options, program("composites_a_layer"), env={"TEST_WAY": "blended"})
    assert Picture("hud.png").shows("mean n/a")


@pytest.mark.parametrize("way, mean", [("atlas", pytest.approx(1, abs=0.02)), ("partial", None)])
def test_nor_is_it_a_profiles_overdraw(way, mean):
    vhud("--at", "3:profile p.json", program("composites_a_layer"), env={"TEST_WAY": way})
    assert read_json("p.json")["overdraw"] == mean


def test_the_other_legends():
    script = "2:screenshot a.png; experiment shader-map off; screenshot b.png"
    vhud("--experiment", "shader-map", "--experiment", "mip-colors", "--at", script, APP)
    assert Picture("a.png").line_of("programs") == "3" and Picture("b.png").shows("mip level")


@pytest.mark.parametrize("name", NAMES)
def test_a_frame_recorded_under_one_replays_exactly(name):
    env = SMALL | {"TEST_POST": "yes"}
    vhud("--experiment", name, "--at", "3:inspect a.json; quit", APP, env=env)
    assert read_json("a.json")["replay"] == "exact"


@pytest.mark.parametrize(
    "scene, env",
    [
        ("fixed_function", COMPAT),
        ("keeps_legacy_state", COMPAT),
        ("sampler_kinds", {}),
        ("ways_to_draw", {}),
        ("leaves_an_error", {}),
        ("chooses_own_names", {}),
        ("multisampled", {}),
    ],
)
def test_all_at_once_change_only_pixels(scene, env):
    options = [word for name in NAMES for word in ("--experiment", name)]
    hosted, alone = vhud(*options, program(scene), env=env), run(program(scene), env=env)
    lines = zip(hosted.out.splitlines(), alone.out.splitlines(), strict=True)
    assert [line for line, same in lines if line != same and " pixels " not in line] == []
    assert hosted.err == alone.err
