"""Running programs, with and without vhud, and reading what they leave."""

import contextlib
import csv
import json
import os
import re
import signal
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

from . import drivers, gpu
from .paths import BUILD, VHUD
from .waiting import wait_for

DISPLAY_VARIABLES = ("DISPLAY", "WAYLAND_DISPLAY", "SWAYSOCK", "EGL_PLATFORM")
RUN_TIMEOUT_S = 120
QUITTING_S = 30  # an app with no throttle may have queued many seconds of work


def environment(*changes):
    """No test reaches the user's own display, config file or caches. None unsets."""
    variables = {k: v for k, v in os.environ.items() if k not in DISPLAY_VARIABLES}
    variables["XDG_CONFIG_HOME"] = "/nonexistent"
    variables["XDG_CACHE_HOME"] = BUILD / "cache"
    variables |= drivers.CHOSEN.env
    for change in filter(None, changes):
        gpu.leave_out_if_mesa_pretends(change)
        paths = [each.get("LD_LIBRARY_PATH") for each in (change, drivers.CHOSEN.env)]
        variables |= change
        if all(paths):
            variables["LD_LIBRARY_PATH"] = ":".join(map(str, paths))
    return {name: str(value) for name, value in variables.items() if value is not None}


@dataclass
class Result:
    status: int
    out: str
    err: str

    @property
    def messages(self):
        """vhud's own lines."""
        return [line for line in self.err.splitlines() if line.startswith("vhud: ")]

    @property
    def complaints(self):
        """Those lines, less the ones that say why a stack lacks names."""
        return [line for line in self.messages if not re.search("have no (names|lines)", line)]


def run(*command, env=None, status=0, **options):
    """`status` is the one that is expected, or None for any."""
    done = subprocess.run(
        [str(word) for word in command],
        env=environment(env),
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        timeout=options.pop("timeout", RUN_TIMEOUT_S),
        **options,
    )
    said = done.stderr or done.stdout[-500:]
    assert status in (None, done.returncode), f"status {done.returncode}: {said}"
    return Result(done.returncode, done.stdout, done.stderr)


def open_files(pid):
    """What its descriptors lead to, but for those that it closes meanwhile."""
    links = set()
    for descriptor in Path(f"/proc/{pid}/fd").iterdir():
        with contextlib.suppress(FileNotFoundError):
            links.add(os.readlink(descriptor))
    return links


def vhud(*arguments, **options):
    return run(VHUD, *arguments, **options)


def assert_undisturbed(app, *options, env=None):
    """The app must say exactly the same under vhud, and vhud must say nothing."""
    app = app if isinstance(app, list) else [app]
    alone = run(*app, env=env)
    hosted = vhud(*options, *app, env=env)
    assert alone.out, "the app observed nothing"
    assert hosted.out.splitlines() == alone.out.splitlines()
    assert hosted.err == alone.err
    return hosted


class Running:
    """A process in the background, ended along with its children when the block is left."""

    def __init__(self, *command, env=None, **options):
        self._out = tempfile.NamedTemporaryFile()
        self._err = tempfile.NamedTemporaryFile()
        self.process = subprocess.Popen(
            [str(word) for word in command],
            env=environment(env),
            stdin=options.pop("stdin", subprocess.DEVNULL),
            stdout=self._out,
            stderr=self._err,
            start_new_session=True,
            **options,
        )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        if gpu.IS_ON and self.is_alive:
            self._ask_to_quit()
        self.stop()

    def _ask_to_quit(self):
        """NVIDIA's driver logs a GPU fault when a process is killed with its draws queued."""
        with contextlib.suppress(subprocess.TimeoutExpired):
            command = [VHUD, "ctl", "--pid", str(self.process.pid), "quit"]
            if not subprocess.run(command, capture_output=True, timeout=QUITTING_S).returncode:
                self.process.wait(QUITTING_S)

    @property
    def out(self):
        return Path(self._out.name).read_text(errors="replace")

    @property
    def err(self):
        return Path(self._err.name).read_text(errors="replace")

    @property
    def is_alive(self):
        return self.process.poll() is None

    def wait_for_output(self, text):
        wait_for(lambda: text in self.out or not self.is_alive, f"the app to print {text!r}")
        assert text in self.out, f"the app ended: {self.err}"

    def wait_for_end(self):
        wait_for(lambda: not self.is_alive, "the app to end")
        return Result(self.process.returncode, self.out, self.err)

    def stop(self, ending=signal.SIGKILL):
        if self.is_alive:
            os.killpg(self.process.pid, ending)
        self.process.wait(RUN_TIMEOUT_S)


def read_log(path):
    """Whole rows only, since the app may still be writing."""
    text = Path(path).read_text() if Path(path).exists() else ""
    return list(csv.DictReader(text[: text.rfind("\n") + 1].splitlines()))


def log_column(path, name):
    return [int(row[name]) if row[name] else None for row in read_log(path)]


def read_json(path):
    return json.loads(Path(path).read_text())
