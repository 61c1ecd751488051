"""The live viewer's debugger and profiler, in a browser, while the app's own HUD is hidden."""

from contextlib import contextmanager
from pathlib import Path

import pytest
from rig.browser import Browser
from rig.firefox import Firefox
from rig.frame_tab import open_inspector, shown_picture, snapshot_data, wait_for_step
from rig.pictures import Picture
from rig.serve import App, Server
from rig.waiting import wait_for

RED, GREEN, CYAN, ORANGE = (255, 0, 0), (0, 255, 0), (0, 255, 255), (255, 140, 0)


@pytest.fixture(scope="module")
def page():
    with Browser() as browser:
        yield browser


@contextmanager
def frozen_in(page, scene="six_steps", env=None):
    with App(scene, env=env) as app, Server("--pid", app.pid) as server:
        page.open(server.url)
        page.wait_for_text("#live-state", "Live")
        page.click("#freeze")
        page.wait_for_text("#frozen-title", "×")
        page.click("#frozen-caption")
        try:
            yield app
            assert not page.problems and app.status()["mode"] == "hidden"
        finally:
            page.open("about:blank")


def assert_shows_the_apps_picture(page, app):
    app.ctl("picture app.png")
    assert shown_picture(page) == Picture("app.png")


def wait_for_colour(page, colour, without):
    def is_shown():
        return shown_picture(page).colors() & {colour, without} == {colour}

    wait_for(is_shown, f"the picture to have {colour}")


def edit(page, old, new):
    [source] = page.each("#editor-text", "it.value")
    assert old in source
    page.type("#editor-text", source.replace(old, new))


def test_stepping_shows_the_apps_pictures_and_resuming_withdraws_them(page):
    with frozen_in(page) as app:
        for key, draw in [("Home", 1), ("ArrowRight", 2), (".", 4), ("End", 6), ("ArrowLeft", 5)]:
            page.press(key)
            wait_for_step(page, draw)
            assert app.status()["draw"] == draw
            assert_shows_the_apps_picture(page, app)
            assert ORANGE in shown_picture(page, with_outline=True).colors()
        app.ctl("draw 2")
        wait_for_step(page, 2)
        page.reload()
        wait_for_step(page, 2)
        page.click("#frozen-pixels", across=0.3)
        page.wait_for_text("#frozen-inspector", "pixel 19 3")
        app.ctl("experiment overdraw on")
        page.wait_for_text("#frozen-legend", "Layers")
        assert_shows_the_apps_picture(page, app)
        assert GREEN not in shown_picture(page).colors()
        page.click("#freeze")
        app.wait_until_it_runs()
        wait_for(lambda: page.each("#frame-link", "it.hidden") == [True], "the tab to go")
        page.click("#freeze")
        wait_for_step(page, 6)
        assert "pick=" not in page.url


def test_attachments_textures_and_values_by_keyboard(page):
    with frozen_in(page, "has_much_to_inspect") as app:
        draw = app.status()["draw"]
        page.press(*["Shift+ArrowRight"] * 8, *["Shift+ArrowUp"] * 10)
        assert page.text("#frozen-place") == "40, 22"
        for name, value in [("color1", "2.5 -1 0.25 1"), ("depth", "0.75"), ("stencil", "201")]:
            page.press("a")
            wait_for_step(page, draw, attachment=name)
            assert_shows_the_apps_picture(page, app)
            page.wait_for_text("#frozen-value", value)
        page.press("Enter")
        page.wait_for_text("#frozen-inspector", "pixel 40 22 of G-buffer, stencil")
        history = app.ctl("pixel 40 22")[0]["result"]["draws"]
        listed = page.each("#frozen-inspector button.entry", "Number(it.innerText.split(' ')[1])")
        assert listed == [touch["index"] for touch in history] != []
        page.press("a")
        page.wait_for_text("#frozen-value", "0 255 0 ")
        cube = page.each("#frozen-textures b").index("cube") + 1
        page.press(*"x" * cube)
        wait_for_step(page, draw, texture=cube)
        page.press("l", "k", "k", "k")
        wait_for_step(page, draw, texture=cube, level=1, layer=3)
        assert shown_picture(page).at(0, 0.99) == pytest.approx((3 * 255 / 8, 255, 255), abs=1)
        page.press("]", "]", "]")
        wait_for(lambda: page.each("#frozen-mesh"), "the mesh")
        page.reload()
        wait_for_step(page, draw, texture=cube, level=1, layer=3)
        assert page.each("#frozen-mesh")


def test_an_edit_changes_the_picture_and_a_reset_restores_it(page):
    with frozen_in(page) as app:
        page.press("Home", "e")
        wait_for(lambda: page.each("#editor-text", "it.value") != [""], "the source")
        edit(page, "vec4(ink,", "vec4(1.0 - ink,")
        wait_for_colour(page, CYAN, without=RED)
        assert "1 shader edit" in page.text("#frozen-badges")
        edit(page, "1.0 - ink", "1.0 - lnk")
        page.wait_for_text("#editor-status", "lnk")
        assert len(page.each("#editor-lines .faulty")) == 1
        assert CYAN in shown_picture(page).colors()
        edit(page, "gl_FragColor", "for (int i = 0; i < 1; i++) gl_FragColor")
        page.wait_for_text("#editor-status", "has a loop")
        edit(page, "1.0 - lnk", "ink.grb")
        if isinstance(page, Firefox):
            page.click("#editor-apply")
        else:
            page.press("Control+Enter")
        wait_for_colour(page, GREEN, without=CYAN)
        page.click("#editor-reset")
        wait_for_colour(page, RED, without=GREEN)
        wait_for(lambda: "vec4(ink," in page.each("#editor-text", "it.value")[0], "the source")
        assert_shows_the_apps_picture(page, app)


def test_profile_buckets_what_if_and_a_download(page):
    page.download_to(Path.cwd())
    with frozen_in(page) as app:
        page.press("p")
        page.wait_for_text("#profile-tiles", "In 6 draws")
        for key, criterion in zip("5678", ["program", "textures", "raster", "target"]):
            page.press(key)
            wait_for(lambda: page.each(f"[data-key={criterion}][aria-pressed=false]"), "regrouping")
        assert [row[5] for row in page.rows("#profile-ranking")] == ["6"]
        page.press("y")
        page.wait_for_text("#profile-what-if", "as it is")
        profile = app.ctl("describe profile")[0]["result"]
        skipped = float(page.rows("#profile-what-if")[1][1].removesuffix(" ms"))
        assert skipped == pytest.approx(profile["what_if"]["skipped"]["frame_ms"], abs=0.006)
        page.press("3")
        page.click("#frozen-save")
        saved = Path(f"vhud-frame-{profile['frame']}.html")
        wait_for(lambda: saved.exists() and saved.read_text().endswith("</html>\n"), "the download")
        assert snapshot_data(saved)["profile"] == profile
        wait_for_step(page, draw := app.status()["draw"])
        app.ctl("picture app.png")
    page.open(saved)
    wait_for_step(page, draw)
    assert shown_picture(page) == Picture("app.png")


def test_a_held_key_builds_no_queue_and_an_address_is_no_command(page):
    with frozen_in(page, "many_draws", {"TEST_DRAWS": 1000}) as app:
        assert len(page.each("#frozen-event-rows > *")) < 60
        sent = page.evaluate("""(() => {
            const held = {key: "ArrowLeft", repeat: true};
            const { run } = frozenState.link;
            window.lines = [];
            frozenState.link.run = (line) => [lines.push(line), run(line)][1];
            for (let i = 0; i < 500; i++) {
                document.dispatchEvent(new KeyboardEvent("keydown", held));
            }
            return lines.length;
        })()""")
        wait_for_step(page, 500)
        assert sent <= 1
        assert page.evaluate("lines.filter((it) => it.startsWith('draw')).length") <= 2
        assert page.text("#frozen-event-rows [aria-selected=true] .index") == "500"
        page.evaluate("location.hash += '&view=main;quit&view-level=0;quit&pick=1-1;quit'")
        page.type("#frozen-draw", "9")
        wait_for_step(page, 9)
        assert "TRIANGLE" in open_inspector(page, "draw") and app.status()["draw"] == 9


@pytest.mark.heavy
def test_stepping_and_editing_in_firefox():
    with Firefox() as firefox:
        test_stepping_shows_the_apps_pictures_and_resuming_withdraws_them(firefox)
        test_an_edit_changes_the_picture_and_a_reset_restores_it(firefox)
