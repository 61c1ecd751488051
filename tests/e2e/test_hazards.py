"""vhud draws in the app's context only where it can put all back, and leaves the app its names."""

import itertools

import pytest
from rig.marks import heavy_after
from rig.paths import VHUD, program
from rig.processes import Running, assert_undisturbed, read_log, run, vhud
from rig.scenes import APIS, COMPAT
from rig.waiting import wait_for

HOLDS = program("hazards/holds_a_program")
NAMES = program("hazards/makes_names")
LOSSES = ["relink", "binary", "delete", "stage"]
SMALL = {"TEST_SIZE": "96x96"}
REUSED_NAMES = {"force_gl_names_reuse": "true"}


def sampled_and_alone(app, env):
    """What the app says until two samples have been taken under the default dashboard."""

    def sampled():
        return [int(row["frame"]) for row in read_log("log.csv") if float(row["sampling_ms"] or 0)]

    endless = {"TEST_FRAMES": 10**9, "TEST_REST_MS": 15}
    with Running(VHUD, "--log", "log.csv", app, env=env | endless) as hosted:
        wait_for(lambda: len(sampled()) >= 4, "four sampled frames")
        last_frame = sampled()[3] + 12
        hosted.wait_for_output(f"frame {last_frame + 1} ")
    alone = run(app, env=env | {"TEST_FRAMES": last_frame}).out.splitlines()[:-1]
    return hosted.out.splitlines()[: len(alone)], alone


def assert_few_are_used(hosted, alone, most):
    def names_in(lines):
        rows = [line.split()[1:] for line in lines if line.startswith("names")]
        return [int(word) for row in rows for word in row]

    shifts = [name - same for name, same in zip(names_in(hosted), names_in(alone), strict=True)]
    # A driver that gives deleted names out again may hand the app one that vhud held earlier.
    assert max(map(abs, shifts)) <= most


@pytest.mark.parametrize(
    "app, env",
    heavy_after(
        4,
        [
            (HOLDS, {"TEST_LOSS": "relink"}),
            (program("hazards/keeps_results_in_legacy_gl"), COMPAT),
            (NAMES, {"TEST_NAMES": "own"}),
            (NAMES, {"TEST_NAMES": "shared"}),
            *((HOLDS, {"TEST_LOSS": loss}) for loss in LOSSES[1:]),
            (program("hazards/keeps_results"), {}),
            (NAMES, REUSED_NAMES),
        ],
    ),
)
def test_sampling_goes_unnoticed(app, env):
    hosted, alone = sampled_and_alone(app, env)
    assert hosted == alone


@pytest.mark.parametrize("api", heavy_after(1, ["es", "core", "compat"]))
def test_sampling_uses_few_names_of_a_driver_that_counts_up(api):
    hosted, alone = sampled_and_alone(NAMES, APIS[api])
    assert_few_are_used(hosted, alone, most=3 if api != "core" else 4)


@pytest.mark.parametrize("loss", LOSSES)
def test_a_program_that_could_not_come_back_is_never_left(loss):
    env = {"TEST_LOSS": loss}
    assert_undisturbed(HOLDS, "--mode", "compact", env=env)
    assert_undisturbed(HOLDS, "--at", "3:experiment flat-shader on", "--at", "3:mode hidden",
                       env=env)


def switching(names, frames):
    states = itertools.cycle(["on", "off"])
    return [
        f"--at={frame}:" + "; ".join(f"experiment {name} {state}" for name in names)
        for frame, state in zip(range(2, frames, 2), states)
    ]


@pytest.mark.parametrize("api", ["es", "core", "compat"])
def test_experiments_use_few_names_however_often_they_run(api):
    env = SMALL | APIS[api] | {"TEST_FRAMES": 120}
    script = switching(["2x2", "overdraw", "wireframe"], 60) + switching(["mip-colors"], 120)[30:]
    hosted, alone = vhud("--mode", "hidden", *script, NAMES, env=env), run(NAMES, env=env)
    assert_few_are_used(hosted.out.splitlines(), alone.out.splitlines(), most=6)


@pytest.mark.parametrize("reuse", [{}, REUSED_NAMES], ids=["counted", "reused"])
@pytest.mark.parametrize("picker", ["own", "shared"])
@pytest.mark.parametrize("name", ["2x2", "mip-colors", "flat-shader"])
def test_names_that_the_app_picks_never_meet_those_of_an_experiment(name, picker, reuse):
    env = SMALL | reuse | {"TEST_NAMES": picker, "TEST_FRAMES": 45}
    options = ["--mode", "hidden", "--experiment", name, "--at", f"42:experiment {name} off"]
    hosted, alone = vhud(*options, NAMES, env=env).out, run(NAMES, env=env).out
    lines = zip(hosted.splitlines(), alone.splitlines(), strict=True)
    changed = [line.split(" pixels")[0] for line, same in lines if line != same]
    assert changed == [f"frame {frame}" for frame in range(2, 42)]
