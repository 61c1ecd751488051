"""Seeded random frames. TEST_SEEDS=200 tries more of them."""

import os
import random
import re

import pytest
from rig.paths import program
from rig.pictures import Picture
from rig.processes import read_json, run, vhud
from rig.scenes import APIS

DRAWS_AT_AN_EQUAL_DEPTH = 39
SEEDS = sorted({DRAWS_AT_AN_EQUAL_DEPTH, *range(1, 1 + int(os.environ.get("TEST_SEEDS", 4)))})
APP = program("random_frames")
# Compiling the many shaders is most of the time, and llvmpipe can skip optimising them.
SMALL_AND_QUICK = {"TEST_SIZE": "64x48", "GALLIVM_PERF": "nopt"}
LOOKS = [
    "screenshot look.png",
    "inspector assembly; screenshot look.png",
    "pixel 9 9",
    "texture 1; level next; picture look.png",
    "experiment 2x2 on; target look.png; experiment 2x2 off",
]


def without_names(out):
    """The state's checksum holds objects' names, which are the driver's to choose."""
    return re.sub(r" state \w+", "", out).splitlines()


@pytest.mark.parametrize("seed", SEEDS)
def test_each_step_is_the_frame_cut_short_and_later_frames_are_unchanged(seed):
    chance = random.Random(seed)
    api = ["es", "es2.0", "core", "compat"][seed % 4]
    env = APIS[api] | SMALL_AND_QUICK | {"TEST_SEED": seed}
    frame = chance.randint(2, 5)
    vhud("--at", f"{frame}:inspect a.json; quit", APP, env=env)
    count = read_json("a.json")["draws"]
    assert read_json("a.json")["replay"] == "exact"

    order = chance.sample(range(1, count + 1), count)
    steps = "".join(f"draw {n}; target {n}.png; {chance.choice(LOOKS)}; " for n in order)
    again = f"{frame + 1}:freeze; draw first; target look.png; resume"
    hosted = vhud("--at", f"{frame}:freeze; {steps} resume", "--at", again, APP, env=env)
    assert hosted.messages == []
    assert without_names(hosted.out) == without_names(run(APP, env=env).out)

    for number in order:
        run(APP, env=env | {"TEST_CUT": f"{frame}:{number}"})
        assert Picture(f"{number}.png") == Picture("cut.ppm"), f"draw {number} on {api}"


def test_a_frame_that_needs_depth_which_cannot_be_copied_is_refused():
    env = APIS["es2.0"] | SMALL_AND_QUICK | {"TEST_SEED": 1, "TEST_DEPTH": "kept"}
    options = [word for n in range(2, 7) for word in ("--at", f"{n}:freeze; draw first; resume")]
    hosted = vhud(*options, APP, env=env)
    assert "that an earlier frame left, which the driver cannot copy" in hosted.err
    assert without_names(hosted.out) == without_names(run(APP, env=env).out)
