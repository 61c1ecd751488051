"""The app's own events under F9 and in a freeze: none is lost, run by vhud, or leaked."""

import re
from pathlib import Path

import pytest
from rig.displays import Wayland, Weston
from rig.keys import KEYS
from rig.paths import VHUD, program
from rig.processes import Running, read_log, run, vhud
from rig.waiting import wait_for

X11_WAYS = ["xlib", "xlib-thread", "xcb", "xcb-thread"]
MIDDLE = (400, 300)


def start(name, way, env, *options):
    return Running(VHUD, "--log", "log.csv", *options, program(f"events/{name}"), way, env=env)


def wait_for_frames(count=3):
    before = len(read_log("log.csv"))
    wait_for(lambda: len(read_log("log.csv")) >= before + count, "more frames")


def command(text):
    vhud("ctl", text)


@pytest.mark.parametrize("way", X11_WAYS)
def test_a_frozen_x11_window_answers_pings_and_closes(x11, way):
    with start("prints_x_events", way, x11.env, "--at", "3:freeze") as app:
        x11.wait_to_show("frozen frame")
        for number in (1, 2, 3):
            x11.ping_window(number)
        assert x11.screenshot().shows("frozen frame")
        x11.close_window()
        result = app.wait_for_end()
    assert result.out.splitlines() == ["message 1", "message 2", "message 3", "closed"]
    assert (result.status, result.err) == (0, "")


@pytest.mark.parametrize("way", ["plain", "thread"])
def test_a_frozen_wayland_window_closes(way):
    with Wayland() as sway:
        with start("prints_wayland_events", way, sway.env, "--at", "3:freeze") as app:
            sway.wait_to_show("frozen frame")
            sway.close_window()
            result = app.wait_for_end()
    assert (result.status, result.out.splitlines()[-1], result.err) == (0, "closed", "")


@pytest.mark.parametrize("way", ["plain", "thread"])
def test_pings_are_answered_without_running_the_apps_listener(way):
    def pongs():
        return re.findall(r"\.pong\((\d+)\)", app.err)

    def pings():
        return re.findall(r"ping (\d+)", app.out)

    def provoke(count):
        weston.provoke_ping()
        return count()

    with Weston() as weston:
        env = weston.client_env | {"WAYLAND_DEBUG": "client"}
        with start("prints_wayland_events", way, env) as app:
            wait_for(lambda: provoke(pings), "the window to be pinged")
            wait_for_frames()
            Path("busy").touch()
            app.wait_for_output("busy")
            seen = pings()
            weston.provoke_ping()
            wait_for_frames(10)
            command("freeze")
            wait_for(lambda: len(pongs()) > len(seen), "a pong for the ping that was already read")
            wait_for(lambda: provoke(pongs)[len(seen) + 2:], "pongs for new pings")
            assert pings() == seen
            answered = pongs()
            Path("busy").unlink()
            command("resume")
            wait_for(lambda: pings()[:len(answered)] == answered, "each ping to reach the app")
            assert len(set(pings())) == len(pings()) and app.is_alive


def turns(app):
    return re.findall("turns (.*)", app.out)


@pytest.mark.parametrize("way", ["xlib", "dlsym", "xinput", "xcb", "xcb-xinput"])
def test_a_camera_that_polls_and_warps_stays_still(x11, way):
    def play_with_the_hud():
        x11.move(700, 500)
        x11.key("x", True)
        x11.button("left", True)

    def stop_playing():
        assert x11.pointer() == (700, 500)
        x11.key("x", False)
        x11.button("left", False)

    with start("steers_by_pointer", way, x11.env) as app:
        x11.wait_to_show("F9 controls")
        x11.focus()
        x11.nudge(11)
        wait_for(lambda: x11.pointer() == MIDDLE, "the warp")
        x11.press("F9")
        x11.wait_to_show("back to app")
        before = app.out
        play_with_the_hud()
        wait_for_frames()
        stop_playing()
        x11.key("Escape", True)
        wait_for_frames()
        x11.key("Escape", False)
        x11.wait_to_show("F9 controls")
        command("freeze")
        play_with_the_hud()
        stop_playing()
        command("resume")
        wait_for_frames()
        assert app.out == before
        x11.nudge(22)
        app.wait_for_output("turns 22")
        assert turns(app) == ["11 0", "22 0"]


def test_a_locked_pointer_moves_over_the_hud_and_the_camera_stays_still():
    with Wayland() as sway:
        sway.move(*MIDDLE)
        with start("prints_wayland_events", "lock", sway.env) as app:
            sway.wait_to_show("F9 controls")
            sway.nudge(11)
            app.wait_for_output("locked")
            command("freeze")
            sway.nudge(22)
            command("resume")
            sway.press("F9")
            x, y = sway.wait_to_show("back to app").find_all("back to app")[0]
            sway.nudge(-2000, -2000)
            wait_for_frames()
            sway.nudge(x + 4, y + 4)
            sway.click()
            sway.wait_to_show("F9 controls")
            sway.nudge(33)
            app.wait_for_output("turns 33")
            assert turns(app) == ["11", "33"]


def test_xinput_events_under_the_apps_grab_are_kept_from_it(x11):
    with start("prints_x_events", "xcb-grab", x11.env) as app:
        x11.wait_to_show("F9 controls")
        x11.press("F9", "b")
        x11.wait_to_show("batch sizes")
        x11.move(*MIDDLE)
        x11.press("space")
        x11.wait_to_show("frozen frame")
        x11.press("space")
        x11.wait_to_lose("frozen frame")
        x11.press("Escape", "z")
        app.wait_for_output("up")
        assert app.out == f"key {KEYS['z']} down\nkey {KEYS['z']} up\n"


@pytest.mark.parametrize("way", ["xcb", "xcb-grab"])
def test_a_key_that_repeats_into_a_freeze_is_not_left_stuck(x11, way):
    """Space would end the freeze, if its repeats were taken for the HUD's."""
    with start("prints_x_events", way, x11.env) as app:
        x11.wait_to_show("F9 controls")
        x11.focus()
        x11.key("space", True)
        wait_for(lambda: app.out.count("down") > 2, "the key to repeat")
        command("freeze")
        x11.wait_to_show("frozen frame")
        x11.ping_window(1)
        x11.key("space", False)
        assert x11.screenshot().shows("frozen frame")
        command("resume")
        x11.press("z")
        app.wait_for_output(f"key {KEYS['z']} up")
        assert re.findall(f"key {KEYS['space']} (.*)", app.out)[-1] == "up"


def test_descriptors_that_the_app_has_reused_are_left_alone(x11):
    with start("reuses_descriptors", "", x11.env | {"TEST_FRAMES": 0}) as app:
        x11.wait_to_show("F9 controls")
        x11.focus()
        x11.press("F9")
        x11.wait_to_show("back to app")
        Path("go").touch()
        app.wait_for_output("reused")

        def app_gets_keys():
            x11.press("x")
            return "key" in app.out

        wait_for(app_gets_keys, "the app to get its keys back")
        Path("done").touch()
        assert "0 harmed" in app.wait_for_end().out.splitlines()


def test_each_plug_in_reaches_its_own_copy_of_xcb():
    plug_ins = [program(f"events/{name}_xcb_plug_in.so") for name in ("first", "second")]
    app = [program("events/hosts_private_xcbs"), *plug_ins]
    alone = run(*app).out
    assert "first\nsecond\n" in alone
    assert vhud(*app).out == alone


@pytest.mark.parametrize("library", ["xlib", "xcb"])
def test_an_app_may_hold_the_x_server_across_frames_and_a_freeze(x11, library):
    command = ["--at", "10:freeze; draw first; resume", program("events/grabs_the_server"), library]
    with Running(VHUD, *command, env=x11.env) as app:
        app.wait_for_output("frame 20")
        x11.focus()
        x11.press("F9")
        x11.wait_to_show("back to app")
