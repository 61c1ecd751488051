"""The vhud command, before the app starts."""

import os
import re
import subprocess
from pathlib import Path

import pytest
from rig.paths import VHUD, program
from rig.processes import read_log, run, vhud

MISTAKES = [
    (["--speed"], ["unknown option '--speed'", "--mode", "--at"]),
    (["--mode", "fast"], ["unknown mode 'fast'", "dashboard", "hidden"]),
    (["--experiment", "3x3"], ["unknown experiment '3x3'", "2x2", "null-viewport", "no-draws"]),
    (["--at", "3:explode"], ["unknown command 'explode'", "freeze", "screenshot"]),
    (["--at", "3:panel weather on"], ["unknown panel 'weather'", "batches"]),
    (["--at", "3:panel info maybe"], ["'maybe'", "on, off, toggle"]),
    (["--at", "3:experiment 3x3 on"], ["unknown experiment '3x3'", "2x2"]),
    (["--at", "3:draw 0"], ["a number from 1"]),
    (["--at", "3:screenshot"], ["the file name is missing"]),
    (["--at", "3:resume now"], ["unexpected 'now'"]),
    (["--at", "freeze"], ["no frame number"]),
    (["--at", "0:freeze"], ["frames count from 1"]),
    (["--at", "9:freeze", "--frames", "5"], ["--at 9 would never run"]),
    (["--frames", "-1"], ["'-1' is not a frame number"]),
    (["--frames", "99999999999999999999"], ["is not a frame number"]),
    (["--frame-end", "never"], ["unknown frame end 'never'", "swap, finish, flush, clear"]),
    (["--set", "colour=red"], ["unknown setting 'colour'", "scale"]),
    (["--set", "scale=40"], ["from 0.5 to 4"]),
    (["--log", "missing/log.csv"], ["missing/log.csv", "No such file"]),
    (["--log", "."], ["Is a directory"]),
    (["--at", "3:target missing/a.png"], ["target", "missing/a.png", "No such file"]),
]


@pytest.mark.parametrize("options, words", MISTAKES, ids=[" ".join(m[0]) for m in MISTAKES])
def test_a_mistake_is_refused_before_the_app_starts(options, words):
    result = vhud(*options, "touch", "started", status=125)
    assert not Path("started").exists()
    assert result.out == ""
    for word in words:
        assert word in result.err


def test_a_missing_app_is_named():
    assert "no app to run" in vhud("--mode", "compact", status=125).err
    assert "'no-such-app': No such file" in vhud("no-such-app", status=127).err


def test_an_app_that_cannot_run_is_named():
    Path("notes.txt").write_text("")
    assert "Permission denied" in vhud("./notes.txt", status=126).err


def test_a_refused_launch_keeps_the_old_log():
    Path("log.csv").write_text("precious")
    vhud("--log", "log.csv", "no-such-app", status=127)
    assert Path("log.csv").read_text() == "precious"


def test_the_app_keeps_the_pid_the_streams_and_the_status():
    script = 'read line; echo "$$ $line $1"; exit 7'
    command = [VHUD, "--", "sh", "-c", script, "sh", "--mode"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        out, _ = process.communicate(b"hello\n")
    assert (out.decode(), process.returncode) == (f"{process.pid} hello --mode\n", 7)


def test_relative_paths_are_fixed_at_launch():
    os.mkdir("elsewhere")
    script = f"cd elsewhere && exec {program('six_steps')}"
    vhud("--log", "log.csv", "--at", "2:target a b.png", "sh", "-c", script)
    assert len(read_log("log.csv")) == 8
    assert Path("a b.png").exists()
    assert os.listdir("elsewhere") == []


def test_help_and_version():
    assert "--experiment NAME" in vhud("--help").out
    assert run(VHUD, "--version").out.startswith("vhud 0.")


def test_the_loader_is_no_static_program_but_a_static_pie_is():
    app = program("six_steps")
    loader = re.search(r"interpreter: (.*)\]", run("readelf", "-l", app).out)[1]
    assert vhud("--log", "log.csv", loader, app).err == ""
    assert len(read_log("log.csv")) == 8
    assert "a static program" in vhud(program("ending/does_nothing_static_pie")).err
