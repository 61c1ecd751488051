"""Unmodified apps: the HUD, the hotkeys, an exact freeze, and counts that agree with apitrace."""

import shlex
from pathlib import Path

import pytest
from real_apps import APPS, LOADING_S, sandbox
from rig.apitrace import draws_by_frame
from rig.displays import DISPLAYS
from rig.paths import VHUD
from rig.processes import Running, log_column, run
from rig.waiting import wait_for

CASES = [
    pytest.param(
        app, server, id=f"{app.name}, {server}", marks=[] if app.is_light else pytest.mark.heavy
    )
    for app in APPS
    for server in app.servers
]


def count_beside_apitrace(app, display):
    """Both watch one run, with apitrace below a hidden HUD."""
    prefix, env = sandbox(app, display)
    api = "gl" if display.name == "x11" and app.uses_glx else "egl"
    tracer = ["apitrace", "trace", "--api", api, "--output", "app.trace"]
    options = ["--mode", "hidden", "--frames", app.frames, "--log", "traced.csv"]
    run(*prefix, *tracer, VHUD, *options, *shlex.split(app.command), env=env, timeout=LOADING_S)
    counted = log_column("traced.csv", "draws")
    assert counted == draws_by_frame("app.trace")[:app.frames]
    assert len(counted) == app.frames and counted[-1] > 0
    Path("app.trace").unlink()
    return counted[-1]


def freeze_and_step(display):
    display.press("space")
    screen = display.wait_to_show("frozen frame")
    screen.save("frozen.png")
    assert screen.under("replay", 6) == "exact"
    count = screen.under("draw", 16).split()[-1]
    display.press("Home")
    display.wait_until(lambda seen: seen.under("draw", 16) == f"1 of {count}", "the first draw")
    display.press("space")
    display.wait_to_show("back to app")


def use_by_hand(app, display):
    prefix, env = sandbox(app, display)
    with Running(*prefix, VHUD, "--log", "log.csv", *shlex.split(app.command), env=env) as running:
        wait_for(
            lambda: len(log_column("log.csv", "draws")) > app.frames or not running.is_alive,
            "the app to load",
            LOADING_S,
        )
        assert running.is_alive, running.err
        screen = display.wait_to_show("F9 controls")
        if screen.shows("1/6"):  # a small window has one panel at a time
            display.resize_window(*display.size)
            screen = display.wait_to_show("F9 controls", "elapsed", without="1/6")
        shown = int(screen.under("draws", 6).replace(",", ""))
        assert shown in log_column("log.csv", "draws")
        screen.save("hud.png")

        display.focus()
        display.press("F9")
        display.wait_to_show("back to app")
        display.press("0")
        display.wait_to_lose("frame time")
        display.press("1")
        freeze_and_step(display)
        display.press("Escape")
        display.wait_to_show("F9 controls")
        frames = len(log_column("log.csv", "draws"))
        wait_for(lambda: len(log_column("log.csv", "draws")) > frames + 5, "the app to go on")
        assert running.is_alive and "vhud: " not in running.err
    api = screen.after("OpenGL ", 6) if screen.shows("OpenGL ") else None
    return api or "not shown"


@pytest.mark.parametrize("app, server", CASES)
def test_a_real_app(app, server, record_property):
    with DISPLAYS[server]() as display:
        record_property("row", [app.name, server])
        record_property("draws", count_beside_apitrace(app, display))
        record_property("api", use_by_hand(app, display))
