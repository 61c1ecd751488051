"""The live viewer's own controls, in a browser. The main jobs run in Firefox too."""

import os
import re
import signal
from pathlib import Path

import pytest
from rig.browser import Browser
from rig.firefox import Firefox
from rig.frame_tab import shown_picture, wait_for_step
from rig.paths import program
from rig.processes import read_log, vhud
from rig.reports import go_to
from rig.scenes import planted
from rig.serve import App, Server, child_of
from rig.waiting import wait_for

HOSTILE = "<img src=x onerror=alert(1)>"


@pytest.fixture(scope="module")
def browser():
    with Browser() as started:
        yield started


@pytest.fixture
def page(browser):
    browser.resize(1280, 900)
    browser.download_to(Path.cwd())
    yield browser
    browser.open("about:blank")


def open_live(page, server, tab="timeline"):
    """The timeline is drawn many times a second, so a test that can do without it does."""
    page.open(server.url)
    page.wait_for_text("#live-state", "Live")
    go_to(page, tab)


def last_frame(page):
    return page.evaluate("live.recording?.lastFrame ?? 0")


def wait_for_frames(page, count):
    frame = last_frame(page)
    wait_for(lambda: last_frame(page) >= frame + count, "more frames in the page")


def download(page, button, kind):
    """The rows of the file that the button saves, once it is whole."""
    page.click(button)

    def find_whole():
        files = Path.cwd().glob(f"*-{kind}-*.vhud")
        return [file for file in files if vhud("check", file, "frames > 0", "--allow-altered",
                                               status=None).status == 0]

    [file] = wait_for(find_whole, f"the {kind} to be saved")
    vhud("export", file, "--format", "csv", "-o", f"{kind}.csv")
    return read_log(f"{kind}.csv")


def test_watching_experimenting_freezing_and_saving(page):
    with App("uses_the_header") as app, Server() as server:
        open_live(page, server)
        page.wait_for_text("#live-rate", "fps")
        wait_for_frames(page, 30)
        page.wait_for_text("#frame-summary", "busy for")
        go_to(page, "system")
        wait_for(lambda: re.search("limit: (?!not yet)", page.text("#live-banner")), "a limit")

        page.click("#experiment-no-draws")
        times = r"no draws: before \d+\.\d+ ms, after \d+\.\d+ ms \([−+]\d+%\)"
        wait_for(lambda: re.fullmatch(times, page.text("#experiment-effects")), "both times")
        assert app.status()["experiments"] == ["no-draws"]
        page.click("#experiment-no-draws")
        page.wait_for_text("#experiment-effects", "(now off)")

        page.click("#freeze")
        page.wait_for_text("#live-state", "Frozen")
        wait_for(lambda: page.each("#frame-tab", "it.hidden") == [False], "the frame's tab")
        frozen = app.status()
        assert frozen["frozen"] and frozen["mode"] == "hidden"
        page.click("#freeze")
        page.wait_for_text("#live-state", "Live")

        # The page's own freeze would end if a busy machine took 3 s over the reload.
        frame, viewer = app.ctl("freeze")[0]["frame"], page.evaluate("liveFeed.viewer")
        page.reload()
        page.wait_for_text("#live-banner", f"Frame {frame} is frozen")
        assert page.evaluate("liveFeed.viewer") == viewer
        page.click("#freeze")
        page.wait_for_text("#live-state", "Live")

        rows = download(page, "#save-session", "session")
        assert [int(row["frame"]) for row in rows] == [*range(1, len(rows) + 1)]
        assert {row["conditions"] for row in rows} == {"", "no-draws"}

        page.click("#freeze")
        page.wait_for_text("#live-state", "Frozen")
        assert page.problems == []
        page.open("about:blank")
        app.wait_until_it_runs()


def test_the_same_in_firefox():
    with Firefox() as firefox:
        test_watching_experimenting_freezing_and_saving(firefox)


def test_recording_saving_the_last_and_typing_commands(page):
    with App() as app, Server("--pid", app.pid) as server:
        open_live(page, server, "system")
        wait_for_frames(page, 10)
        before = last_frame(page)
        page.click("#record")
        page.type("#command", f"mark {HOSTILE}")
        page.wait_for_text("#live-message", f"Done: mark {HOSTILE}")
        wait_for(lambda: page.evaluate("live.recording.marks.length"), "the mark")
        wait_for_frames(page, 2)
        rows = download(page, "#record", "recording")
        assert int(rows[0]["frame"]) > before and HOSTILE in [row["marks"] for row in rows]
        last = download(page, "#save-last", "last")
        span_s = float(last[-1]["time_s"]) - float(last[0]["time_s"])
        assert int(last[-1]["frame"]) >= int(rows[-1]["frame"])
        assert last[0]["frame"] == "1" or 25 < span_s <= 30

        page.type("#command", "screenshot a.png")
        page.wait_for_text("#live-message", "A viewer may not name a file")
        page.choose("#hud-mode", "HUD: compact")
        wait_for(lambda: app.status()["mode"] == "compact", "the mode")
        page.type("#command", "freeze when draws > 1000")
        page.wait_for_text("#task-label", "Waiting for a frame with draws > 1000")
        page.click("#cancel")
        wait_for(lambda: page.each("#live-task", "it.hidden") == [True], "the cancelling")
        assert app.status()["freeze_when"] is None and page.problems == []


def test_diagnose_names_the_bottleneck(page):
    with App("planted_bottleneck", env=planted("sleep")), Server() as server:
        open_live(page, server, "system")
        page.click("#diagnose")
        page.wait_for_text("#diagnosis h2", "The app is")
        assert page.rows("#diagnosis")[0][0] == "blocked"


def test_a_freeze_of_an_idle_app_says_that_it_waits_and_can_be_cancelled(page):
    with App("falls_idle") as app, Server() as server:
        page.open(server.url)
        page.wait_for_text("#live-state", "Idle")
        wait_for(lambda: last_frame(page) == 3, "its three frames")
        page.click("#freeze")
        page.wait_for_text("#task-label", "Waiting for the app's next frame")
        page.click("#cancel")
        wait_for(lambda: page.each("#live-task", "it.hidden") == [True], "the cancelling")
        assert app.status()["waiting_for_frame"] is None and page.text("#live-message") == ""
        go_to(page, "apps")
        listed = [["falls_idle", "idle", str(app.pid), "3", "n/a"]]
        wait_for(lambda: page.rows("#app-list") == listed, "the list to give it no rate")


def test_apps_are_listed_launched_and_chosen_by_keyboard_at_a_phone_s_width(page):
    Path(HOSTILE).write_bytes(program("six_steps").read_bytes())
    Path(HOSTILE).chmod(0o755)
    with Server() as server:
        page.resize(420, 800)
        page.open(server.url)
        page.wait_for_text("#no-apps", "No app is running")
        page.type("#launch-command", "no-such-app")
        page.wait_for_text("#launch-outcome", "cannot run 'no-such-app'")
        page.type("#launch-command", f"TEST_FRAMES=0 TEST_SIZE=64x64 './{HOSTILE}'")
        page.wait_for_text("#live-state", "Live")
        page.wait_for_text("#frame-summary", "Frame")
        launched = page.evaluate("live.status.pid")
        try:
            assert page.evaluate("document.documentElement.scrollWidth") <= 420
            with App() as other:
                page.click("#apps-link")
                wait_for(lambda: page.text("#app-list").count("running") == 2, "both")
                assert [row[0] for row in page.rows("#app-list")] == [HOSTILE, "six_steps"]
                for _ in range(60):
                    if page.evaluate("document.activeElement.innerText") != "six_steps":
                        page.press("Tab")
                page.press("Enter")
                wait_for(lambda: page.evaluate("live.status?.pid") == other.pid, "the other app")
                page.back()
                wait_for(lambda: page.evaluate("live.status?.pid") == launched, "Back")
        finally:
            os.kill(launched, signal.SIGKILL)
        page.wait_for_text("#live-state", "Ended")
        page.wait_for_text("#launch-outcome", "The app ended by a signal: Killed.")
        assert download(page, "#save-session", "session") and page.problems == []


def test_the_frame_follows_edits_typed_commands_and_a_change_of_app(page):
    def wait_for_stripe(colour):
        wait_for(lambda: shown_picture(page).at(0.1, 0.9) == colour, f"a stripe of {colour}")

    def wait_for_source(text):
        wait_for(lambda: text in page.each("#editor-text", "it.value")[0], f"{text} in the editor")

    slow = {"TEST_REST_MS": 100}
    with App(env=slow) as app, App(env=slow) as other, Server("--pid", app.pid) as server:
        open_live(page, server, "system")
        page.click("#freeze")
        wait_for_step(page, 6)
        page.press("Home", "e")
        wait_for_source("vec4(ink,")
        # The last draw has other shaders, and is chosen before the edit is due.
        page.each("#editor-text", """[it.value = it.value.replace("vec4(ink,", "vec4(1.0 - ink,"),
            it.dispatchEvent(new Event("input")), chooseDraw(6)]""")
        wait_for_step(page, 6)
        wait_for_stripe((0, 255, 255))
        page.press("Home")
        wait_for_source("1.0 - ink")
        page.type("#command", "shader reset")
        wait_for_stripe((255, 0, 0))
        wait_for_source("vec4(ink,")
        assert page.text("#frozen-badges") == "exact replay"

        # This step never gets its answer.
        os.kill(app.pid, signal.SIGSTOP)
        page.click("#frozen-next")
        go_to(page, "apps")
        [key] = page.evaluate(f"live.server.apps.filter((it) => it.pid === {other.pid})")
        page.click(f'#app-list [data-key="{key["id"]}"] button')
        page.wait_for_text("#live-state", "Live")
        page.wait_for_text("#frame-summary", "Frame")
        page.click("#freeze")
        wait_for_step(page, 6)
        assert other.status()["frozen"] and page.text("#live-message") == ""
        assert page.problems == []


def test_a_lost_connection_is_shown_and_comes_back(page):
    with App(), Server() as server:
        open_live(page, server)
        page.evaluate("""(window.states = new Set(), new MutationObserver(
            () => states.add(byId("live-state").innerText)
        ).observe(byId("live-state"), {characterData: true, subtree: true}))""")
        os.kill(child_of(server.process), signal.SIGKILL)
        wait_for(lambda: page.evaluate("states.has('Connection lost')"), "the loss")
        page.wait_for_text("#live-state", "Live")
        wait_for_frames(page, 10)

        page.evaluate("(states.clear(), liveFeed.reading.abort())")
        wait_for(lambda: page.evaluate("states.has('Connection lost')"), "the loss")
        page.wait_for_text("#live-state", "Live")
        wait_for_frames(page, 10)

        server.stop()
        page.wait_for_text("#live-banner", "vhud serve does not answer. Reconnecting")
        assert page.each("#freeze", "it.disabled") == [True]
