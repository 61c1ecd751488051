"""Headless Firefox, driven through WebDriver BiDi on loopback, with the methods of Browser."""

import json
import os
import re
import tempfile
from pathlib import Path

import websocket

from .browser import Browser
from .processes import Running
from .waiting import wait_for

PREFERENCES = {
    "network.dns.disabled": True,
    "dom.ipc.processPrelaunch.enabled": False,
    "browser.download.folderList": 2,
    "browser.download.alwaysOpenPanel": False,
}
# WebDriver's codes
KEYS = {
    "Tab": "\ue004", "Enter": "\ue007", "Escape": "\ue00c", "End": "\ue010", "Home": "\ue011",
    "ArrowLeft": "\ue012", "ArrowUp": "\ue013", "ArrowRight": "\ue014", "ArrowDown": "\ue015",
}


class Firefox(Browser):
    """Its downloads go to the current folder."""

    def __enter__(self):
        self._folder = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        preferences = PREFERENCES | {"browser.download.dir": os.getcwd()}
        lines = (f"user_pref({json.dumps(k)}, {json.dumps(v)});\n" for k, v in preferences.items())
        Path(self._folder.name, "user.js").write_text("".join(lines))
        self._process = Running(
            "firefox-esr", "--headless", "--no-remote", "--window-size", "1280,900", "--profile",
            self._folder.name, "--remote-debugging-port", 0, env={"HOME": self._folder.name},
        )
        found = wait_for(lambda: re.search(r"listening on (\S+)\n", self._process.err), "Firefox")
        self._socket = websocket.create_connection(
            f"{found[1]}/session", timeout=120, suppress_origin=True, http_no_proxy=["*"]
        )
        self._serial = 0
        self._session = {}
        self.events = []
        self.call("session.new", capabilities={})
        self.call("session.subscribe", events=["log.entryAdded"])
        self._context = self.call("browsingContext.getTree")["contexts"][0]["context"]
        return self

    def __exit__(self, *_):
        self._process.stop()
        self._socket.shutdown()
        self._folder.cleanup()

    def _write(self, request):
        self._socket.send(json.dumps(request))

    def _read(self):
        return json.loads(self._socket.recv())

    def _load(self, _method, url=None):
        self.events.clear()
        action = {"url": url} if url else {}
        method = "browsingContext.navigate" if url else "browsingContext.reload"
        self.call(method, context=self._context, wait="complete", **action)

    @property
    def problems(self):
        return [entry for entry in self._happened("log.entryAdded") if entry["level"] == "error"]

    def evaluate(self, script):
        reply = self.call(
            "script.evaluate", target={"context": self._context}, awaitPromise=True,
            expression=f"Promise.resolve({script}).then((it) => JSON.stringify(it ?? null))",
        )
        assert reply["type"] == "success", reply
        return json.loads(reply["result"]["value"])

    def _perform(self, kind, actions):
        source = {"type": kind, "id": kind, "actions": actions}
        self.call("input.performActions", context=self._context, actions=[source])

    def _send_mouse(self, kind, x, y):
        button = {"mousePressed": "pointerDown", "mouseReleased": "pointerUp"}.get(kind)
        move = {"type": "pointerMove", "x": int(x), "y": int(y)}
        self._perform("pointer", [move, *([{"type": button, "button": 0}] if button else [])])

    def press(self, *keys):
        steps = [(kind, KEYS.get(key, key)) for key in keys for kind in ("keyDown", "keyUp")]
        self._perform("key", [{"type": kind, "value": value} for kind, value in steps])

    def type(self, selector, text):
        self.each(selector, "[it.focus(), it.select()]")
        self.press(*text, "Enter")
