"""The debug console."""

import pytest
from rig.displays import Wayland
from rig.paths import VHUD, program
from rig.pictures import Picture
from rig.processes import Running, assert_undisturbed, read_json, vhud
from rig.scenes import APIS, COMPAT, FLAT_OUT, GLES_2

APP = program("talks_to_the_driver")
ERRS = program("conditions/raises_errors")
CONSOLE = ["--mode", "console"]


def saved(kind):
    return [message for message in read_json("a.json")["messages"] if message["kind"] == kind]


def messages(*options, kind, env=None, frame=8):
    vhud(*options, "--at", f"{frame}:console save a.json", APP, env=env)
    return saved(kind)


@pytest.mark.parametrize("api", ["es", "core"])
@pytest.mark.parametrize("debug", ["none", "callback", "muted", "log"])
def test_the_app_receives_just_what_it_would_have(debug, api):
    script = ["--at", "4:mode hidden", "--at", "6:mode console", "--at", "8:console save a.json"]
    result = assert_undisturbed(APP, *CONSOLE, *script, env=APIS[api] | {"TEST_DEBUG": debug})
    assert ("message " in result.out) == (debug == "callback")
    assert ("logged " in result.out) == (debug == "log")
    assert any("GL_INVALID_VALUE in glDrawArrays" in error["text"] for error in saved("error"))


@pytest.mark.parametrize(
    "scene, env",
    [
        ("leaves_state", {}),
        ("leaves_an_error", {}),
        ("makes_mistakes", {}),
        ("switches_contexts", {}),
        ("gpu_writes", {}),
        ("client_arrays", GLES_2),
        ("keeps_legacy_state", COMPAT),
        ("fixed_function", COMPAT),
    ],
)
def test_no_app_notices_the_console(scene, env):
    assert_undisturbed(program(scene), *CONSOLE, env=env)


def test_errors_name_their_calls_and_fold():
    errors = messages(*CONSOLE, kind="error")
    by_call = {error["text"].split(";")[0]: error for error in errors}
    for name in ("GL_INVALID_VALUE in glDrawArrays", "GL_INVALID_ENUM in glBindTexture"):
        assert [by_call[name][key] for key in ("count", "first_frame", "last_frame")] == [8, 1, 8]
    assert "the driver says: " in by_call["GL_INVALID_ENUM in glEnable"]["text"]


def test_with_the_console_shut_it_keeps_what_costs_nothing():
    errors = messages(kind="error")
    assert errors[0]["text"].startswith("GL_INVALID_VALUE, read by the app")
    (log,) = saved("shader")
    assert "does not compile" in log["text"] and "missing_name" in log["text"]
    assert any(message["text"].startswith("new buffer, 32.0 KiB") for message in saved("resource"))


def test_the_drivers_own_messages_are_copied():
    texts = " ".join(message["text"] for message in messages(*CONSOLE, kind="driver"))
    assert "missing_name" in texts or "Buffer detailed info" in texts, "Mesa's words, or NVIDIA's"


def test_markers_stay_plain_text():
    loaded, odd, endless = messages(*CONSOLE, kind="marker")
    assert (loaded["text"], loaded["count"]) == ("level loaded", 8)
    assert odd["text"] == '"</b> %n é \\xff\\x1b[0m'
    assert endless["text"].endswith("x…") and len(endless["text"].encode()) < 4096


def test_clear_stop_and_clear_each_frame():
    def count(*commands):
        script = [word for command in commands for word in ("--at", command)]
        return [marker["count"] for marker in messages(*CONSOLE, *script, kind="marker")][0]

    assert count("6:console clear") == 3
    assert count("3:console stop on", "7:console stop off") == 4
    assert count("1:console each-frame on") == 1


def test_filters_and_scrolling():
    def screen(commands, env=None):
        script = f"3:screenshot a.png; {commands}; screenshot a.png"
        vhud(*CONSOLE, "--at", script, APP, env=env)
        return Picture("a.png")

    errors = screen("filter next; filter next")
    assert errors.shows("in glBindTexture") and not errors.shows("level loaded")
    no_markers = screen("filter marker off")
    assert no_markers.shows("glBindTexture") and not no_markers.shows("xxxx")
    first = screen("filter driver off; scroll first")
    assert first.shows("new buffer") and not first.shows("glBindTexture")
    longest = "filter advice off; scroll last"
    assert screen(longest, {"TEST_SIZE": "540x540"}).shows("gives the rest")
    second_part = screen(f"{longest}; screenshot a.png; page next")
    assert second_part.shows("xxxx") and not second_part.shows("clear each frame")


def test_keys_and_clicks_work_the_console():
    with Wayland() as display, Running(VHUD, APP, env=display.env | {"TEST_FRAMES": 0}):
        display.wait_to_show("F9 controls")
        display.press("F9", "2", "Delete")
        display.wait_to_show("in glDrawArrays", "level loaded", without="xxxx")
        display.click_on("marker 1")
        display.wait_to_show("in glDrawArrays", without="level loaded")
        display.press("q", "Delete")
        display.wait_to_show("stopped", "No messages.")


def functions(message):
    return [site["function"] for site in message["stack"]]


def test_an_error_has_the_stack_of_its_call():
    vhud(*CONSOLE, "--at", "8:console save a.json", ERRS)
    fog, rain = saved("error")
    assert (fog["text"], fog["count"]) == (rain["text"], 8)
    assert functions(fog)[:2] == ["enable_fog", "draw"]
    assert functions(rain)[:2] == ["enable_rain", "draw"]
    assert fog["stack"][0]["source"] == "glEnable(GL_FLOAT);"
    assert all(message["stack"] == [] for message in saved("resource"))


def test_an_error_that_the_app_read_has_the_stack_of_that_read():
    env = {"TEST_READS": "yes", "TEST_ERRING_FRAME": 8}
    vhud("--at", "8:console save a.json", ERRS, env=env)
    fog, rain = saved("error")
    assert "the stack is that of its glGetError" in fog["text"]
    assert functions(fog)[:2] == ["read_error", "enable_fog"]
    assert functions(rain)[:2] == ["read_error", "enable_rain"]


def test_a_leak_has_the_stack_of_the_objects_that_stay():
    env = FLAT_OUT | {"TEST_LEAKS": "yes", "TEST_ERRING_FRAME": 0, "TEST_SIZE": "64x64"}
    vhud("--mode", "hidden", "--at", "271:console save a.json; quit", ERRS, env=env)
    advice = {message["text"].split(":")[0]: functions(message)[0] for message in saved("advice")}
    assert advice["Objects keep growing"] == "leak_buffer"
    assert advice["Objects created in mid-run"] == "borrow_buffer"


def test_the_selected_message_shows_its_whole_stack():
    script = "3:filter resource off; console save a.json; screenshot a.png; console select 1; "
    vhud(*CONSOLE, "--at", script + "screenshot b.png", ERRS)
    brief, whole = Picture("a.png"), Picture("b.png")
    assert brief.shows("in enable_fog (raises_errors.c:") and not brief.shows("from draw")
    assert whole.shows("glEnable(GL_FLOAT);") and whole.shows("from draw (raises_errors.c:")
