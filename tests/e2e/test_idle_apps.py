"""Apps that draw only when something changes."""

import json
import re
import signal
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest
from rig.displays import X11, Wayland, Weston
from rig.paths import VHUD, program
from rig.pictures import Picture
from rig.processes import Running, read_json, run, vhud
from rig.waiting import wait_for

WAITING = "vhud: {} is waiting for the app's next frame; Ctrl+C cancels it\n"
IDLE = {"TEST_FRAMES": 5, "TEST_IDLE_FROM": 3}
REQUESTS = b"." * 10
RED = (255, 0, 0)


def ctl(*words, **options):
    return [json.loads(line) for line in vhud("ctl", *words, **options).out.splitlines()]


def status():
    return ctl("status")[0]


@contextmanager
def start(*options, scene="changes_color", env=None):
    env = IDLE | (env or {})
    with Running(VHUD, *options, program(scene), env=env, stdin=subprocess.PIPE, bufsize=0) as app:
        app.wait_for_output("idle after frame 3")
        app.alone = lambda: run(program(scene), env=env, input=REQUESTS.decode()).out
        yield app


def draw_frame(app, number):
    app.process.stdin.write(b".")
    app.wait_for_output(f"idle after frame {number}")


def assert_ends_undisturbed(app):
    app.process.stdin.write(REQUESTS)
    done = app.wait_for_end()
    assert (done.status, done.out, done.messages) == (0, app.alone(), [])


@contextmanager
def waiting(name, commands):
    with Running(VHUD, "ctl", commands) as client:
        wait_for(lambda: client.err == WAITING.format(name), "ctl to say that it waits")
        yield client


def assert_is_bare_frame(path, number):
    picture = Picture(path)
    assert picture.colors() == {(0, 0, 16 * number), RED} and picture.at(0.5, 0.6) == RED


def wait_to_equal(display, path):
    """The pointer rests outside this part."""
    picture = Picture(path).crop(640, 480)
    display.wait_until(lambda seen: seen.crop(640, 480) == picture, f"{path} on screen")


@pytest.mark.threads
def test_a_freeze_waits_says_so_and_gets_the_very_next_frame():
    with start() as app, waiting("freeze", "freeze; inspect a.json; resume") as client:
        assert (status()["waiting_for_frame"], client.out) == ("freeze", "")
        assert ctl("mode compact")[0]["ok"], "another client is not held up"
        draw_frame(app, 4)
        done = client.wait_for_end()
        replies = [json.loads(line) for line in done.out.splitlines()]
        assert [(each["frame"], each["frozen"]) for each in replies[:2]] == [(4, True)] * 2
        assert (done.status, done.err) == (0, WAITING.format("freeze"))
        assert status()["waiting_for_frame"] is None
        assert_ends_undisturbed(app)


@pytest.mark.threads
def test_a_waiting_freeze_can_be_cancelled():
    with start() as app:
        with waiting("freeze", "freeze") as client:
            ctl("cancel")
            assert json.loads(client.wait_for_end().out)["error"] == "cancelled"
        with waiting("freeze", "freeze; mode console") as client:
            client.stop(signal.SIGINT)
        wait_for(lambda: not status()["waiting_for_frame"], "the freeze to be dropped")
        draw_frame(app, 4)
        assert status()["mode"] == "dashboard"


@pytest.mark.parametrize("version", ["3.2", "2.0"])
def test_pictures_come_from_the_last_frame(version):
    with start(env={"MESA_GLES_VERSION_OVERRIDE": version}) as app:
        replies = ctl("target bare.png; screenshot hud.png; console save console.json")
        assert [each["frame"] for each in replies] == [3] * 3
        assert_is_bare_frame("bare.png", 3)
        assert Picture("hud.png").shows("fps") and "messages" in read_json("console.json")
        draw_frame(app, 4)
        ctl("mode hidden; screenshot bare.png")
        assert_is_bare_frame("bare.png", 4)
        assert_ends_undisturbed(app)


@pytest.mark.threads
def test_a_picture_waits_for_a_frame_that_has_the_experiment():
    with start() as app, waiting("target", "experiment 2x2 on; target a.png") as client:
        draw_frame(app, 4)
        assert client.wait_for_end().status == 0
        assert Picture("a.png").at(0.5, 0.1) == (0, 0, 16 * 4)


def test_the_script_still_gets_the_frame_that_it_names():
    with start("--at", "4:target scripted.png") as app:
        ctl("target asked.png")
        draw_frame(app, 4)
        assert_is_bare_frame("asked.png", 3)
        assert_is_bare_frame("scripted.png", 4)


def test_the_window_follows_the_hud_with_no_frame(stack):
    with start(env=stack.env) as app:
        stack.wait_to_show("F9 controls")
        for mode in "hidden", "compact":
            ctl(f"mode {mode}; screenshot {mode}.png")
            wait_to_equal(stack, f"{mode}.png")
        assert_is_bare_frame("hidden.png", 3)
        assert Picture("compact.png").shows("1 draw")
        ctl("mode console")
        stack.wait_to_show("in read_pixels")

        stack.focus()
        stack.press("F9")
        stack.wait_to_show("back to app")
        stack.press("1", "space")
        stack.wait_to_show("freeze: waiting")
        stack.press("Escape")
        stack.wait_to_lose("freeze: waiting")
        assert (status()["frame"], status()["mode"]) == (3, "dashboard")

        ctl("keyboard off; mode hidden")
        draw_frame(app, 4)
        ctl("target next.png")
        assert_is_bare_frame("next.png", 4)
        wait_to_equal(stack, "next.png")
        assert_ends_undisturbed(app)


def test_the_last_frame_has_the_size_of_a_window_that_was_just_resized():
    with X11() as display, start("--mode", "hidden", env=display.env | {"TEST_FRAMES": 0}) as app:
        window = display.window()
        for frame, width in (5, 500), (7, 400):
            draw_frame(app, frame - 1)
            run("xdotool", "windowsize", "--sync", window, width, 300, env=display.env)
            draw_frame(app, frame)
            ctl(f"target {width}.png")
            assert Picture(f"{width}.png").image.size == (width, 300)


def test_the_picture_fits_a_window_that_is_scaled():
    with Wayland(layout=None, scale=2) as display, start(env=display.env):
        ctl("mode compact; screenshot a.png")
        wait_to_equal(display, "a.png")


@pytest.mark.threads
def test_weston_shows_the_change_at_once():
    with Weston() as weston, start("--mode", "hidden", env=weston.client_env):
        weston.wait_until(lambda seen: RED in seen.colors(), "the window")
        ctl("mode dashboard")
        weston.wait_to_show("F9 controls")


@pytest.mark.parametrize("kind, repaints", [(Wayland, 0), (X11, 1)])
def test_an_app_that_repaints_only_damage_keeps_its_pixels(kind, repaints):
    """On X11 the buffer that was on show may have been drawn in, so the app is told its loss."""
    env = {"LD_PRELOAD": program("swap_chain.so"), "TEST_DAMAGE": "KHR", "TEST_FRAMES": 8}
    with kind((640, 480)) as display:
        with start("--mode", "compact", scene="repaints_damage", env=display.env | env) as app:
            ctl("mode dashboard")
            display.wait_to_show("F9")
            ctl("mode hidden")
            app.process.stdin.write(REQUESTS)
            hosted = app.wait_for_end().out
            screen = Picture("screen.ppm")
            alone = app.alone()
    assert re.findall("pixels .*", hosted) == re.findall("pixels .*", alone)
    assert hosted.count("age 0") == alone.count("age 0") + repaints
    assert screen == Picture("screen.ppm")


def test_on_kms_the_plane_shows_the_change_and_is_given_back():
    env = {"LD_PRELOAD": program("mock_kms.so"), "TEST_KMS": "atomic"}
    with start("--set", "input=none", "--mode", "hidden", scene="flips_planes", env=env) as app:
        ctl("mode compact; screenshot a.png")
        pixels = Picture("a.png").image.tobytes()
        plane = Path("plane-0.ppm")
        wait_for(lambda: plane.exists() and plane.read_bytes().endswith(pixels), "the picture")
        assert_ends_undisturbed(app)


def test_with_copies_off_a_picture_waits_for_the_next_frame():
    with start("--set", "last_frame=off") as app, waiting("target", "target a.png") as client:
        draw_frame(app, 4)
        assert client.wait_for_end().status == 0
        assert_is_bare_frame("a.png", 4)
