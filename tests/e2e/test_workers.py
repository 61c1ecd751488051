"""A frozen frame holds the work of the threads that feed it, or says what it lacks."""

import json
from pathlib import Path

import pytest
from rig import gpu
from rig.paths import VHUD, program
from rig.pictures import Picture
from rig.processes import Running, assert_undisturbed, log_column, read_json, read_log, run, vhud
from rig.waiting import wait_for

APP = program("threads/has_a_worker")
LOOK = (
    "freeze; highlight off; draw 1; inspect 1.json; target 1.png; pixel 5 5 pixel.json; "
    "draw 2; inspect 2.json; target 2.png; profile profile.json; draw 1; resume"
)
# llvmpipe 22 reads what another thread has freed (docs/limits.md), so the heap must not shrink.
RUNS_FREE = {"TEST_WORK": "runs_free", "MALLOC_TRIM_THRESHOLD_": 2**31 - 1}
ON_GLX = {"TEST_PLATFORM": "glx", "TEST_API": "compat"}
pytestmark = pytest.mark.threads


def red(path, x=0.5):
    return Picture(path).at(x, 0.5)[0]


def assert_holds_the_workers_draw(env, before=20):
    assert_undisturbed(APP, "--at", f"3:{LOOK}", "--log", "log.csv", env=env)
    frame = read_json("1.json")
    assert [frame[key] for key in ("frame", "replay", "left_out")] == [3, "exact", None]
    assert frame["draws"] == log_column("log.csv", "draws")[2] == 2
    assert red("1.png") == red("2.png") == 30
    [touch] = read_json("pixel.json")["draws"]
    assert (touch["index"], touch["before"][0], touch["after"][0]) == (1, before, 30)
    assert read_json("profile.json")["draws"][0]["pixels"] == 16 * 16
    return frame


@pytest.mark.parametrize("api", ["es", "core", "compat"])
def test_a_workers_draw_is_stepped_traced_and_profiled(api):
    frame = assert_holds_the_workers_draw({"TEST_WORK": "draws", "TEST_API": api})
    worker, presenter = [event["context"] for event in frame["events"] if "index" in event]
    assert worker != presenter
    assert "10.0 / 255.0" in str(frame["draw"]["program"])


@pytest.mark.parametrize("work", ["reads_back", "exports", "copies", "exits"])
def test_so_it_is_however_its_pixels_reach_the_frame(work):
    assert_holds_the_workers_draw({"TEST_WORK": work})


@pytest.mark.parametrize("work", ["draws", "reads_back"])
def test_so_it_is_on_glx(x11, work):
    assert_holds_the_workers_draw(x11.env | ON_GLX | {"TEST_WORK": work})


def test_so_it_is_where_binding_no_drawable_would_crash(x11):
    env = {"TEST_WORK": "draws", "LD_PRELOAD": program("threads/direct_glx.so")}
    assert_holds_the_workers_draw(x11.env | ON_GLX | env)


def test_so_it_is_in_the_presenting_threads_own_context():
    assert_holds_the_workers_draw({"TEST_WORK": "borrows"}, before=30)


def test_so_it_is_in_that_context_on_glx(x11):
    assert_holds_the_workers_draw(x11.env | ON_GLX | {"TEST_WORK": "borrows"}, before=30)


@pytest.mark.parametrize(
    "scene, api",
    [("short_lived_objects", "es"), ("uses_direct_state", "core"), ("fixed_function", "compat")],
)
def test_a_scene_replays_the_same_on_a_worker(scene, api):
    if scene == "fixed_function":
        gpu.leave_out("on NVIDIA this worker is left out")
    for swapper in ("scene", "thread"):
        env = {"TEST_API": api, "TEST_SWAPPER": swapper}
        script = f"3:freeze; inspect a.json; target {swapper}.png; resume"
        vhud("--at", script, program(scene), env=env)
        assert [read_json("a.json")[key] for key in ("frame", "replay")] == [3, "exact"]
    assert Picture("thread.png") == Picture("scene.png")


# The thread that looks for NVML may be still unjoined when so short a run exits.
@pytest.mark.unsanitized
def test_on_nvidia_a_workers_fixed_function_is_never_replayed():
    nvidia = {"TEST_API": "compat"} | ({} if gpu.IS_ON else {"force_gl_vendor": "NVIDIA"})
    env = nvidia | {"TEST_SWAPPER": "thread"}
    hosted = vhud("--at", "3:inspect a.json", program("fixed_function"), env=env)
    assert hosted.out == run(program("fixed_function"), env=env).out
    assert "because it draws with fixed function" in read_json("a.json")["left_out"]["text"]
    vhud("--at", "3:inspect a.json", program("fixed_function"), env=nvidia)
    assert read_json("a.json")["replay"] == "exact"
    assert_holds_the_workers_draw(nvidia | {"TEST_WORK": "draws"})


def test_an_upload_in_mid_frame_is_replayed_between_the_draws():
    assert_undisturbed(APP, "--at", f"3:{LOOK}", env={"TEST_WORK": "uploads"})
    assert [read_json("2.json")[key] for key in ("draws", "replay")] == [2, "exact"]
    assert (red("2.png", 0.1), red("2.png")) == (20, 30)
    assert "glTexSubImage2D" in [call["call"] for call in read_json("2.json")["draw"]["calls"]]


@pytest.mark.parametrize("api", ["es", "compat"])
def test_the_copy_of_a_streamed_texture_does_not_hide_the_upload(api):
    script = "3:freeze; inspect a.json; highlight off; target a.png; resume"
    assert_undisturbed(APP, "--at", script, env={"TEST_WORK": "streams", "TEST_API": api})
    assert (read_json("a.json")["replay"], red("a.png")) == ("exact", 30)


def test_a_frame_with_a_loader_can_still_be_timed_by_queries():
    options = ["--set", "timer=query", "--at", "3:profile a.json"]
    assert_undisturbed(APP, *options, env={"TEST_WORK": "uploads"})
    assert (read_json("a.json")["timer"], len(read_json("a.json")["draws"])) == ("query", 2)


def test_a_workers_shader_is_edited_and_its_draw_altered():
    env = {"TEST_WORK": "draws"}
    vhud("--at", "3:freeze; draw 1; shader save shaders; resume", APP, env=env)
    [source] = Path("shaders").glob("*.frag")
    source.write_text(source.read_text().replace("10.0", "70.0"))
    script = (
        "3:freeze; draw 1; shader load shaders; draw 2; target edited.png; shader reset; "
        "experiment 2x2 on; draw 1; experiment 2x2 off; resume"
    )
    assert_undisturbed(APP, "--at", script, env=env)
    assert red("edited.png") == 90


def test_a_worker_in_mid_work_is_unharmed_and_every_draw_is_accounted_for():
    frames = range(3, 11)
    script = [f"--at={frame}:freeze; inspect {frame}.json; draw 2; resume" for frame in frames]
    env = RUNS_FREE | {"TEST_FRAMES": 12}
    hosted = vhud(*script, "--log", "log.csv", APP, env=env)
    assert hosted.out == run(APP, env=env).out
    for number in frames:
        frame = read_json(f"{number}.json")
        missing = frame["left_out"]["draws"] if frame["left_out"] else 0
        assert (frame["frame"], frame["replay"]) == (number, "partial" if missing else "exact")
        assert frame["draws"] + missing == log_column("log.csv", "draws")[number - 1]
        assert frame["draws"] > 9 and missing <= 1


def test_a_request_gets_a_frame_from_its_start():
    env = RUNS_FREE | {"TEST_FRAMES": 0}
    with Running(VHUD, "--log", "log.csv", APP, env=env) as app:
        wait_for(lambda: len(read_log("log.csv")) > 3, "the app to draw")
        for _ in range(4):
            reply = json.loads(vhud("ctl", "inspect a.json").out)
            assert reply["refused"] is None and read_json("a.json")["draws"] > 9
            assert (reply["left_out"] or {"draws": 0})["draws"] <= 1
        assert app.is_alive and app.out == ""


def test_a_worker_that_cannot_be_captured_is_left_out_in_plain_words():
    env = {"TEST_WORK": "relinks"}
    script = "3:freeze; inspect a.json; profile b.json; screenshot a.png; status; resume"
    hosted = vhud("--at", script, APP, env=env)
    assert hosted.out == run(APP, env=env).out
    words = "1 draw of another thread, because it calls glLinkProgram"
    assert f"frame 4 is frozen without {words}" in hosted.err
    assert f'"left_out": {{"draws": 1, "text": "{words}' in hosted.err
    assert [read_json("a.json")[key] for key in ("draws", "replay")] == [1, "partial"]
    assert read_json("b.json")["left_out"] == read_json("a.json")["left_out"]
    hud = Picture("a.png")
    assert hud.under("replay", 7) == "partial" and hud.shows("without 1 draw of another thread")


def test_a_frame_that_shows_what_another_presenter_draws_is_not_exact():
    env = {"TEST_WORK": "presents"}
    hosted = vhud("--at", "5:inspect a.json", APP, env=env)
    assert hosted.out == run(APP, env=env).out
    frame = read_json("a.json")
    assert frame["replay"] == "partial"
    assert "presents frames of its own" in frame["left_out"]["text"]


def test_a_worker_that_sleeps_inside_glbegin_is_left_out():
    env = {"TEST_WORK": "stays_open", "TEST_API": "compat"}
    hosted = vhud("--at", "3:inspect a.json", APP, env=env)
    assert hosted.out == run(APP, env=env).out
    assert "between glBegin and glEnd" in read_json("a.json")["left_out"]["text"]


def test_a_callback_that_waits_for_the_apps_lock_is_no_deadlock():
    env = {"TEST_WORK": "locks"}
    hosted = vhud("--at", "3:inspect a.json", APP, env=env)
    assert hosted.out == run(APP, env=env).out
    assert "stays inside a GL call" in read_json("a.json")["refused"]["reason"]
