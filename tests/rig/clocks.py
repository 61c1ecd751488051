"""Freezing the apps of tests/programs/clock, and reading what they print."""

import re
import subprocess
import time
from contextlib import contextmanager

from .paths import VHUD
from .processes import Running, vhud
from .waiting import wait_for

FROZEN_FRAME = 3
WAIT_MS = 900


@contextmanager
def frozen(*command, setting="monotonic", env=None):
    """The app, once it has done what it does when frozen."""
    options = ["--mode", "hidden", "--set", f"clock={setting}", "--at", f"{FROZEN_FRAME}:freeze"]
    with Running(VHUD, *options, *command, env=env, stdin=subprocess.PIPE) as app:
        wait_for(lambda: "stays frozen" in app.err or not app.is_alive, "the freeze")
        app.process.stdin.write(b"\n")
        app.process.stdin.close()
        app.wait_for_output("ready")
        yield app


def run_frozen(*command, seconds, **options):
    with frozen(*command, **options) as app:
        time.sleep(seconds)
        vhud("ctl", "--pid", app.process.pid, "resume")
        result = app.wait_for_end()
    assert result.status == 0, result.err
    return result.out


def check_every_wait(*command, setting="monotonic", alarm="alarm", when="before", env=None):
    env = (env or {}) | {"TEST_ALARM": alarm, "TEST_ALARM_WHEN": when}
    frozen_ms = 1500
    out = run_frozen(*command, seconds=frozen_ms / 1000, setting=setting, env=env)
    monotonic_lag, wall_lag = map(float, re.search(r"lags (\S+) (\S+)", out).groups())
    assert monotonic_lag >= frozen_ms
    assert (wall_lag >= frozen_ms) if setting == "stop" else (wall_lag <= 0)
    waits = re.findall(r"(.*): timeout (\d) frames (\d+) to (\d+) ms (.*)", out)
    names = {name for name, *_ in waits}
    assert len(names) > 50 and len(waits) == 3 * (len(names) - 1) + 1

    def is_on_time(name, ms):
        # A true wall clock runs on between a frozen app's reading of it and its wait.
        early_ms = 200 if name.endswith("wall") and setting != "stop" else 2
        return WAIT_MS - early_ms <= ms < WAIT_MS + frozen_ms - 300

    wrong = [
        (name, timed_out, began, ended, ms)
        for name, timed_out, began, ended, ms in waits
        if timed_out != "1" or int(ended) <= FROZEN_FRAME or not is_on_time(name, float(ms))
    ]
    assert wrong == []
