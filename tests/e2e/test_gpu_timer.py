"""Where the GPU's timestamps are trusted, on a made-up GPU."""

import re

import pytest
from rig.paths import program
from rig.processes import read_json, vhud
from rig.scenes import APIS, FLAT_OUT

APP = program("many_draws")
MADE_UP_GPU = FLAT_OUT | APIS["core"] | {
    "LD_PRELOAD": program("starving_gpu.so"),
    "force_gl_renderer": "A Card",
    "TEST_DRAWS": 10,
}


@pytest.mark.parametrize(
    "env, trusted",
    [
        ({}, "anywhere"),
        ({"TEST_STAMPS": "no_vertices"}, "only between passes"),
        ({"TEST_STAMPS": "last_tile"}, "only between passes"),
        ({"TEST_STAMPS": "flushing"}, "only between passes"),
        ({"force_gl_renderer": "V3D 4.2"}, "only between passes"),
        ({"TEST_STAMPS": "slow"}, "nowhere"),
    ],
    ids=str,
)
def test_one_calibration_decides_live_and_frozen(env, trusted):
    script = ["--set", "log_level=debug", "--at", "4:profile a.json; quit"]
    said = vhud(*script, APP, env=MADE_UP_GPU | env).err
    assert re.findall(r"are trusted ([a-z ]+), because", said) == [trusted]
    assert said.count("fragment work takes") <= 2
    assert said.index("are trusted") < said.index("the profile takes")
    assert read_json("a.json")["timer"] == ("query" if trusted == "anywhere" else "finish")
