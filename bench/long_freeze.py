"""Keeps every real app frozen for five minutes, all at once, and then resumes each."""

import os
import shlex
import sys
import tempfile
import time
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from real_apps import APPS, LOADING_S, App, sandbox
from rig.displays import DISPLAYS, Display
from rig.paths import VHUD
from rig.processes import Running, read_log
from rig.waiting import wait_for
from table import print_header, print_row

NAMES = ("es2gears", "weston-simple-egl", "glxgears", "LÖVE", "mpv", "Qt", "Open", "Super")


@dataclass
class Held:
    name: str
    display: Display
    running: Running
    log: Path
    cpu_before_s: float = 0


def cpu_s(running: Running) -> float:
    fields = Path(f"/proc/{running.process.pid}/stat").read_text().rsplit(")")[-1].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def freeze(app: App, server: str, stack: ExitStack) -> Held:
    display = stack.enter_context(DISPLAYS[server]())
    prefix, env = sandbox(app, display)
    log = Path(f"{app.name}-{server}.csv")
    options = ["--log", log, "--at", f"{app.frames}:freeze"]
    running = Running(*prefix, VHUD, *options, *shlex.split(app.command), env=env)
    stack.enter_context(running)
    wait_for(lambda: len(read_log(log)) >= app.frames - 1, "the app to load", LOADING_S)
    display.wait_to_show("frozen frame")
    return Held(f"{app.name} | {server}", display, running, log)


def resumes(held: Held) -> bool:
    """It answers a step, and then goes on."""
    frames = len(read_log(held.log))
    try:
        held.display.focus()
        held.display.press("Home")
        held.display.wait_to_show("1 of ")
        held.display.press("space")
        wait_for(lambda: len(read_log(held.log)) > frames + 20, "the app to go on")
    except AssertionError:
        return False
    return bool(held.running.is_alive and "vhud: " not in held.running.err)


def main() -> None:
    seconds = float(sys.argv[1]) if sys.argv[1:] else 300
    chosen = [app for app in APPS if app.name.startswith(NAMES) and "GLES" not in app.name]
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        os.chdir(folder)
        all_held = [freeze(app, server, stack) for app in chosen for server in app.servers]
        time.sleep(2)
        for held in all_held:
            held.cpu_before_s = cpu_s(held.running)
        time.sleep(seconds)
        loads = [(cpu_s(held.running) - held.cpu_before_s) / seconds for held in all_held]
        print_header("App", "Display", "CPU while frozen", "Steps and resumes")
        for held, load in zip(all_held, loads):
            print_row(held.name, f"{load:.1%}", "yes" if resumes(held) else "NO")
            held.running.stop()


if __name__ == "__main__":
    main()
