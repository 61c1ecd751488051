"""vhud on the app's threads: their locks, stacks, floating-point state, descriptors and filters."""

from pathlib import Path

import pytest
from rig import gpu
from rig.marks import heavy_after
from rig.paths import program
from rig.pictures import Picture
from rig.processes import assert_undisturbed, log_column, read_json, read_log, run, vhud
from rig.recordings import exported

FREEZE = "freeze; draw 1; inspect a.json; pixel 9 9 p.json; screenshot hud.png; profile b.json"
THREE_FREEZES = [f"--at={frame}:freeze; screenshot {frame}.png; resume" for frame in (30, 50, 70)]
WORK = {
    "dashboard": [],
    "everything": [
        *("--log", "log.csv", "--record", "a.vhud", "--set", "record_calls=on"),
        *("--at", "3:mode console", "--at", "5:mode compact", "--at", "7:mode dashboard"),
        *("--at", "9:panel scopes on", "--at", f"12:{FREEZE}; resume"),
    ],
}


@pytest.mark.threads
@pytest.mark.parametrize("mode", ["dashboard", "hidden"])
@pytest.mark.parametrize("api, role", [("glx", "swaps"), ("egl", "swaps"), ("glx", "renews")])
def test_a_thread_may_use_gl_while_it_holds_the_display(x11, api, mode, role):
    app = [program("threads/shares_a_display"), api, role]
    assert_undisturbed(app, "--mode", mode, "--log", "log.csv", env=x11.env)
    assert log_column("log.csv", "surface").count(1) == 101


@pytest.mark.threads
@pytest.mark.parametrize("work", ["--mode=dashboard", "--mode=hidden", "--at=30:freeze; resume"])
@pytest.mark.parametrize("role", ["uploads", "swaps"])
def test_so_it_may_on_a_driver_with_a_lock_that_swaps_through_xcb(x11, role, work):
    env = x11.env | {"LD_PRELOAD": program("threads/direct_glx.so")}
    assert_undisturbed([program("threads/shares_a_display"), "glx", role], work, env=env)


@pytest.mark.threads
def test_so_it_may_while_the_hud_is_slow_to_draw(x11):
    env = x11.env | {"LD_PRELOAD": program("threads/direct_glx.so"), "TEST_SLOW_CONTEXT": 1}
    app = [program("threads/shares_a_display"), "glx", "uploads"]
    assert_undisturbed(app, *(f"--at={n}:screenshot {n}.png" for n in range(20, 24)), env=env)


@pytest.mark.threads
@pytest.mark.parametrize("work", [[], [f"--at={n}:screenshot {n}.png" for n in range(5, 45, 2)]])
def test_so_it_may_for_long_where_the_hud_needs_a_context_of_its_own(x11, work):
    env = {"LD_PRELOAD": program("threads/direct_glx.so"), "MESA_GL_VERSION_OVERRIDE": "2.1"}
    app = [program("threads/shares_a_display"), "glx", "lingers"]
    assert_undisturbed(app, *work, env=x11.env | env)


@pytest.mark.threads
@pytest.mark.parametrize("api", ["glx", "egl"])
@pytest.mark.parametrize("role", ["uploads", "syncs", "swaps"])
def test_a_freeze_parks_no_thread_that_holds_the_display(x11, api, role):
    app = [program("threads/shares_a_display"), api, role]
    assert_undisturbed(app, *THREE_FREEZES, env=x11.env)
    assert Picture("70.png").shows("exact")


@pytest.mark.threads
def test_a_freeze_does_not_unlock_a_display_that_the_app_has_closed(x11):
    """Freed memory is overwritten, so that a use of the display crashes.

    So would llvmpipe 22 itself, if the second thread swapped or uploaded (see docs/limits.md).
    """
    env = x11.env | {"MALLOC_PERTURB_": 165}
    app = [program("threads/shares_a_display"), "egl", "asks"]
    assert_undisturbed(app, *THREE_FREEZES, env=env)
    assert Picture("70.png").shows("exact")


@pytest.mark.parametrize("work", WORK)
def test_floating_point_state_and_errno_stay_the_apps(work):
    env = {"TEST_FRAMES": 60, "TEST_REST_MS": 20}
    result = assert_undisturbed(program("threads/guards_its_floats"), *WORK[work], env=env)
    assert result.out.count("swap: flags") == 60


@pytest.mark.parametrize("name", ["flat-shader", "overdraw", "mip-colors", "wireframe", "2x2"])
def test_an_experiment_raises_no_floating_point_flag(name):
    app = program("threads/guards_its_floats")
    alone, hosted = run(app), vhud("--experiment", name, app)
    assert [line for line in hosted.out.splitlines() if "flags" in line] == [
        line for line in alone.out.splitlines() if "flags" in line
    ]
    assert hosted.out != alone.out


@pytest.mark.unsanitized
@pytest.mark.parametrize("stack", ["thread", "coroutine"])
@pytest.mark.parametrize("work", [*WORK, "experiments"])
def test_a_small_stack_is_enough(stack, work):
    switch = "experiment overdraw toggle; experiment wireframe toggle"
    options = WORK.get(work, ["--at", f"10:{switch}", "--at", f"20:{switch}"])
    app = [program("threads/has_a_small_stack"), stack, 64]
    assert_undisturbed(app, "--at", "30:screenshot running.png", *options)
    assert Picture("running.png").under("draws", 6) == "2"
    assert work != "everything" or read_json("a.json")["draws"] == 2


def test_a_cancelled_thread_takes_no_lock_with_it():
    script = ["--log", "log.csv", "--at", "2:screenshot hud.png"]
    assert_undisturbed(program("threads/is_cancelled"), *script)
    assert len(read_log("log.csv")) == 4


@pytest.mark.parametrize("first", [0, 2, 3])
def test_nothing_is_written_to_a_descriptor_that_the_app_has_reused(first):
    gpu.leave_out("the app would close the driver's descriptors too")
    env = {"TEST_FIRST": first, "TEST_FRAMES": 0, "TEST_REST_MS": 5}
    options = ["--log", "log.csv", "--record", "a.vhud", "--frames", 40, "--at", "20:status"]
    result = vhud(*options, program("threads/closes_its_files"), env=env)
    assert {path.read_text() for path in Path().glob("own-*.txt")} == {"." * 36}
    assert len(result.messages) == (first > 2)
    assert len(read_log("log.csv")) == len(exported("a.vhud")) == 40


def run_under_filter(*options, env):
    gpu.leave_out("the filter allows only what llvmpipe calls")
    app = program("threads/installs_a_filter")
    env = {"TEST_FRAMES": 12, "TEST_AT": 5} | env
    alone, hosted = run(app, env=env), vhud(*options, app, env=env)
    assert "frame 12 " in alone.out
    return alone, hosted


@pytest.mark.unsanitized
@pytest.mark.parametrize("way", ["libseccomp", "prctl", "syscall"])
def test_vhud_steps_back_from_a_seccomp_filter_with_its_files_whole(way, sockets):
    # It outlasts the longest sleep of vhud's threads.
    env = {"TEST_WAY": way, "TEST_REST_MS": 350 if way == "syscall" else 0}
    alone, hosted = run_under_filter("--log", "log.csv", "--record", "a.vhud", env=env)
    assert hosted.out == alone.out
    assert len(hosted.messages) == 1 and "seccomp filter" in hosted.err
    assert len(read_log("log.csv")) == len(exported("a.vhud")) == 4
    assert list(sockets.iterdir()) == []


@pytest.mark.unsanitized
@pytest.mark.parametrize(
    "at, commands",
    heavy_after(
        4,
        [
            (5, "5:freeze; resume"),
            (5, "2:diagnose"),
            (5, "2:mode console"),
            (1, "1:status"),
            (5, "2:mode compact"),
            (5, "2:speed 0.5"),
            (5, "2:experiment overdraw on"),
            (5, "2:freeze; resume"),
        ],
    ),
)
def test_what_is_under_way_ends_at_the_filter(at, commands):
    alone, hosted = run_under_filter("--at", commands, env={"TEST_WAY": "syscall", "TEST_AT": at})
    assert hosted.out.split("frame 6 ")[1] == alone.out.split("frame 6 ")[1]


@pytest.mark.unsanitized
def test_a_window_goes_on_under_a_filter(stack):
    alone, hosted = run_under_filter(env=stack.env | {"TEST_WAY": "syscall", "TEST_AT": 8})
    assert hosted.out == alone.out


@pytest.mark.unsanitized
def test_a_program_that_inherits_the_filter_is_left_alone():
    alone, hosted = run_under_filter(env={"TEST_THEN": "exec"})
    assert hosted.out == alone.out


def test_asking_what_seccomp_can_do_changes_nothing():
    app = program("threads/installs_a_filter")
    assert_undisturbed(app, "--at", "7:screenshot hud.png", env={"TEST_WAY": "probe"})
    assert Picture("hud.png").under("draws", 6) == "2"
