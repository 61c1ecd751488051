"""llvmpipe can free a fence that a raster thread still holds, but not under vhud."""

import pytest
from rig import gpu
from rig.paths import program
from rig.processes import read_json, run, vhud
from rig.scenes import APIS

RACE = "freed while locked"


@pytest.fixture
def racy():
    gpu.leave_out("it is about llvmpipe")
    shim = program("late_rasterizer.so")
    return {"LD_PRELOAD": shim, "LP_NUM_THREADS": 1, "TEST_SIZE": "64x64", "TEST_FRAMES": 4}


@pytest.mark.core
def test_the_apps_readbacks_meet_the_fence_race_only_without_vhud(racy):
    app = program("hazards/keeps_results")
    assert RACE in run(app, env=racy).out
    hosted = vhud(app, env=racy).out
    assert RACE not in hosted and hosted.endswith("closed\n")


@pytest.mark.parametrize("api", ["es2.0", "es"])
def test_a_profiles_waits_never_meet_it(racy, api):
    env = racy | APIS[api] | {"TEST_DRAWS": 40}
    assert RACE not in vhud("--at", "2:profile a.json; quit", program("many_draws"), env=env).out
    assert read_json("a.json")["complete"]
