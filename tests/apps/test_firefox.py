"""Firefox draws WebGL on one thread, and composites on another that shares nothing with it."""

import json
import shutil
from collections import Counter
from pathlib import Path

import pytest
from real_apps import HERE, LOADING_S, App, sandbox
from rig.displays import DISPLAYS
from rig.paths import VHUD
from rig.pictures import Picture
from rig.processes import Running, log_column, read_json, vhud
from rig.waiting import wait_for

pytestmark = pytest.mark.heavy

TILES = 50
FIREFOX = App("Firefox", "firefox-esr --no-remote --profile profile --width 900 --height 600")


def draws():
    return log_column("log.csv", "draws")


def freeze_a_whole_canvas():
    """The two threads keep their own pace, so a frame may have none of the tiles, or a part."""
    vhud("ctl", "resume; mode dashboard")
    vhud("ctl", "freeze; highlight off; inspect frame.json")
    frame = read_json("frame.json")
    events = [event for event in frame["events"] if "index" in event]
    by_context = Counter(event["context"] for event in events)
    worker, count = by_context.most_common(1)[0]
    if len(by_context) == 2 and count % TILES == 0:
        return [event["index"] for event in events if event["context"] == worker][:TILES]
    return None


def test_the_draws_of_webgl_are_stepped_and_profiled():
    Path("profile").mkdir()
    shutil.copy(HERE / "firefox/user.js", "profile")
    with DISPLAYS["x11"]() as display:
        offline, env = sandbox(FIREFOX, display)
        page = (HERE / "firefox/tiles.html").as_uri()
        with Running(*offline, VHUD, "--log", "log.csv", *FIREFOX.command.split(), page, env=env):
            wait_for(lambda: sum(count > TILES for count in draws()) > 30, "the page", LOADING_S)
            tiles = wait_for(freeze_a_whole_canvas, "a frame with every tile", LOADING_S)
            vhud("ctl", f"draw {tiles[0]}; target first.png; draw {tiles[-1]}; target last.png")
            profile = json.loads(vhud("ctl", "profile", timeout=LOADING_S).out)["result"]
            vhud("ctl", "resume")
            frame = read_json("frame.json")
            wait_for(lambda: len(draws()) > frame["frame"] + 5, "Firefox to go on")
    assert (frame["replay"], frame["draws"]) == ("exact", draws()[frame["frame"] - 1])
    assert Picture("last.png").size == (320, 160) and Picture("first.png") != Picture("last.png")
    assert all(profile["draws"][index - 1]["pixels"] > 300 for index in tiles)
