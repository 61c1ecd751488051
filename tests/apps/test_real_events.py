"""Real toolkits and games: pings, close requests and cameras, under F9 and in a freeze."""

import json
import re
import shlex

import pytest
from real_apps import HERE, LOADING_S, LOVE, MINETEST, QT, SDL, App, make_minetest_world, sandbox
from rig.displays import DISPLAYS, Weston
from rig.paths import VHUD
from rig.processes import Running, read_log, vhud
from rig.waiting import wait_for

pytestmark = pytest.mark.heavy

QML = f"/usr/lib/qt5/bin/qmlscene {HERE / 'tiles.qml'}"
GTK = {"wayland": {"GDK_BACKEND": "wayland"}, "x11": {"GDK_BACKEND": "x11"}}
GLFW = App("GLFW", f"/usr/bin/python3 -B -u {HERE / 'glfw_camera.py'}", ("x11",))
TOOLKITS = [
    App("Alacritty", "alacritty -e sh -c 'while sleep 0.1; do date; done'"),
    App("SDL", LOVE, env_by_server=SDL),
    App("Qt", QML, env={"QSG_RENDER_LOOP": "basic"}, env_by_server=QT),
    App("Qt with a render thread", QML, env={"QSG_RENDER_LOOP": "threaded"}, env_by_server=QT),
    App("GTK", "gtk4-widget-factory", env={"GSK_RENDERER": "gl"}, env_by_server=GTK),
    GLFW,
]


def start(app, display, env=None):
    _, apps_env = sandbox(app, display)
    command = [VHUD, "--log", "log.csv", *shlex.split(app.command)]
    return Running(*command, env=apps_env | (env or {}))


def wait_for_frames(count):
    before = len(read_log("log.csv"))
    wait_for(lambda: len(read_log("log.csv")) >= before + count, "more frames", LOADING_S)


def freeze():
    vhud("ctl", "freeze")
    assert json.loads(vhud("ctl", "status").out)["frozen"]


@pytest.mark.parametrize(
    "app, server",
    [pytest.param(app, s, id=f"{app.name}, {s}") for app in TOOLKITS for s in app.servers],
)
def test_a_frozen_window_closes(app, server):
    with DISPLAYS[server]() as display, start(app, display) as running:
        wait_for_frames(5)
        freeze()
        if server == "x11":
            display.ping_window(1)
        display.close_window()
        result = running.wait_for_end()
    assert (result.status, result.messages) == (0, [])


@pytest.mark.parametrize(
    "app", [app for app in TOOLKITS if "wayland" in app.servers], ids=lambda app: app.name
)
def test_a_frozen_app_survives_westons_pings(app):
    with Weston() as weston:
        env = weston.client_env | {"DISPLAY": "", "WAYLAND_DEBUG": "client"}
        with start(app, weston, env) as running:
            wait_for_frames(5)
            freeze()
            frozen_from = len(running.err)

            def has_answered_thrice():
                weston.provoke_ping()
                return len(set(re.findall(r"\.pong\(\d+", running.err[frozen_from:]))) >= 3

            wait_for(has_answered_thrice, "three pongs")
            weston.screenshot().save("frozen.png")
            vhud("ctl", "resume")
            wait_for_frames(5)
            assert running.is_alive


def move_over_the_hud(x11):
    for place in [(700, 500), (100, 550), (650, 400)]:
        x11.move(*place)
    x11.press("w", "w")


def check_that_the_camera_stays_still(x11, camera):
    def turn():
        before = camera()
        x11.nudge(40)
        wait_for(lambda: camera() != before, "the camera to turn")
        wait_for_frames(20)
        return camera()

    x11.focus()
    wait_for_frames(20)
    still = turn()
    x11.press("F9")
    x11.wait_to_show("back to app")
    move_over_the_hud(x11)
    wait_for_frames(10)
    assert x11.pointer() == (650, 400)
    x11.screenshot().save("held.png")
    x11.press("space")
    x11.wait_to_show("frozen frame")
    move_over_the_hud(x11)
    x11.press("space")
    x11.wait_to_show("back to app")
    x11.press("Escape")
    wait_for_frames(20)
    assert camera() == still
    freeze()
    move_over_the_hud(x11)
    vhud("ctl", "resume")
    wait_for_frames(20)
    assert camera() == still
    turn()


def test_minetests_camera_stays_still(x11):
    make_minetest_world()
    with start(MINETEST, x11) as running:
        wait_for(lambda: "looks" in running.out or not running.is_alive, "a player", LOADING_S)
        check_that_the_camera_stays_still(x11, lambda: re.findall("looks .*", running.out))


def test_a_glfw_camera_stays_still(x11):
    with start(GLFW, x11) as running:
        wait_for_frames(5)
        check_that_the_camera_stays_still(x11, lambda: running.out)
