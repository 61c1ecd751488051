"""The live unit loads of every real app, beside profiles of the same scene.

A NAME picks rows. With --pbuffer, those that need no window use the first EGL device. With
--window, those that use GLX open their windows on DISPLAY.
"""

import os
import shlex
import sys
import tempfile
import time
from typing import Any

import sampling_figures
from real_apps import APPS, LOADING_S, MINETEST, PYGLET, App, make_minetest_world, sandbox
from rig.displays import DISPLAYS, Pbuffer
from rig.paths import VHUD
from rig.processes import Running, read_log
from rig.waiting import wait_for
from table import print_header, print_row

RUN_S = 12


class GivenDisplay(Pbuffer):
    name = "x11"
    env = {"DISPLAY": os.environ.get("DISPLAY")}


def choose_display(app: App) -> Any:
    """None if the app cannot run where it is asked to."""
    if "--pbuffer" in sys.argv:
        return Pbuffer if Pbuffer.name in app.env_by_server else None
    if "--window" in sys.argv:
        return GivenDisplay if "x11" in app.servers and app.uses_glx else None
    return DISPLAYS[app.servers[0]]


def measure(app: App) -> list[str]:
    """The panel shows once the app has loaded."""
    if app is MINETEST:
        make_minetest_world()
    script = ["--at=1:panel units off", f"--at={app.frames}:panel units on"]
    with choose_display(app)() as display:
        offline, env = sandbox(app, display)
        command = [*offline, VHUD, "--log", "log.csv", *script, *shlex.split(app.command)]
        with Running(*command, env=env) as running:
            wait_for(lambda: len(read_log("log.csv")) >= app.frames, "the app to load", LOADING_S)
            time.sleep(RUN_S)
            profiles = sampling_figures.take_profiles(running, LOADING_S)
    rows = read_log("log.csv")[app.frames - 1:profiles[0]["frame"] - 1]
    return sampling_figures.describe(rows, profiles)


def main() -> None:
    names = [word for word in sys.argv[1:] if not word.startswith("--")]
    print_header("App", *sampling_figures.HEADER)
    for app in [*APPS, MINETEST, PYGLET]:
        if choose_display(app) and (not names or any(word in app.name for word in names)):
            with tempfile.TemporaryDirectory() as folder:
                os.chdir(folder)
                print_row(app.name, *measure(app))


if __name__ == "__main__":
    main()
