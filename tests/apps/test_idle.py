"""A real toolkit's waits for events are idle time, whichever thread draws."""

import statistics

import pytest
from real_apps import HERE, LOADING_S, QT
from rig.displays import DISPLAYS
from rig.paths import VHUD
from rig.processes import Running, read_log
from rig.waiting import wait_for


@pytest.mark.heavy
@pytest.mark.parametrize("loop", ["basic", "threaded"])
@pytest.mark.parametrize("server", QT)
def test_qt_is_idle_between_its_frames(server, loop):
    app = ["/usr/lib/qt5/bin/qmlscene", HERE / "blinks.qml"]
    with DISPLAYS[server]() as display:
        env = display.env | QT[server] | {"QSG_RENDER_LOOP": loop}
        with Running(VHUD, "--log", "log.csv", *app, env=env):
            wait_for(lambda: len(read_log("log.csv")) > 20, "frames", LOADING_S)
            display.wait_to_show("idle", "busy time")
    rows = read_log("log.csv")[1:]
    assert statistics.median(float(row["idle_ms"]) / float(row["frame_ms"]) for row in rows) > 0.5
