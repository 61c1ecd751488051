"""vhud serve without a browser: its guards, its session, and viewers that behave badly."""

import json
import os
import re
import resource
import signal
import socket
import struct
import threading
from contextlib import ExitStack, suppress
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from rig.paths import LIBRARY, VHUD, program
from rig.processes import Running, read_log, run, vhud
from rig.recordings import Recording
from rig.serve import FAILURE, App, Server, Viewer, child_of, watch
from rig.sshd import Board
from rig.waiting import TIMEOUT_S, wait_for

VERSION = r"vhud \d+\.\d+\.\d+ with protocol 1\b"
# So that a session starts with frame 1, however long its server takes to come.
REMEMBERING = ("--set", "flight_seconds=3600")


def save(server, viewer, path, query=""):
    app = viewer.app(viewer.status["pid"])["id"]
    Path(path).write_bytes(server.send("GET", f"session.vhud?app={app}{query}").read())
    return exported(path)


def exported(path):
    vhud("export", path, "--format", "csv", "-o", f"{path}.csv")
    return read_log(f"{path}.csv")


def numbers(rows):
    return [int(row["frame"]) for row in rows]


def wait_for_frames(app, server, viewer, count):
    """Until the session has them. A status says nothing of that, and may have been queued."""
    frame = app.status()["frame"] + count
    path = f"session.vhud?app={viewer.app(app.pid)['id']}&from={frame}"

    def has_frame():
        Path("latest.vhud").write_bytes(server.send("GET", path).read())
        return Recording("latest.vhud").numbers
    viewer.until(has_frame, "more frames")


def end_app(app, viewer):
    assert viewer.run("quit")[0]["ok"]
    viewer.until(lambda: viewer.app(app.pid)["has_ended"], "the end")


def test_it_prints_one_address_and_listens_on_loopback_alone():
    # A socket that does not listen keeps the port from other tests, but not from the server.
    holder = socket.socket()
    holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    holder.bind(("127.0.0.1", 0))
    port = holder.getsockname()[1]
    with holder, Server("--port", port) as server, Server() as other:
        assert re.fullmatch(rf"http://127\.0\.0\.1:{port}/[0-9a-f]{{32}}/\n", server.out)
        assert urlsplit(other.url).path != urlsplit(server.url).path

        def find_listeners():
            """The kernel may skip or repeat a row while other sockets come and go."""
            rows = [line.split() for name in ("tcp", "tcp6") if Path("/proc/net", name).exists()
                    for line in Path("/proc/net", name).read_text().splitlines()]
            return {row[1] for row in rows if row[3] == "0A" and row[1].endswith(f":{port:04X}")}
        assert wait_for(find_listeners, "the listener") == {f"0100007F:{port:04X}"}
        taken = vhud("serve", "--port", port, status=2)
        assert f"cannot listen on port {port}: Address" in taken.err


def test_only_its_own_page_is_answered():
    with Server() as server:
        address = urlsplit(server.url)
        token = address.path.strip("/")
        own = {"Origin": f"http://{address.netloc}"}
        page = server.send("GET", "", headers=own)
        assert page.status == 200 and b"<title>vhud" in page.read()
        assert page.getheader("X-Frame-Options") == "DENY"
        assert server.send("GET", "", headers={"Host": f"localhost:{address.port}"}).status == 200
        for path in ("/", "/feed?viewer=a", f"/{token[:-1]}/", f"/{token[:-1]}x/", f"/{token}"):
            refusal = server.send("GET", path)
            assert refusal.status == 403 and token.encode() not in refusal.read()
        for header in ({"Host": f"other.invalid:{address.port}"}, {"Host": "127.0.0.1:1"},
                       {"Origin": "http://other.invalid"}, {"Origin": "null"},
                       {"Origin": f"http://{address.netloc}.invalid"}):
            assert server.send("GET", "", headers=header).status == 403
            assert server.send("POST", "launch?viewer=a", b"\n\ntrue", header).status == 403
        Path("secret.txt").write_text("secret")
        for path in ("secret.txt", f"../..{Path.cwd()}/secret.txt", "session.vhud?app=secret.txt"):
            assert server.send("GET", path).status == 404
        assert server.send("PUT", "").status == 405
        assert server.send("POST", "run?viewer=nobody", b"quit").status == 409
        assert server.send("POST", "run", headers={"Content-Length": 2**20 + 1}).status == 413


def test_a_page_cannot_name_a_file():
    with App() as app, Server() as server, watch(server, app.pid) as viewer:
        here = Path.cwd()
        before = set(here.iterdir())
        for line in ("screenshot a.png", "record start a.vhud", "save-last a.vhud", "shader load .",
                     f"mark a; profile {here}/a.json", "snapshot a.html", "console save a.json",
                     "shader save edits", "watch"):
            [refusal] = viewer.run(line)
            assert "may not name a file" in refusal["error"]
        assert "one line" in viewer.run("mark a\nscreenshot a.png")[0]["error"]
        assert "unknown command" in viewer.run("viewer 1 stream")[0]["error"]
        for command, cause in ((f"{program('six_steps')} > a.txt", "no shell"),
                               ("true $(touch a.txt)", "no shell"),
                               (f"--log a.csv {program('six_steps')}", "status 127"),
                               ("--log=a.csv true", "status 127")):
            [refusal] = viewer.outcome(viewer.post("launch", f"\n\n{command}".encode()))
            assert cause in refusal["error"]
        assert [reply["ok"] for reply in viewer.run("mark a; experiment 2x2 on")] == [True, True]
        assert set(here.iterdir()) == before


def test_viewers_are_limited_and_make_room_again():
    with Server() as server, ExitStack() as viewers:
        for _ in range(4):
            viewers.enter_context(Viewer(server))
        refusal = server.send("GET", "feed?viewer=fifth")
        assert refusal.status == 503 and b"4 pages are open" in refusal.read()
        viewers.close()
        wait_for(lambda: server.send("GET", "feed?viewer=fifth").status == 200, "room")


@pytest.mark.threads
def test_a_saved_session_is_what_the_app_recorded_itself():
    with App("uses_the_header", *REMEMBERING, "--record", "own.vhud") as app:
        with Server("--pid", app.pid) as server, watch(server, app.pid) as viewer:
            viewer.until(lambda: viewer.status["frame"] > 61, "the stutter and its neighbours")
            wait_for_frames(app, server, viewer, 1)
            end_app(app, viewer)
            assert viewer.run("status")[0]["error"] == "the app is not running"
            assert save(server, viewer, "session.vhud") == exported("own.vhud")
            assert numbers(save(server, viewer, "part.vhud", "&from=15&to=25")) == [*range(15, 26)]
        assert app.wait_for_end().complaints == []
    vhud("check", "session.vhud", "frames > 60")
    own, saved = (json.loads(vhud("stutters", name, "--json").out)["stutters"]
                  for name in ("own.vhud", "session.vhud"))
    assert saved == own and 20 in [stutter["frame"] for stutter in saved]
    assert Recording("session.vhud").about["app"] == "uses_the_header"


def test_a_hidden_hud_still_gives_a_viewer_the_limit_and_the_loads():
    with App("uses_the_header", env={"TEST_SIZE": "256x256"}) as app:
        assert app.status()["likely_limit"] is None
        with Server() as server, watch(server, app.pid) as viewer:
            viewer.until(lambda: viewer.status["likely_limit"], "the likely limit")
            viewer.until(lambda: viewer.status["raster_ms_estimated"] is not None, "unit loads")
            assert viewer.status["mode"] == "hidden"
        wait_for(lambda: app.status()["likely_limit"] is None, "the measuring to stop")


@pytest.mark.threads
@pytest.mark.parametrize("loss", ["page", "server", "relay"])
def test_an_app_resumes_when_its_viewer_is_gone(loss):
    with App() as app, Server() as server, watch(server, app.pid) as viewer:
        assert viewer.run("freeze")[0]["frozen"]
        if loss == "page":
            viewer.__exit__()
        else:
            pid = server.process.pid if loss == "server" else child_of(server.process)
            os.kill(pid, signal.SIGKILL)
        app.wait_until_it_runs()


def test_a_freeze_of_someone_else_outlasts_a_viewer():
    with App() as app:
        app.ctl("freeze")
        with Server() as server, watch(server, app.pid) as viewer:
            assert viewer.run("draw 2")[0]["draw"] == 2
            viewer.until(lambda: viewer.recording, "the frames before the freeze")
        with Server() as server, watch(server, app.pid) as viewer:
            assert viewer.run("draw 3")[0]["frozen"]


@pytest.mark.heavy
@pytest.mark.parametrize("silent", ["page", "server"])
def test_an_app_resumes_when_its_viewer_falls_silent(silent):
    with App() as app, Server() as server, watch(server, app.pid) as viewer:
        assert viewer.run("freeze")[0]["frozen"]
        if silent == "server":
            # Its whole group, as Ctrl+Z does.
            os.killpg(server.process.pid, signal.SIGSTOP)
        app.wait_until_it_runs()


@pytest.mark.threads
def test_a_stream_that_nobody_reads_is_dropped_and_never_stalls_the_app(sockets):
    with App() as app, ExitStack() as stack:
        def greet(kind):
            connection = stack.enter_context(socket.socket(socket.AF_UNIX))
            connection.settimeout(TIMEOUT_S)
            connection.connect(str(sockets / f"{app.pid}.sock"))
            file = stack.enter_context(connection.makefile("rwb"))
            assert ask(file, f"viewer 1 {kind}")["ok"]
            return file

        def ask(file, line):
            file.write(f"{line}\n".encode())
            file.flush()
            return json.loads([*iter(file.readline, b"\n")][0])

        def wait_for_frame():
            frame = ask(commands, "status")["frame"]
            wait_for(lambda: ask(commands, "status")["frame"] > frame + 1, "a frame", pause_s=0.005)

        stream, commands = greet("stream"), greet("commands")
        # Each line makes 250 kB of entries, and all make more than the socket and the buffers hold.
        for _ in range(20):
            wait_for_frame()
            assert ask(commands, f"mark {'x' * 1000};" * 250)["ok"]
        wait_for_frame()
        wait_for(lambda: not stream.read1(1 << 20), "the stream's end", pause_s=0)
        wait_for_frame()


def test_a_lost_relay_is_shown_and_costs_no_value():
    with App("six_steps", *REMEMBERING, "--record", "own.vhud") as app:
        with Server() as server, watch(server, app.pid) as viewer:
            wait_for_frames(app, server, viewer, 5)
            os.kill(child_of(server.process), signal.SIGKILL)
            viewer.until(lambda: "was closed; trying again" in server.err, "the loss")
            wait_for_frames(app, server, viewer, 5)
            end_app(app, viewer)
            assert save(server, viewer, "a.vhud") == exported("own.vhud")
    vhud("check", "a.vhud", "frames > 10")


def test_a_watched_app_makes_its_removed_socket_again_or_else_resumes(sockets):
    with App("six_steps", "--log", "log.csv") as app, Server() as server:
        with watch(server, app.pid) as viewer:
            wait_for_frames(app, server, viewer, 1)
            path = sockets / f"{app.pid}.sock"
            path.unlink()
            viewer.until(path.exists, "the new socket")
            frame = viewer.run("freeze")[0]["frame"]
            # A folder in its place keeps the app from making it.
            Path(f"{path}~").mkdir()
            path.unlink()
            viewer.until(lambda: len(read_log("log.csv")) > frame + 2, "the app to resume")
            assert "vhud ctl is off" in app.err


def test_a_page_that_leaves_its_app_is_told_of_the_commands_that_it_gives_up():
    with App() as app, Server() as server, Viewer(server) as lister:
        with server.send("GET", f"feed?viewer=a&app={lister.app(app.pid)['id']}"):
            waiting = b"freeze when frame_ms > 1000000; draw 1"
            assert server.send("POST", "run?viewer=a&request=7", waiting).status == 202
            wait_for(lambda: app.status()["freeze_when"], "the condition")
            with server.send("GET", "feed?viewer=a&app=0") as feed:
                def read_failure():
                    kind, request, size = struct.unpack("<III", feed.read(12))
                    payload = feed.read(size)
                    return kind == FAILURE and (request, payload)
                request, why = wait_for(read_failure, "the failure", pause_s=0)
        assert request == 7 and b"the page left its app" in why
        wait_for(lambda: not app.status()["freeze_when"], "the condition's end")


def test_a_session_that_cannot_be_kept_says_why_and_keeps_its_start():
    with App("six_steps", *REMEMBERING) as app:
        with Server(env={"TMPDIR": "none"}) as server, watch(server, app.pid) as viewer:
            assert "cannot keep the session in 'none'" in viewer.app(app.pid)["problem"]
        with Server() as server, watch(server, app.pid) as viewer:
            wait_for_frames(app, server, viewer, 1)
            resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (1, 1))
            viewer.until(lambda: "File too large" in viewer.app(app.pid)["problem"], "the failure")
            assert viewer.run("mark a")[0]["ok"]
            saved = numbers(save(server, viewer, "a.vhud"))
            assert saved == [*range(1, len(saved) + 1)]


def test_a_launched_app_outlives_the_server(sockets):
    with Server() as server, Viewer(server) as viewer:
        [failure] = viewer.outcome(viewer.post("launch", b"\n\nno-such-app"))
        assert "status 127" in failure["error"] and "cannot run 'no-such-app'" in failure["text"]
        [failure] = viewer.outcome(viewer.post("launch", b"\nno-such-folder\ntrue"))
        assert "cannot enter the folder 'no-such-folder'" in failure["error"]
        order = f"compact\n{program('')}\nTEST_FRAMES=100000 TEST_REST_MS=5 './six_steps'"
        viewer.post("launch", order.encode())
        [listed] = viewer.until(lambda: viewer.state["apps"], "the app")
    try:
        def status():
            return json.loads(vhud("ctl", "--pid", listed["pid"], "status").out)
        # It prints in every frame.
        frame = status()["frame"]
        wait_for(lambda: status()["frame"] > frame + 20, "more frames")
        assert (listed["name"], status()["mode"]) == ("six_steps", "compact")
    finally:
        os.kill(listed["pid"], signal.SIGKILL)


@pytest.mark.parametrize(("script", "words"), [
    ("echo motd; echo vhud relay 9.0.0 with protocol 7; cat", "has vhud 9.0.0 with protocol 7"),
    ("echo vhud 0.0.9; exit 127", "board has vhud 0.0.9 with no protocol"),
])
def test_another_version_on_the_board_names_both_sides(script, words):
    Path("ssh").write_text(f"#!/bin/sh\n{script}\n")
    Path("ssh").chmod(0o755)
    result = vhud("serve", "--ssh", "board", env={"PATH": f"{Path.cwd()}:/bin:/usr/bin"}, status=2)
    assert words in result.err and re.search(f"the viewer has {VERSION}", result.err)
    assert result.out == ""


def test_another_version_in_the_app_names_both_sides(sockets):
    with App() as app, socket.socket(socket.AF_UNIX) as client:
        client.connect(str(sockets / f"{app.pid}.sock"))
        client.sendall(b"viewer 7 commands\n")
        refusal = client.makefile("rb").read()
    assert re.search(f"it has {VERSION}", refusal.decode())

    def play_newer_app(listener):
        while True:
            try:
                connection = listener.accept()[0]
            except OSError:
                return
            with connection, suppress(ConnectionError):
                if connection.recv(100):
                    connection.sendall(refusal.replace(b"protocol 1", b"protocol 7"))

    with socket.socket(socket.AF_UNIX) as listener:
        listener.bind(str(sockets / f"{os.getpid()}.sock"))
        listener.listen()
        threading.Thread(target=play_newer_app, args=[listener], daemon=True).start()
        with Server() as server, Viewer(server) as viewer:
            problem = viewer.until(lambda: viewer.app(os.getpid())["problem"], "the problem")
        listener.shutdown(socket.SHUT_RDWR)
    assert re.search(f"with protocol 7. The viewer has {VERSION}", problem)


@pytest.mark.parametrize(("options", "words"), [
    (["--port", "70000"], "--port takes a number from 0 to 65535"),
    (["--pid", "4194304"], "there is no process 4194304"),
    (["--ssh"], "--ssh needs a value"),
    (["--remote-path", "/opt/vhud"], "--remote-path needs --ssh"),
    (["app"], "unexpected 'app'"),
])
def test_bad_options_are_named(options, words):
    assert words in vhud("serve", *options, status=2).err


@pytest.mark.unsanitized
def test_a_board_needs_no_http_library():
    for path in (VHUD, LIBRARY):
        assert "microhttpd" not in run("readelf", "--dynamic", path).out
    Path("vhud").write_bytes(VHUD.read_bytes())
    Path("vhud").chmod(0o755)
    assert "vhud-serve" in run("./vhud", "serve", status=2).err
    with Running("./vhud", "relay") as relay:
        assert relay.wait_for_end().status == 0


@pytest.mark.heavy
@pytest.mark.ssh
def test_a_board_is_reached_over_one_ssh_connection_that_comes_back():
    with Board() as board, App("six_steps", *REMEMBERING) as app:
        failure = vhud("serve", "--ssh", "board", "--remote-path", "none", env=board.env, status=2)
        assert "board has no 'none'" in failure.err
        with Server("--ssh", "board", "--pid", app.pid, env=board.env) as server:
            with watch(server, app.pid) as viewer:
                assert viewer.state["destination"] == "board"
                assert viewer.run("freeze; draw 2; profile")[-1]["result"]["draws"]
                assert board.logins == 2
                os.kill(child_of(server.process), signal.SIGKILL)
                viewer.until(lambda: viewer.state["problem"] or board.logins == 3, "the loss")
                app.wait_until_it_runs()
                wait_for_frames(app, server, viewer, 20)
                viewer.until(lambda: not viewer.state["problem"], "the connection")
                assert viewer.run("experiment 2x2 on")[0]["ok"] and board.logins == 3
                saved = numbers(save(server, viewer, "a.vhud"))
                assert saved == [*range(1, len(saved) + 1)]
        board.stop()
        failure = vhud("serve", "--ssh", "board", env=board.env, status=2)
        assert "ssh cannot reach board" in failure.err
