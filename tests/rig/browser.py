"""Headless Chromium, driven through its debugging pipe, with real clicks and key presses."""

import base64
import json
import os
import re
import select
import tempfile
from pathlib import Path

from .processes import Running
from .waiting import wait_for

# Chromium takes commands on descriptor 3 and answers on 4.
COMMAND = """exec chromium-headless-shell --no-sandbox --disable-gpu --disable-dev-shm-usage \
    --disable-background-networking --remote-debugging-pipe --window-size=1280,900 \
    --user-data-dir="$1" 3<&"$2" 4>&"$3" """


# The codes by which Chromium knows a key that has an action of its own.
KEY_CODES = {
    "Backspace": 8, "Tab": 9, "Enter": 13, "Escape": 27, " ": 32, "PageUp": 33, "PageDown": 34,
    "End": 35, "Home": 36, "ArrowLeft": 37, "ArrowUp": 38, "ArrowRight": 39, "ArrowDown": 40,
    "Delete": 46,
}
MODIFIERS = {"Alt": 1, "Control": 2, "Shift": 8}


class Browser:
    def __enter__(self):
        self._folder = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        its_input, self._input = os.pipe()
        self._output, its_output = os.pipe()
        ends = (its_input, its_output)
        self._process = Running("bash", "-c", COMMAND, "-", self._folder.name, *ends, pass_fds=ends)
        for end in ends:
            os.close(end)
        self._unread = b""
        self._serial = 0
        self._session = {}
        self.events = []
        target = self.call("Target.createTarget", url="about:blank")
        self._session = self.call("Target.attachToTarget", flatten=True, **target)
        for domain in ("Page", "Runtime", "Network", "Log"):
            self.call(f"{domain}.enable")
        # Or the first page that is opened could take this blank one's load for its own.
        wait_for(lambda: self.evaluate("document.readyState") == "complete", "the blank page")
        self._size = None
        return self

    def __exit__(self, *_):
        self._process.stop()
        os.close(self._input)
        os.close(self._output)
        self._folder.cleanup()

    def _write(self, request):
        os.write(self._input, json.dumps(request).encode() + b"\0")

    def _read(self):
        while b"\0" not in self._unread:
            assert select.select([self._output], [], [], 120)[0], "the browser does not answer"
            more = os.read(self._output, 1 << 20)
            assert more, f"the browser ended: {self._process.err}"
            self._unread += more
        message, self._unread = self._unread.split(b"\0", 1)
        return json.loads(message)

    def call(self, method, **parameters):
        self._serial += 1
        request = {"id": self._serial, "method": method, "params": parameters, **self._session}
        self._write(request)
        while (message := self._read()).get("id") != self._serial:
            self.events.append(message)
        assert "error" not in message, message
        return message["result"]

    def _happened(self, method):
        return [event["params"] for event in self.events if event.get("method") == method]

    def _load(self, method, **parameters):
        self.events.clear()
        self.call(method, **parameters)
        while not self._happened("Page.loadEventFired"):
            self.events.append(self._read())

    def open(self, place, fragment=""):
        """Loads a file or a URL afresh."""
        url = str(place) if re.match(r"\w+:", str(place)) else Path(place).resolve().as_uri()
        if "#" in url + fragment:
            self._load("Page.navigate", url="about:blank")
        self._load("Page.navigate", url=url + fragment)
        self._wait_until_opened()

    def reload(self):
        self._load("Page.reload")
        self._wait_until_opened()

    def _wait_until_opened(self):
        self.evaluate("typeof pageOpened === 'object' ? pageOpened : null")

    @property
    def url(self):
        return self.evaluate("location.href")

    def back(self):
        """Within the page. Returns once the page has been told."""
        told = "new Promise((go) => addEventListener('hashchange', () => go(), {once: true}))"
        self.evaluate(f"[{told}, history.back()][0]")

    def resize(self, width, height):
        """Returns once the page has been told."""
        if self._size != [width, height]:
            self._size = [width, height]
            self.call("Emulation.setDeviceMetricsOverride", width=width, height=height,
                      deviceScaleFactor=1, mobile=False)
            painted = "new Promise(requestAnimationFrame).then(() => [innerWidth, innerHeight])"
            wait_for(lambda: self.evaluate(painted) == self._size, "the new size")

    def download_to(self, folder):
        self.call("Page.setDownloadBehavior", behavior="allow", downloadPath=str(folder))

    @property
    def problems(self):
        """Exceptions, refused loads and dialogs since the page was opened."""
        kinds = ("Runtime.exceptionThrown", "Log.entryAdded", "Page.javascriptDialogOpening")
        return [problem for kind in kinds for problem in self._happened(kind)]

    @property
    def requests(self):
        return [each["request"]["url"] for each in self._happened("Network.requestWillBeSent")]

    def evaluate(self, script):
        reply = self.call("Runtime.evaluate", expression=script, returnByValue=True,
                          awaitPromise=True)
        assert "exceptionDetails" not in reply, reply
        return reply["result"].get("value")

    def each(self, selector, script="it.innerText"):
        return self.evaluate(
            f"[...document.querySelectorAll({json.dumps(selector)})].map((it) => {script})"
        )

    def text(self, selector):
        return "\n".join(self.each(selector))

    def rows(self, selector):
        return self.each(f"{selector} tbody tr", "[...it.cells].map((cell) => cell.innerText)")

    def _find(self, selector):
        """Where the element is, once it shows and is enabled."""
        script = f"""[document.querySelector({json.dumps(selector)})]
            .filter((it) => it?.getClientRects().length && !it.disabled)
            .map((it) => (it.scrollIntoView({{block: "center"}}), it.getBoundingClientRect()))
            .map((box) => box.toJSON())[0]"""
        return wait_for(lambda: self.evaluate(script), f"{selector} to take input")

    def _mouse(self, selector, *steps):
        """A step is a kind of event, and how far across the element it happens."""
        box = self._find(selector)
        for kind, across in steps:
            self._send_mouse(kind, box["x"] + across * box["width"], box["y"] + box["height"] / 2)

    def _send_mouse(self, kind, x, y):
        self.call("Input.dispatchMouseEvent", type=kind, x=x, y=y, button="left", clickCount=1)

    def click(self, selector, across=0.5):
        kinds = ("mouseMoved", "mousePressed", "mouseReleased")
        self._mouse(selector, *((kind, across) for kind in kinds))

    def hover(self, selector):
        self._mouse(selector, ("mouseMoved", 0.5))

    def turn_wheel(self, selector, across, pixels, held=None):
        """Down is positive. Returns once the page has been told."""
        box = self._find(selector)
        self.evaluate("""void (window.turned = new Promise((go) =>
            addEventListener("wheel", () => go(), {once: true})))""")
        self.call("Input.dispatchMouseEvent", type="mouseWheel", deltaX=0, deltaY=pixels,
                  x=box["x"] + across * box["width"], y=box["y"] + box["height"] / 2,
                  modifiers=MODIFIERS.get(held, 0))
        self.evaluate("turned")

    def press(self, *keys):
        """By their names in JavaScript, as in "ArrowLeft", "a" or "Shift+Tab"."""
        for chord in keys:
            *held, key = re.split(r"(?<=\w)\+", chord)
            is_typed = len(key) == 1 and set(held) <= {"Shift"}
            text = "\r" if key == "Enter" else key if is_typed else ""
            code = KEY_CODES.get(key, ord(key.upper()) if len(key) == 1 and key.isalnum() else 0)
            event = {"key": key, "windowsVirtualKeyCode": code,
                     "modifiers": sum(MODIFIERS[name] for name in held)}
            self.call("Input.dispatchKeyEvent", type="keyDown", text=text, **event)
            self.call("Input.dispatchKeyEvent", type="keyUp", **event)

    def drag(self, selector, start, end):
        self._mouse(selector, ("mousePressed", start), ("mouseMoved", end), ("mouseReleased", end))

    def type(self, selector, text):
        """Replaces a field's text, and presses Enter."""
        self.each(selector, "[it.focus(), it.select()]")
        self.call("Input.insertText", text=text)
        self.call("Input.dispatchKeyEvent", type="keyDown", windowsVirtualKeyCode=13, text="\r")

    def choose(self, selector, start):
        """Picks the first option of a menu that starts with that text."""
        option = f"[...it.options].findIndex((o) => o.text.startsWith({json.dumps(start)}))"
        self.each(selector, f"[it.selectedIndex = {option}, it.dispatchEvent(new Event('change'))]")

    def wait_for_text(self, selector, text):
        """A hidden element has an innerText too, which does not count."""
        shown = "it.getClientRects().length ? it.innerText : ''"
        wait_for(lambda: text in "\n".join(self.each(selector, shown)),
                 f"{selector} to say {text!r}")

    def screenshot(self, path):
        size = self.call("Page.getLayoutMetrics")["cssContentSize"]
        clip = {**size, "scale": 1}
        picture = self.call("Page.captureScreenshot", captureBeyondViewport=True, clip=clip)
        Path(path).write_bytes(base64.b64decode(picture["data"]))
