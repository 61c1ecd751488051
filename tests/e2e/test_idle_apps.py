"""Apps that draw only when something changes."""

import json
import signal
import subprocess
from contextlib import contextmanager

import pytest
from rig.paths import VHUD, program
from rig.processes import Running, vhud
from rig.waiting import wait_for

pytestmark = pytest.mark.threads

WAITING = "vhud: freeze is waiting for the app's next frame; Ctrl+C cancels it\n"


def ctl(*words, **options):
    return [json.loads(line) for line in vhud("ctl", *words, **options).out.splitlines()]


def status():
    return ctl("status")[0]


@contextmanager
def start(*options, env=None):
    env = {"TEST_FRAMES": 0, "TEST_SIZE": "320x240"} | (env or {})
    scene = program("draws_on_request")
    with Running(VHUD, *options, scene, env=env, stdin=subprocess.PIPE, bufsize=0) as app:
        app.wait_for_output("idle after frame 3")
        yield app


def draw_frame(app, number=None):
    app.process.stdin.write(b".")
    if number:
        app.wait_for_output(f"idle after frame {number}")


@contextmanager
def waiting_freeze(commands):
    with Running(VHUD, "ctl", commands) as client:
        wait_for(lambda: client.err == WAITING, "ctl to say that it waits")
        yield client


def test_a_freeze_waits_says_so_and_gets_the_very_next_frame():
    with start() as app, waiting_freeze("freeze; inspect a.json; resume") as client:
        assert (status()["waiting_for_frame"], client.out) == ("freeze", "")
        assert ctl("mode compact")[0]["ok"], "another client is not held up"
        draw_frame(app, 4)
        done = client.wait_for_end()
        replies = [json.loads(line) for line in done.out.splitlines()]
        assert [(each["frame"], each["frozen"]) for each in replies[:2]] == [(4, True)] * 2
        assert (done.status, done.err, status()["waiting_for_frame"]) == (0, WAITING, None)


def test_a_waiting_freeze_can_be_cancelled():
    with start() as app:
        with waiting_freeze("freeze") as client:
            ctl("cancel")
            assert json.loads(client.wait_for_end().out)["error"] == "cancelled"
        with waiting_freeze("freeze; mode console") as client:
            client.stop(signal.SIGINT)
        wait_for(lambda: not status()["waiting_for_frame"], "the freeze to be dropped")
        draw_frame(app, 4)
        assert status()["mode"] == "dashboard"
