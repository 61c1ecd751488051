"""Every real app gets a whole estimate of its unit loads soon after the panel shows."""

import shlex

import pytest
from real_apps import APPS, HERE, LOADING_S, MINETEST, PYGLET, QT, App, make_minetest_world, sandbox
from rig.displays import DISPLAYS
from rig.paths import VHUD
from rig.processes import Running, read_log
from rig.sampling import assert_first_estimate_is_prompt, has_estimate
from rig.waiting import wait_for

MORE_APPS = [
    MINETEST,
    PYGLET,
    App("Qt, now and then", f"/usr/lib/qt5/bin/qmlscene {HERE / 'blinks.qml'}", frames=5,
        env_by_server=QT),
]
CASES = [
    pytest.param(app, id=app.name, marks=[] if app.name == "glxgears" else pytest.mark.heavy)
    for app in APPS + MORE_APPS
]


@pytest.mark.parametrize("app", CASES)
def test_a_whole_estimate_comes_within_40_frames(app):
    if app is MINETEST:
        make_minetest_world()
    script = ["--at", "1:panel units off", "--at", f"{app.frames}:panel units on"]
    options = ["--set", "log_level=debug", "--log", "log.csv", *script]
    with DISPLAYS[app.servers[0]]() as display:
        prefix, env = sandbox(app, display)
        with Running(*prefix, VHUD, *options, *shlex.split(app.command), env=env) as running:
            wait_for(
                lambda: any(map(has_estimate, read_log("log.csv"))) or not running.is_alive,
                "an estimate",
                LOADING_S,
            )
            assert running.is_alive and "is not probed" not in running.err, running.err
    assert_first_estimate_is_prompt(read_log("log.csv")[app.frames - 1:])
