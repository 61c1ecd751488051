"""Finding the frame, and drawing on it, whatever the app does around its swap."""

import signal
from collections import Counter

import pytest
from rig.displays import Wayland
from rig.paths import VHUD, program
from rig.pictures import Picture
from rig.processes import Running, assert_undisturbed, log_column, read_json, read_log, run, vhud
from rig.scenes import assert_gets_a_hud

RED, GREEN = (255, 0, 0), (0, 255, 0)
DAMAGE = ["KHR", "EXT", "partial", "preserved"]
# The last page of a small window has the count of draws.
AT_FIGURES = ["--at", "1:page prev"]


@pytest.mark.parametrize("api", ["es", "core"])
def test_no_state_at_the_swap_matters_or_is_touched(api):
    result = assert_gets_a_hud(program("leaves_state"), draws=1, env={"TEST_API": api})
    assert "pending 500" in result.out and "samples passed 0" in result.out


def test_names_that_the_app_chose_itself_survive_an_experiment():
    app = program("chooses_own_names")
    assert_gets_a_hud(app, draws=5)
    hosted = vhud("--experiment", "2x2", "--at", "6:experiment 2x2 off", app)
    assert hosted.out.split("frame 6")[1] == run(app).out.split("frame 6")[1]


@pytest.mark.parametrize("renew", ["context", "all"])
def test_a_context_or_a_window_made_anew(display, renew):
    env = display.env | {"TEST_RENEW": renew}
    assert_gets_a_hud(program("renews_its_context"), draws=1, env=env)
    assert log_column("log.csv", "draws") == [1] * 8


def test_a_multisampled_window(stack):
    assert_gets_a_hud(program("multisampled"), draws=3, env=stack.env)


def in_swap_chain(x11, damage):
    return x11.env | {"LD_PRELOAD": program("swap_chain.so"), "TEST_DAMAGE": damage}


@pytest.mark.parametrize("damage", DAMAGE)
def test_an_app_that_repaints_only_damage_does_the_same_work(x11, damage):
    options = ["--at", "5:panel batches on", "--at", "6:panel batches off"]
    assert_undisturbed(program("repaints_damage"), *options, env=in_swap_chain(x11, damage))
    screen = Picture("screen.ppm")
    assert screen.shows("F9 controls") and not screen.shows("batch sizes")


@pytest.mark.parametrize("damage", DAMAGE)
def test_the_hud_leaves_no_ghost_when_it_comes_and_goes(x11, damage):
    env = in_swap_chain(x11, damage) | {"TEST_FRAMES": 12}
    run(program("repaints_damage"), env=env)
    alone = Picture("screen.ppm")
    options = ["--mode", "hidden", "--at", "5:mode dashboard", "--at", "11:mode hidden"]
    assert_undisturbed(program("repaints_damage"), *options, env=env)
    assert Picture("screen.ppm") == alone


@pytest.mark.threads
def test_two_threads_each_have_their_own_figures(display):
    script = ["--at", "11:screenshot hud.png", "--log", "log.csv"]
    assert_undisturbed(program("two_threads"), *script, env=display.env)
    rows = Counter((row["surface"], row["draws"]) for row in read_log("log.csv"))
    assert sorted((draws, frames) for (_, draws), frames in rows.items()) == [("2", 20), ("5", 20)]
    assert Picture("hud.png").under("draws", 6) in ("2", "5")


@pytest.mark.parametrize("colors", ["linear", "srgb"])
def test_two_platform_surfaces_in_one_window(x11, colors):
    app = [program("platform_surface"), colors]
    with Running(*app, env=x11.env) as alone:
        alone.wait_for_output("frame 8")
        alone.stop(signal.SIGTERM)
    with Running(VHUD, *AT_FIGURES, *app, env=x11.env) as hosted:
        hosted.wait_for_output("frame 8")
        screen = x11.wait_until(lambda seen: len(seen.find_all("F9 controls")) == 2, "two HUDs")
        assert [screen.crop(400, 600, x).under("draws", 6) for x in (0, 400)] == ["1", "2"]
        assert (122, 245, 196) in screen.colors(), "the HUD's green is the same in sRGB"
        x11.focus()
        x11.press("F9")
        x11.wait_until(lambda seen: len(seen.find_all("back to app")) == 2, "both to react")
        assert (hosted.out, hosted.err) == (alone.out, alone.err)


def test_the_hud_follows_a_resize(stack):
    with Running(VHUD, *AT_FIGURES, program("six_steps"), env=stack.env | {"TEST_FRAMES": 0}):
        stack.wait_to_show("F9 controls")
        for width, height in [(500, 300), (780, 560)]:
            stack.resize_window(width, height)
            stack.wait_until(
                lambda seen: any(0 < height - y < 40 for _, y in seen.find_all("F9 controls"))
                and seen.under("draws", 6) == "6",
                "the whole HUD, with the hint at the new bottom",
            )


def test_a_hidpi_window_gets_a_sharp_hud_that_can_be_clicked():
    with Wayland(size=(1920, 1440), scale=2) as display:
        with Running(VHUD, program("six_steps"), env=display.env | {"TEST_FRAMES": 0}):
            display.wait_to_show("F9 controls")
            display.press("F9")
            display.click_on("batches")
            display.wait_to_show("batch sizes")


@pytest.mark.parametrize("target", ["surface", "framebuffer", "surfaceless"])
@pytest.mark.parametrize("end", ["finish", "flush", "clear"])
def test_frame_end_serves_an_app_that_never_swaps(end, target):
    options = ["--frame-end", end, "--at", "3:target a.png", "--at", "6:inspect a.json"]
    env = {"TEST_END": end, "TEST_TARGET": target}
    assert_gets_a_hud(program("never_swaps"), 2, *options, env=env)
    assert log_column("log.csv", "draws") == [2] * (7 if end == "clear" else 8)
    assert Picture("a.png").colors() == {(0, 0, 3), RED, GREEN}
    assert [read_json("a.json")[key] for key in ("frame", "draws", "replay")] == [6, 2, "exact"]


def test_a_single_buffered_window_shows_the_hud_at_each_flush(x11):
    env = {"TEST_PLATFORM": "glx", "TEST_GLX": "single-buffer", "TEST_END": "flush"}
    env |= x11.env | {"TEST_FRAMES": 0, "TEST_API": "compat"}
    with Running(VHUD, "--frame-end", "flush", program("never_swaps"), env=env):
        x11.wait_to_read("draws", "2")


def test_a_swap_still_shows_the_hud_when_it_ends_no_frame(display):
    env = display.env | {"TEST_FRAMES": 0}
    with Running(VHUD, "--frame-end", "clear", program("sampler_kinds"), env=env):
        display.wait_to_read("draws", "5")


@pytest.mark.parametrize("times", [10, pytest.param(70, marks=pytest.mark.heavy)])
@pytest.mark.threads
def test_exit_in_mid_frame_is_always_clean(stack, times):
    env = stack.env | {"TEST_SIZE": "160x120"}
    for _ in range(times):
        assert vhud(program("exits_mid_frame"), env=env, status=42).err == ""
