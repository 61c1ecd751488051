"""`vhud serve`, and a viewer that speaks its protocol without a browser."""

import http.client
import json
import struct
import uuid
from pathlib import Path
from urllib.parse import urlsplit

from .paths import VHUD, program
from .processes import Running, vhud
from .waiting import TIMEOUT_S, wait_for

STATE, STATUS, RECORDING, REPLY, FAILURE = range(1, 6)


class Server(Running):
    """`url` is the address that it printed."""

    def __init__(self, *options, env=None):
        super().__init__(VHUD, "serve", *options, env=env)
        self.wait_for_output("\n")
        self.url = self.out.strip()

    def send(self, method, path, body=None, headers=()):
        """Returns the response, unread. A path that does not start with "/" follows the token."""
        address = urlsplit(self.url)
        connection = http.client.HTTPConnection(address.netloc, timeout=TIMEOUT_S)
        whole_path = path if path.startswith("/") else address.path + path
        connection.request(method, whole_path, body, {"Connection": "close", **dict(headers)})
        return connection.getresponse()


class Viewer:
    """It reads its feed only while it waits for something."""

    def __init__(self, server, app=0):
        self._server = server
        self._name = uuid.uuid4().hex
        self._serial = 0
        self._outcomes = {}
        self.state = self.status = None
        self.recording = b""
        self._feed = server.send("GET", f"feed?viewer={self._name}&app={app}")
        assert self._feed.status == 200, self._feed.read()
        self.until(lambda: self.state, "the first state")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._feed.close()

    def post(self, name, body=b""):
        """Returns the request's number."""
        self._serial += 1
        path = f"{name}?viewer={self._name}&request={self._serial}"
        with self._server.send("POST", path, body) as response:
            assert response.status == 202, response.read()
        return self._serial

    def _read(self):
        kind, channel, size = struct.unpack("<III", self._feed.read(12))
        payload = self._feed.read(size)
        if kind == STATE:
            self.state = json.loads(payload)
            self.post("alive")
        elif kind == STATUS:
            self.status = json.loads(payload)
        elif kind == RECORDING:
            self.recording += payload
        elif kind == REPLY:
            self._outcomes[channel] = [json.loads(line) for line in payload.splitlines()]
        else:
            self._outcomes[channel] = [{"ok": False, "error": payload.decode()}]

    def until(self, condition, what):
        return wait_for(lambda: condition() or self._read() or condition(), what, pause_s=0)

    def outcome(self, request):
        return self.until(lambda: self._outcomes.get(request), "a reply")

    def run(self, line):
        return self.outcome(self.post("run", line.encode()))

    def app(self, pid):
        """As it is listed, once it is."""
        def find():
            return next((app for app in self.state["apps"] if app["pid"] == pid), None)
        return self.until(find, f"process {pid} to be listed")


def watch(server, pid):
    """A viewer of that process, which has had its first status."""
    with Viewer(server) as lister:
        viewer = Viewer(server, lister.app(pid)["id"])
    viewer.until(lambda: viewer.status, "the first status")
    return viewer


def child_of(process):
    """The server's is its relay, or its ssh."""
    children = Path(f"/proc/{process.pid}/task/{process.pid}/children")
    return int(wait_for(lambda: children.read_text().split(), "a child")[0])


class App(Running):
    """An endless scene with its HUD hidden, which has presented a frame."""

    def __init__(self, scene="six_steps", *options, arguments=(), env=None):
        env = {"TEST_FRAMES": 0, "TEST_SIZE": "64x64"} | (env or {})
        super().__init__(VHUD, "--mode", "hidden", *options, program(scene), *arguments, env=env)
        self.pid = self.process.pid
        wait_for(lambda: self.status().get("frame"), "the first frame")

    def ctl(self, line):
        out = vhud("ctl", "--pid", self.pid, line, status=None).out
        return [json.loads(reply) for reply in out.splitlines()]

    def status(self):
        return (self.ctl("status") or [{}])[0]

    def wait_until_it_runs(self):
        wait_for(lambda: not self.status()["frozen"], "the app to resume")
        frame = self.status()["frame"]
        wait_for(lambda: self.status()["frame"] > frame + 2, "more frames")
