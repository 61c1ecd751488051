"""The live unit loads of every real app, beside a profile of the same scene.

A NAME picks rows. With --pbuffer, those that need no window use the first EGL device.
"""

import os
import shlex
import sys
import tempfile
import time

import sampling_figures
from real_apps import APPS, LOADING_S, MINETEST, PYGLET, App, make_minetest_world, sandbox
from rig.displays import DISPLAYS, Pbuffer
from rig.paths import VHUD
from rig.processes import Running, read_log
from rig.waiting import wait_for
from table import print_header, print_row

RUN_S = 12
IS_PBUFFER = "--pbuffer" in sys.argv


def measure(app: App) -> list[str]:
    """The panel shows once the app has loaded."""
    if app is MINETEST:
        make_minetest_world()
    script = ["--at=1:panel units off", f"--at={app.frames}:panel units on"]
    with Pbuffer() if IS_PBUFFER else DISPLAYS[app.servers[0]]() as display:
        offline, env = sandbox(app, display)
        command = [*offline, VHUD, "--log", "log.csv", *script, *shlex.split(app.command)]
        with Running(*command, env=env) as running:
            wait_for(lambda: len(read_log("log.csv")) >= app.frames, "the app to load", LOADING_S)
            time.sleep(RUN_S)
            profile = sampling_figures.take_profile(running, LOADING_S)
    rows = read_log("log.csv")[app.frames - 1:profile["frame"] - 1]
    return sampling_figures.describe(rows, profile)


def main() -> None:
    names = [word for word in sys.argv[1:] if word != "--pbuffer"]
    print_header("App", *sampling_figures.HEADER)
    for app in [*APPS, MINETEST, PYGLET]:
        can_run = not IS_PBUFFER or Pbuffer.name in app.env_by_server
        if can_run and (not names or any(word in app.name for word in names)):
            with tempfile.TemporaryDirectory() as folder:
                os.chdir(folder)
                print_row(app.name, *measure(app))


if __name__ == "__main__":
    main()
