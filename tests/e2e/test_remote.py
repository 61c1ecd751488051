"""vhud ctl and vhud list, and clients that behave badly."""

import json
import signal
import socket
import stat
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest
from rig.paths import BUILD, VHUD, program
from rig.pictures import Picture
from rig.processes import Running, open_files, read_json, vhud
from rig.recordings import Recording
from rig.waiting import wait_for

pytestmark = pytest.mark.threads

ENDLESS = {"TEST_FRAMES": 0, "TEST_SIZE": "64x64"}


def ctl(*words, **options):
    return [json.loads(line) for line in vhud("ctl", *words, **options).out.splitlines()]


@contextmanager
def start(sockets, *options, scene="six_steps", env=None):
    with Running(
        VHUD, "--mode", "compact", *options, program(scene), env=ENDLESS | (env or {})
    ) as app:
        app.pid = app.process.pid
        app.socket = sockets / f"{app.pid}.sock"
        wait_for(app.socket.exists, "the socket")
        wait_for(lambda: ctl("--pid", app.pid, "status")[0]["frame"] >= 3, "three frames")
        yield app


@pytest.fixture
def app(sockets):
    with start(sockets) as running:
        yield running
        assert running.is_alive and "vhud: " not in running.err


def connect(app):
    client = socket.socket(socket.AF_UNIX)
    client.settimeout(40)
    client.connect(str(app.socket))
    return client


def assert_frames_go_on():
    frames = [line["frame"] for line in ctl("watch", 5)]
    assert frames == list(range(frames[0], frames[0] + 5))


def test_the_elapsed_time_does_not_go_back_at_a_resume(sockets):
    with start(sockets, env={"TEST_SIZE": "800x600"}):
        wait_for(lambda: ctl("status")[0]["time_s"] > 1, "a second")
        ctl("freeze")
        time.sleep(ctl("status")[0]["time_s"])
        ctl(f"resume; mode dashboard; screenshot {Path.cwd()}/a.png")
    minutes, seconds = map(int, Picture("a.png").under("elapsed", 4).split(":"))
    assert 60 * minutes + seconds >= 1


def test_status_and_watch_give_the_counters(app):
    [status] = ctl("status")
    assert (status["ok"], status["pid"], status["draws"]) == (True, app.pid, 6)
    assert (status["mode"], status["frozen"], status["driver_bytes"]) == ("compact", False, None)
    assert [line["draws"] for line in ctl("watch 3")] == [6, 6, 6]
    assert_frames_go_on()


def test_an_endless_watch_streams_until_the_app_quits(sockets):
    with start(sockets) as app, Running(VHUD, "ctl", "watch") as watcher:
        watcher.wait_for_output('"draws": 6')
        assert ctl("quit")[0]["ok"]
        assert (watcher.wait_for_end().status, app.wait_for_end().status) == (0, 0)
    assert not list(sockets.iterdir())


def test_commands_work_on_a_frozen_frame_from_the_clients_folder(app):
    Path("elsewhere").mkdir()
    replies = ctl("freeze; draw 4; inspect a.json; target a.png", cwd="elsewhere")
    assert [reply["command"] for reply in replies] == ["freeze", "draw", "inspect", "target"]
    assert replies[3]["file"] == str(Path("elsewhere/a.png").resolve())
    assert read_json("elsewhere/a.json")["draw"]["index"] == 4
    assert vhud("list").out.splitlines()[1].split()[::4] == [str(app.pid), "frozen"]
    assert len(ctl("profile")[0]["result"]["draws"]) == 6
    ctl("resume")
    assert_frames_go_on()


def test_a_failure_is_the_reply(app):
    result = vhud("ctl", "draw 2", status=1)
    reply = json.loads(result.out)
    assert not reply["ok"] and "frozen" in reply["error"] and reply["error"] in result.err
    assert "nearest: freeze" in vhud("ctl", "freze", status=2).err


def test_a_recording_is_whole_when_the_reply_comes(app):
    ctl("record start a.vhud; mark here")
    assert "running, recording" in vhud("list").out
    assert_frames_go_on()
    ctl("record stop; save-last b.vhud")
    for recording in map(Recording, ("a.vhud", "b.vhud")):
        assert [mark[2] for mark in recording.mark] == ["here"]
        assert len(recording.end) == 1 and len(recording.frame) >= 5


def test_an_app_that_presents_no_more_still_answers(sockets):
    with start(sockets, scene="falls_idle") as app:
        ctl("save-last a.vhud")
        assert Recording("a.vhud").numbers == [1, 2, 3]
        assert ctl("target a.png")[0]["frame"] == 3 and Picture("a.png").size == (64, 64)
        ctl("quit")
        assert app.wait_for_end().status == 0


PROFILES = "freeze; " + "profile; " * 200


def wait_for_profile():
    wait_for(lambda: ctl("status")[0]["task"], "a profile to be under way")


def test_another_client_cancels_a_profile_and_the_frame_stays_frozen(app):
    with Running(VHUD, "ctl", PROFILES) as client:
        wait_for_profile()
        assert ctl("cancel")[0]["frozen"]
        assert '"command": "profile", "error": "cancelled"' in client.wait_for_end().out


def test_an_interrupted_line_drops_all_but_its_resume(app):
    with Running(VHUD, "ctl", PROFILES + "resume; mode console") as client:
        wait_for_profile()
        client.stop(signal.SIGINT)
    assert_frames_go_on()
    assert ctl("status")[0]["mode"] == "compact"


def test_a_viewers_freeze_ends_with_the_viewer_even_in_a_profile(app):
    with connect(app) as viewer:
        viewer.sendall(f"viewer 1 commands\n{PROFILES}\n".encode())
        wait_for_profile()
    assert_frames_go_on()


def test_several_overlays_need_a_pid(sockets, app):
    with start(sockets) as other:
        pids = sorted((app.pid, other.pid))
        assert [int(line.split()[0]) for line in vhud("list").out.splitlines()[1:]] == pids
        assert f"--pid: {pids[0]} {pids[1]}" in vhud("ctl", "status", status=2).err
        assert ctl("--pid", other.pid, "status")[0]["pid"] == other.pid


def test_a_stale_socket_is_cleaned_up(sockets):
    with start(sockets) as app:
        app.stop(signal.SIGKILL)
    assert app.socket.exists()
    assert "no overlay is running" in vhud("ctl", "status", status=2).err
    assert not app.socket.exists()


def test_control_can_be_off(sockets):
    with Running(
        VHUD, "--set", "control=off", "--at", "3:status", program("six_steps"), env=ENDLESS
    ) as app:
        wait_for(lambda: "draws" in app.err, "three frames")
        assert not list(sockets.glob("*"))


def test_its_only_socket_is_a_private_file(app):
    assert stat.S_IMODE(app.socket.stat().st_mode) == 0o600
    assert stat.S_IMODE(app.socket.parent.stat().st_mode) == 0o700

    def are_all_local():
        """One that closes between the two reads is missing from the second."""
        links = open_files(app.pid)
        local = {line.split()[6] for line in Path("/proc/net/unix").read_text().splitlines()}
        inodes = {link[len("socket:["):-1] for link in links if link.startswith("socket:")}
        return inodes and inodes <= local
    wait_for(are_all_local, "the app to have only Unix sockets")


def test_another_user_is_refused(sockets):
    shim = {"LD_PRELOAD": BUILD / "tests" / "programs" / "foreign_peers.so"}
    with Running(VHUD, program("six_steps"), env=ENDLESS | shim) as app:
        wait_for((sockets / f"{app.process.pid}.sock").exists, "the socket")
        assert "only the app's own user" in vhud("ctl", "quit", status=1).err
        assert app.is_alive


@pytest.mark.parametrize(
    "sent, cause",
    [
        (b"mark " + b"x" * 9000, "longer than 8192 bytes"),
        (b"\x00\x01\xff\n", "not text"),
        (b"\xff\xfe%s%n\n", "unknown command"),
    ],
)
def test_garbage_is_refused(app, sent, cause):
    with connect(app) as client:
        client.sendall(sent)
        assert cause in json.loads(client.makefile(encoding="utf-8").readline())["error"]
    assert_frames_go_on()


def test_silent_and_slow_clients_hold_nothing_up(sockets):
    with start(sockets, "--mode", "hidden", env={"TEST_REST_MS": 0}) as app, ExitStack() as clients:
        for _ in range(50):
            clients.enter_context(connect(app)).sendall(b"sta")
        slow = clients.enter_context(connect(app))
        slow.sendall(b"watch\n")
        first = ctl("status")[0]["frame"]
        wait_for(lambda: ctl("status")[0]["frame"] > first + 3000, "frames past a full socket")
        assert any("dropped_frames" in json.loads(line) for line in slow.makefile())
