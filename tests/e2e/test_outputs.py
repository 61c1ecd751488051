"""What an output may replace, runs that want one file, and what a recording gives away."""

import os
import shutil
import stat
from contextlib import ExitStack
from pathlib import Path

import pytest
from rig import gpu
from rig.paths import ROOT, VHUD, program
from rig.processes import Running, log_column, read_log, run, vhud
from rig.recordings import Recording, extract_recordings
from rig.scenes import FLAT_OUT
from rig.waiting import wait_for

APP = program("six_steps")
RELATIVES = program("ending/has_relatives")
STORED = ROOT / "tests" / "recordings" / "version-1.vhud"
SMALL = {"TEST_SIZE": "64x64", "TEST_FRAMES": 3}
ENDLESS = {"TEST_SIZE": "64x64", "TEST_FRAMES": 0}
SCRIPT = '#!/bin/sh\nexec "$@"\n'

# For each kind, the arguments that write one to the file "out".
WRITERS = {
    "log": ["--log", "out", APP],
    "recording": ["--record", "out", APP],
    "png": ["--at", "2:target out", APP],
    "json": ["--at", "2:inspect out", APP],
    "report": ["report", STORED, "-o", "out"],
    **{
        name: ["export", STORED, "--format", name, "-o", "out"]
        for name in ("csv", "mangohud", "perfetto")
    },
}
LOOKALIKES = [
    SCRIPT,
    "\n",
    "frame,time_s,speed\n1,2,3\n",
    '{\n  "version": 1,\n  "frame": 3,\n  "mine": true\n}\n',
    "<!DOCTYPE html>\n<title>My page</title>\n",
    '{"traceEvents": []}\n',
]


@pytest.fixture(scope="module")
def samples(tmp_path_factory):
    """The contents of a file of each kind."""
    contents = {}
    for kind, arguments in WRITERS.items():
        folder = tmp_path_factory.mktemp(kind)
        vhud(*arguments, cwd=folder, env=SMALL | {"VHUD_SOCKET_DIR": tmp_path_factory.mktemp("s")})
        contents[kind] = (folder / "out").read_bytes()
    return contents


def ctl(commands, **options):
    return vhud("ctl", commands, **options)


@pytest.mark.parametrize("kind", WRITERS)
def test_any_other_kind_of_file_is_refused_before_anything_runs(kind, samples):
    others = [contents for other, contents in samples.items() if other != kind]
    for contents in others + [text.encode() for text in LOOKALIKES]:
        Path("out").write_bytes(contents)
        result = vhud(*WRITERS[kind], status=125 if APP in WRITERS[kind] else 2)
        assert result.out == "" and "out' is there already" in result.err
        assert Path("out").read_bytes() == contents and os.listdir() == ["out"]


@pytest.mark.parametrize("kind", WRITERS)
@pytest.mark.parametrize("link", [os.symlink, os.link])
def test_its_own_kind_is_replaced_and_keeps_its_mode_owner_and_links(kind, link, samples):
    stale = b"stale" * 400000
    Path("real").write_bytes(samples[kind] + stale)
    owner = (1234, 5678) if os.geteuid() == 0 else (os.geteuid(), os.getegid())
    os.chown("real", *owner)
    os.chmod("real", 0o640)
    link("real", "out")
    assert vhud(*WRITERS[kind], env=SMALL).err == ""
    status = os.stat("real")
    assert (stat.S_IMODE(status.st_mode), status.st_uid, status.st_gid) == (0o640, *owner)
    assert os.path.samefile("real", "out") and sorted(os.listdir()) == ["out", "real"]
    written = Path("real").read_bytes()
    assert written[:8] == samples[kind][:8] and b"stalestale" not in written


def test_each_json_document_replaces_the_one_before():
    Path("out").touch(0o600)
    for command in ("profile", "pixel 1 1", "console save", "diagnose", "inspect"):
        before = Path("out").read_text()
        vhud("--at", f"2:{command} out; quit", APP, env=FLAT_OUT | {"TEST_SIZE": "64x64"})
        assert Path("out").read_text() != before
    assert stat.S_IMODE(os.stat("out").st_mode) == 0o600


def test_a_draft_is_never_more_readable_than_the_file_it_replaces():
    gpu.leave_out("it needs strace")
    Path("out").touch(0o600)
    calls = run("strace", "-e", "trace=openat,fchmod", VHUD, *WRITERS["report"]).err.splitlines()
    made = [call for call in calls if "O_CREAT" in call or "fchmod" in call]
    assert len(made) == 2 and ", 000)" in made[0] and ", 0600)" in made[1]


@pytest.mark.parametrize(
    "options",
    [
        ["--set", "trigger=draws > 0", "--set", "trigger_file=mine"],
        ["--set", "six_steps:trigger_file=mine"],
        ["--set", "bind.F5=screenshot mine"],
        ["--config", "config.ini"],
        ["--at", "2:record start mine"],
        ["--at", "2:save-last mine"],
        ["--at", "2:console save mine"],
        ["--at", "2:shader save mine"],
    ],
    ids=" ".join,
)
def test_settings_and_scripts_are_checked_too(options):
    Path("mine").write_text(SCRIPT)
    Path("config.ini").write_text("[six_steps]\nbind.F5 = freeze; inspect mine\n")
    assert "mine'" in vhud(*options, APP, status=125).err
    assert Path("mine").read_text() == SCRIPT


@pytest.mark.parametrize(
    "options",
    [
        ["--log", "a", "--record", "./a"],
        ["--log", "a", "--record", "link"],
        ["--record", "a", "--at", "2:record start a"],
        ["--record", "a", "--set", "trigger_file=a"],
        ["--log", "a", "--set", "bind.F5=screenshot a"],
        ["--at", "2:target a; screenshot a"],
    ],
    ids=" ".join,
)
def test_two_outputs_cannot_have_one_file(options):
    os.symlink("a", "link")
    assert "name the same file" in vhud(*options, APP, status=125).err


def test_a_command_may_write_its_own_file_again():
    script = ["--at", "2:record start a.vhud", "--at", "4:record stop; record start a.vhud"]
    assert vhud(*script, APP).err == ""
    assert Recording("a.vhud").numbers == [4, 5, 6, 7, 8]


def test_save_last_spares_a_recording_that_has_ended():
    options = ["--record", "a.vhud", "--record-frames", "1-2", "--at", "6:save-last a.vhud"]
    assert "give another name" in vhud(*options, APP).err
    assert Recording("a.vhud").numbers == [1, 2]


def test_a_running_app_refuses_too():
    Path("mine").write_text(SCRIPT)
    with Running(VHUD, "--log", "log.csv", APP, env=ENDLESS):
        wait_for(lambda: read_log("log.csv"), "a frame")
        for command in ("screenshot", "inspect", "record start", "save-last"):
            for name in ("mine", "log.csv"):
                assert f"{name}' is there already" in ctl(f"{command} {name}", status=1).err
        assert "no frame is frozen" in ctl("picture a-{n}.png", status=1).err
    assert Path("mine").read_text() == SCRIPT and sorted(os.listdir()) == ["log.csv", "mine"]


def test_a_file_that_has_appeared_since_the_launch_is_kept():
    options = ["--log", "a", "--record", "b", "--at", "2:target c"]
    result = vhud(*options, "sh", "-c", f"echo mine | tee a b c; exec {APP}")
    assert [Path(name).read_text() for name in "abc"] == ["mine\n"] * 3
    assert len(result.messages) == 3 and all("there already" in line for line in result.messages)


def test_a_tool_never_writes_to_its_input():
    shutil.copy(STORED, "a.vhud")
    run("sh", "-c", f"{VHUD} export a.vhud --format csv >> a.vhud", status=2)
    assert Path("a.vhud").read_bytes() == STORED.read_bytes()


def test_standard_output_is_a_stream_even_when_it_is_a_file():
    Path("all.txt").write_text("earlier\n")
    run("sh", "-c", f"{VHUD} --log /dev/stdout --record /dev/null {APP} >> all.txt", env=SMALL)
    lines = Path("all.txt").read_text().splitlines()
    assert lines[0] == "earlier" and lines[-1] == "closed"
    assert [line[0] for line in lines if line[0].isdigit()] == ["1", "2", "3"]


def test_a_pipe_is_a_stream():
    os.mkfifo("pipe")
    with Running("cat", "pipe") as reader:
        vhud("--log", "pipe", APP, env=SMALL)
        assert len(reader.wait_for_end().out.splitlines()) == 4


@pytest.mark.parametrize("option", ["--log", "--record"])
def test_a_file_in_use_is_refused(option):
    with Running(VHUD, option, "out", APP, env=ENDLESS):
        wait_for(lambda: Path("out").exists() and Path("out").stat().st_size, "the file")
        assert "out' is in use" in vhud(option, "out", APP, status=125).err
    vhud(option, "out", APP)


@pytest.mark.parametrize("first_ends", [False, True])
def test_a_run_that_finds_out_too_late_takes_another_name(first_ends):
    options = ["--log", "a.csv", "--record", "a.vhud"]
    late = f"echo ready; while [ ! -e go ]; do sleep 0.02; done; exec {APP}"
    with Running(VHUD, *options, "sh", "-c", late, env=SMALL) as second:
        second.wait_for_output("ready")
        with Running(VHUD, *options, APP, env=ENDLESS):
            wait_for(lambda: len(read_log("a.csv")) > 5, "some frames")
            if first_ends:
                ctl("quit")
            Path("go").touch()
            result = second.wait_for_end()
    name = f"a.{second.process.pid}"
    assert len(result.messages) == 2 and all(name in line for line in result.messages)
    assert log_column(f"{name}.csv", "frame") == Recording(f"{name}.vhud").numbers == [1, 2, 3]
    frames = log_column("a.csv", "frame")
    assert frames == list(range(1, len(frames) + 1))


def test_runs_never_take_the_same_number():
    script = [f"--at={frame}:target {{n}}.png; inspect {{n}}.json" for frame in range(1, 9)]
    with ExitStack() as stack:
        runs = [stack.enter_context(Running(VHUD, *script, APP)) for _ in range(3)]
        assert [each.wait_for_end().err for each in runs] == [""] * 3
    assert len(os.listdir()) == 3 * 8 * 2


def test_a_forked_child_does_not_keep_the_files_in_use():
    options = ["--log", "a.csv", "--record", "a.vhud"]
    Path("linger").touch()
    try:
        with Running(VHUD, *options, RELATIVES, "child-lingers") as first:
            first.wait_for_end()
        assert vhud(*options, APP, env=SMALL).err == ""
    finally:
        Path("linger").unlink()


@pytest.mark.parametrize("way", ["closes-all", "reuses-descriptors"])
def test_the_app_may_close_every_descriptor(way):
    gpu.leave_out("its driver has descriptors too")
    options = ["--log", "a.csv", "--record", "a.vhud", "--at", "9:save-last b.vhud; target c.png"]
    vhud(*options, RELATIVES, way, env={"MESA_SHADER_CACHE_DISABLE": "true"})
    assert log_column("a.csv", "frame") == Recording("a.vhud").numbers == list(range(1, 21))
    assert Recording("b.vhud").numbers and Path("c.png").exists()
    assert all(path.stat().st_size == 0 for path in Path().glob("own-*"))


def test_saving_shaders_keeps_every_file_that_is_there():
    vhud("--at", "2:shader save shaders", APP, env=SMALL)
    files = [*Path("shaders").iterdir(), Path("shaders/notes.txt")]
    for file in files:
        file.write_text("mine")
    vhud("--at", "2:shader save shaders", APP, env=SMALL)
    assert len(files) > 1 and all(file.read_text() == "mine" for file in files)


@pytest.mark.parametrize("keeps", [False, True])
def test_the_apps_arguments_are_recorded_only_on_request(keeps):
    options = ["--record", "a.vhud", "--at", "30:save-last b.vhud; console save c.json; status"]
    options += ["--set", "record_arguments=on"] * keeps
    launch = f"exec -a 'player hunter2' {RELATIVES} sets-title 'x hunter2'"
    said = vhud(*options, "bash", "-c", launch, env={"PASSWORD": "hunter2"}).err
    vhud("report", "a.vhud")
    extract_recordings("a.html")
    vhud("export", "a.vhud", "--format", "perfetto", "-o", "a.json")
    telling = sorted(path.name for path in Path().iterdir() if b"hunter2" in path.read_bytes())
    assert telling == ["a.html.0.vhud", "a.json", "a.vhud", "b.vhud"] * keeps
    assert "hunter2" not in said and Recording("a.vhud").about["app"] == RELATIVES.name


def test_the_export_of_a_new_recording_is_told_from_a_log():
    """It has columns after those that the stored recording's export ends with."""
    vhud("--record", "a.vhud", APP, env=SMALL)
    for _ in range(2):
        vhud("export", "a.vhud", "--format", "csv", "-o", "a.csv")
    assert "is not a vhud log" in vhud("--log", "a.csv", APP, status=125).err
