"""Seeded random frames. TEST_SEEDS=200 tries more of them."""

import os
import random
import re
from pathlib import Path

import pytest
from rig.marks import heavy_after
from rig.paths import VHUD, program
from rig.pictures import Picture
from rig.processes import Running, read_json, read_log, run, vhud
from rig.scenes import APIS, UNOPTIMIZED
from rig.waiting import wait_for

DRAWS_AT_AN_EQUAL_DEPTH = 39
SEEDS = range(1, 1 + int(os.environ.get("TEST_SEEDS", 4)))
# All of them when more are asked for.
FEW = len(SEEDS) if "TEST_SEEDS" in os.environ else 1
APP = program("replay/random_frames")
SMALL_AND_QUICK = UNOPTIMIZED | {"TEST_SIZE": "64x48"}
LOOKS = [
    "screenshot hud.png",
    "inspector assembly; screenshot hud.png",
    "pixel 9 9",
    "experiment 2x2 on; target look.png; experiment 2x2 off",
]
LOOK_AT_A_TEXTURE = "texture 1; level next; picture texture.png"
EXPERIMENTS = [
    "no-draws", "flat-shader", "overdraw", "2x2", "null-viewport", "no-blend", "no-filtering",
    "wireframe", "shader-map", "mip-colors",
]


def settings(seed, is_wide=True):
    api = ["es", "es2.0", "core", "compat"][seed % 4]
    return APIS[api] | SMALL_AND_QUICK | {"TEST_SEED": seed, "TEST_WIDE": int(is_wide)}


def without_names(out):
    """The state's checksum holds objects' names, which are the driver's to choose."""
    return re.sub(r" state \w+", "", out).splitlines()


def frames_of(out):
    """The lines of each whole frame."""
    return [without_names(lines) for lines in re.findall(r"(?s).*?errors [^\n]*\n", out)]


def kept(frames):
    """What the app reads of its caches, buffers and images."""
    return [line for frame in frames for line in frame if line.startswith("kept ")]


def assert_steps_are_the_frame_cut_short(env, frame, chance, looks, max_steps=None):
    vhud("--at", f"{frame}:inspect a.json; quit", APP, env=env)
    count = read_json("a.json")["draws"]
    assert (read_json("a.json")["frame"], read_json("a.json")["replay"]) == (frame, "exact")

    order = chance.sample(range(1, count + 1), count)[:max_steps]
    steps = "".join(f"draw {n}; target {n}.png; {chance.choice(looks)}; " for n in order)
    again = f"{frame + 1}:freeze; draw first; target look.png; resume"
    hosted = vhud("--at", f"{frame}:freeze; {steps} resume", "--at", again, APP, env=env)
    assert hosted.messages == []
    assert without_names(hosted.out) == without_names(run(APP, env=env).out)

    for number in order:
        run(APP, env=env | {"TEST_CUT": f"{frame}:{number}"})
        assert Picture(f"{number}.png") == Picture("cut.ppm"), f"draw {number}"


@pytest.mark.parametrize("seed", sorted({DRAWS_AT_AN_EQUAL_DEPTH, *SEEDS}))
def test_each_step_is_the_frame_cut_short_and_later_frames_are_unchanged(seed):
    chance = random.Random(seed)
    looks = [*LOOKS, LOOK_AT_A_TEXTURE]
    assert_steps_are_the_frame_cut_short(settings(seed, False), chance.randint(2, 5), chance, looks)


@pytest.mark.parametrize("seed", heavy_after(FEW, SEEDS))
def test_so_it_is_on_a_thread_that_does_not_present(seed):
    env = settings(seed, False) | {"TEST_SWAPPER": "thread"}
    assert_steps_are_the_frame_cut_short(env, 3, random.Random(seed), LOOKS, 6)


@pytest.mark.parametrize("seed", heavy_after(FEW, SEEDS[::-1]))
def test_frames_with_threads_maps_stores_and_caches_step_and_resume(seed):
    """The failed links refuse every fourth frame and the one after it."""
    chance = random.Random(seed)
    assert_steps_are_the_frame_cut_short(settings(seed), chance.choice([2, 6]), chance, LOOKS, 6)


@pytest.mark.parametrize("seed", heavy_after(FEW, SEEDS[::-1]))
def test_a_profile_passes_over_the_frames_that_it_would_harm(seed):
    hosted = vhud("--at", "4:profile p.json", APP, env=settings(seed))
    assert read_json("p.json")["frame"] == 6
    assert frames_of(hosted.out) == frames_of(run(APP, env=settings(seed)).out)


@pytest.mark.parametrize("seed", heavy_after(max(FEW, 4), range(max(FEW, len(EXPERIMENTS)))))
def test_an_experiment_leaves_nothing_behind(seed):
    last_altered = 16
    experiment = EXPERIMENTS[seed % len(EXPERIMENTS)]
    env = settings(seed) | {"TEST_FRAMES": last_altered + 3}
    off = f"{last_altered}:experiment {experiment} off"
    hosted = frames_of(vhud("--experiment", experiment, "--at", off, APP, env=env).out)
    alone = frames_of(run(APP, env=env).out)
    assert kept(hosted) == kept(alone)
    assert hosted[last_altered:] == alone[last_altered:]
    assert experiment != "no-draws" or hosted != alone


def run_until(is_done, env, *options):
    """The frames under vhud and alone, with a few more after `is_done`."""
    endless = env | {"TEST_FRAMES": 10**9, "TEST_REST_MS": 10}
    with Running(VHUD, *options, APP, env=endless) as app:
        wait_for(is_done, "vhud's work")
        count = len(frames_of(app.out)) + 4
        app.wait_for_output(f"frame {count + 1} ")
    assert "vhud" not in app.err
    return frames_of(app.out)[:count], frames_of(run(APP, env=env | {"TEST_FRAMES": count}).out)


@pytest.mark.parametrize("seed", heavy_after(FEW, SEEDS[::-1]))
def test_the_dashboards_sampling_changes_nothing(seed):
    def has_sampled():
        return sum(float(row["sampling_ms"] or 0) > 0 for row in read_log("log.csv")) >= 4

    hosted, alone = run_until(has_sampled, settings(seed), "--log", "log.csv")
    assert hosted == alone


@pytest.mark.parametrize("seed", heavy_after(FEW, SEEDS[::-1]))
def test_a_diagnosis_leaves_nothing_behind(seed):
    def has_verdict():
        return Path("d.json").exists() and "verdict" in Path("d.json").read_text()

    hosted, alone = run_until(has_verdict, settings(seed), "--at", "3:diagnose d.json")
    assert kept(hosted) == kept(alone)
    assert hosted[-2:] == alone[-2:]


def test_kept_depth_of_32_bits_is_put_back():
    env = APIS["compat"] | SMALL_AND_QUICK | {"TEST_SEED": 1, "TEST_DEPTH": "kept", "TEST_DEEP": 1}
    options = [word for n in range(2, 7) for word in ("--at", f"{n}:freeze; draw first; resume")]
    hosted = vhud(*options, APP, env=env)
    assert hosted.messages == []
    assert without_names(hosted.out) == without_names(run(APP, env=env).out)


def test_a_frame_that_needs_depth_which_cannot_be_copied_is_refused():
    env = APIS["es2.0"] | SMALL_AND_QUICK | {"TEST_SEED": 1, "TEST_DEPTH": "kept"}
    options = [word for n in range(2, 7) for word in ("--at", f"{n}:freeze; draw first; resume")]
    hosted = vhud(*options, APP, env=env)
    assert "that an earlier frame left, which the driver cannot copy" in hosted.err
    assert without_names(hosted.out) == without_names(run(APP, env=env).out)
