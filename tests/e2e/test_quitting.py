"""`quit` and --frames: the app's exit handlers, and which process a script acts on."""

import os
import signal
from pathlib import Path

import pytest
from rig import gpu
from rig.paths import VHUD, program
from rig.processes import Running, log_column, run, vhud
from rig.recordings import Recording
from rig.waiting import wait_for

APP = program("ending/has_exit_handler")
RELATIVES = program("ending/has_relatives")
FINISHED = ["handler finished", "destructor finished"]
SHORT = {"TEST_FRAMES": 3}


def quit_app(layout, handler, *options, status=0):
    return vhud(*(options or ["--frames", 5]), APP, layout, handler, status=status)


def test_the_gpu_has_done_its_work_before_the_handlers_run():
    env = {"TEST_FRAMES": 0, "TEST_SIZE": "1024x1024"}
    result = vhud("--mode", "hidden", "--frames", 3, program("queues_work"), env=env)
    assert result.out.splitlines()[-1] == "done"


def test_a_slow_handler_finishes_while_the_render_thread_stands_still():
    result = quit_app("thread", "slow")
    assert result.out.splitlines() == ["saving", "saved, while 0 frames were drawn", *FINISHED]
    assert result.err == ""


@pytest.mark.unsanitized
@pytest.mark.parametrize("handler", ["brief", "unmaps"])
def test_a_loader_that_the_app_would_have_stopped_first_stands_still(handler):
    result = quit_app("loader", handler, "--frames", 100)
    assert result.out.splitlines() == ["saving", "saved, while 0 frames were drawn", *FINISHED]
    assert result.err == ""


@pytest.mark.parametrize("layout", ["main", "thread"])
@pytest.mark.parametrize(
    "handler, words",
    [
        ("aborts", "SIGABRT"),
        ("faults", "SIGSEGV"),
        ("catches-fault", "_exit(42)"),
        ("_exit", "_exit(3)"),
        ("_Exit", "_exit(4)"),
        ("exit", "exit(5)"),
    ],
)
@pytest.mark.unsanitized
def test_a_failing_handler_gives_its_own_status_and_a_message(layout, handler, words):
    alone = run(APP, layout, handler, env=SHORT, status=None)
    result = quit_app(layout, handler, status=alone.status)
    assert alone.status != 0 and result.out == alone.out
    assert len(result.messages) == 1 and words in result.messages[0]


@pytest.mark.parametrize(
    "layout, handler",
    [
        ("main", "gl"),
        ("main", "signals"),
        ("thread", "signals"),
        ("thread", "joins"),
        ("thread", "awaits"),
        ("thread", "locks"),
        ("thread", "outlasts-main"),
        ("both", "joins"),
        ("both", "awaits"),
        pytest.param("main", "locks", marks=pytest.mark.unsanitized),
        pytest.param("thread", "polls", marks=pytest.mark.heavy),
    ],
)
def test_a_handler_does_what_it_does_alone(layout, handler):
    result = quit_app(layout, handler)
    assert result.out == run(APP, layout, handler, env=SHORT).out
    assert result.out.splitlines()[-2:] == FINISHED and result.err == ""


@pytest.mark.parametrize("layout", ["joined", "both"])
def test_the_handlers_have_a_context_beside_a_render_thread(layout):
    result = quit_app(layout, "reads", "--frames", 40)
    assert result.out.splitlines() == ["red 255, presented 1", *FINISHED]


@pytest.mark.parametrize("layout, handler", [("main", "gl"), ("both", "joins")])
def test_quit_from_a_frozen_frame(layout, handler):
    result = quit_app(layout, handler, "--at", "5:freeze; quit")
    assert result.out == run(APP, layout, handler, env=SHORT).out


def test_the_handlers_get_the_clock_back_at_full_speed():
    assert "kept up: 1" in quit_app("main", "clock", "--at", "3:speed 0.01; quit").out


def test_quit_of_an_idle_app(sockets):
    with Running(VHUD, APP, "idle", "signals", env=SHORT) as app:
        wait_for(lambda: list(sockets.glob("*.sock")), "the socket")
        vhud("ctl", "quit")
        result = app.wait_for_end()
    assert (result.status, result.out) == (0, run(APP, "main", "signals", env=SHORT).out)


def test_quit_does_not_cut_short_an_exit_that_the_app_has_begun(sockets):
    gpu.leave_out("the driver does not survive an exit beside a thread that draws")
    with Running(VHUD, APP, "left", "brief") as app:
        app.wait_for_output("saving")
        vhud("ctl", "quit", status=None)
        result = app.wait_for_end()
    assert result.out.splitlines()[-2:] == FINISHED


@pytest.mark.heavy
def test_a_handler_that_hangs_is_named_and_a_signal_ends_it():
    with Running(VHUD, "--frames", 5, APP, "main", "hangs") as app:
        wait_for(lambda: "waiting for a lock or a condition" in app.err, "the message")
        app.process.terminate()
        assert app.wait_for_end().status == -signal.SIGTERM


SCRIPT = ["--experiment", "no-draws", "--at", "10:screenshot a.png", "--frames", 12]


def test_the_script_passes_over_a_probe_and_spares_later_renderers():
    commands = f"{RELATIVES} probes; {RELATIVES} plain; echo ended $?; {RELATIVES} plain"
    result = vhud(*SCRIPT, "--log", "log.csv", "sh", "-c", commands)
    assert result.out.splitlines() == ["drew 0", "ended 0", "drew 20"] and result.err == ""
    assert [path.name for path in Path().glob("*.png")] == ["a.png"]
    assert len(log_column("log.csv", "frame")) == 12
    assert [len(log_column(path, "frame")) for path in Path().glob("log.*.csv")] == [20]


@pytest.mark.parametrize(
    "way, said",
    [
        ("execs-child", ["drew 20"]),
        ("child-draws", ["the child drew 20"]),
        ("child-exits", []),
        ("child-leaves", []),
    ],
)
def test_a_child_follows_no_script_and_leaves_its_parents_files_alone(way, said):
    if way.startswith("child"):
        gpu.leave_out("the driver does not survive a fork")
    # With threads of its own, the driver would not work in a forked child.
    env = {"LP_NUM_THREADS": 0, "MESA_SHADER_CACHE_DISABLE": "true"}
    result = vhud(*SCRIPT, "--log", "log.csv", "--record", "a.vhud", RELATIVES, way, env=env)
    assert result.out.splitlines() == [*said, "the child ended with 0"] and result.err == ""
    assert [path.name for path in Path().glob("*.png")] == ["a.png"]
    assert log_column("log.csv", "frame") == list(range(1, 13))
    recording = Recording("a.vhud")
    assert recording.numbers == list(range(1, 13))
    assert len(recording.end) == 1


def test_a_process_that_is_overtaken_before_its_first_frame_drops_the_script():
    result = vhud(*SCRIPT, RELATIVES, "is-overtaken")
    assert result.out.splitlines() == ["the child ended with 0", "drew 20"]
    assert [path.name for path in Path().glob("*.png")] == ["a.png"]


def test_the_first_renderer_keeps_its_script_through_an_exec():
    result = vhud("--frames", 12, "--log", "log.csv", RELATIVES, "execs-itself")
    assert result.out == ""
    assert sorted(len(log_column(path, "frame")) for path in Path().glob("*.csv")) == [3, 12]


READ_ONLY = "mount --bind {0} {0} && mount -o remount,bind,ro {0}"
PRIVATE = "mount -t tmpfs -o mode=700 none {0}"
USUAL = f"/tmp/vhud-{os.geteuid()}"
OWN_MOUNTS = ["unshare", "--map-current-user", "--keep-caps", "--mount"]


@pytest.mark.parametrize("hide", [READ_ONLY, PRIVATE], ids=["read-only", "private"])
@pytest.mark.parametrize("folders", [[USUAL], [USUAL, "/dev/shm"]], ids=len)
@pytest.mark.parametrize("when", ["before", "after"])
def test_a_second_renderer_knows_itself_without_the_usual_folder(hide, folders, when):
    os.makedirs(USUAL, 0o700, exist_ok=True)
    own_folders = " && ".join(PRIVATE.format(folder) for folder in (USUAL, "/dev/shm"))
    hiding = " && ".join(hide.format(folder) for folder in folders)
    before, after = (hiding, "true") if when == "before" else ("true", hiding)
    apps = f"{after} && {RELATIVES} plain && {RELATIVES} plain"
    launch = f"{own_folders} && {before} && {VHUD} --frames 5 --log log.csv sh -c '{apps}'"
    assert run(*OWN_MOUNTS, "sh", "-c", launch).out == "drew 20\n"
    assert log_column("log.csv", "frame") == [1, 2, 3, 4, 5]
