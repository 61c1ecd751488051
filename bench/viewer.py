"""The live viewer: how soon a frame and a step show, what streaming costs, and its memory.

A NAME picks `latency`, `step`, `cost` or `memory`. All but `cost` need Chromium.
"""

import json
import os
import socket
import statistics
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from rig.browser import Browser
from rig.paths import DEMO
from rig.processes import read_log, vhud
from rig.scenes import FLAT_OUT, planted
from rig.serve import App, Server, child_of, watch
from rig.waiting import wait_for
from table import print_header, print_row

WATCHED_S = 10
SETTLING_S = 4  # for the first estimate of the unit loads
ROUNDS = 5
STEPS = 20
HOUR_FRAMES = 216_000

# Notes when each frame has been painted.
NOTE_DRAWINGS = """listen("frames", (recording) => {
    const first = recording.seek(window.noted ?? Infinity);
    const ends = recording.frames.seconds.slice(first, recording.count);
    window.noted = recording.lastFrame + 1;
    setTimeout(() => ends.forEach((end) => (window.drawn ??= []).push(Date.now() / 1000 - end)));
})"""
TIME_STEP = """new Promise((resolve) => {
    const began = performance.now();
    const look = () => frozenState.step.index === %(draw)d
        ? setTimeout(() => resolve(performance.now() - began)) : requestAnimationFrame(look);
    address.go({draw: %(draw)d});
    requestAnimationFrame(look);
})"""


def connect(app: App) -> socket.socket:
    client = socket.socket(socket.AF_UNIX)
    client.connect(f"{os.environ['VHUD_SOCKET_DIR']}/vhud/{app.pid}.sock")
    return client


def spread(values: list[float]) -> list[str]:
    ordered = sorted(values)
    chosen = statistics.median(ordered), ordered[int(0.99 * (len(ordered) - 1))], ordered[-1]
    return [f"{value:.0f}" for value in chosen]


def find_start(app: App) -> float:
    """The wall time at which the app's clock read 0. A status is never ahead of it."""
    starts = []
    with connect(app) as client:
        answers = client.makefile()
        for _ in range(500):
            client.sendall(b"status\n")
            starts.append(-json.loads(answers.readline())["time_s"] + time.time())
            answers.readline()
            time.sleep(0.001)
    return float(min(starts))


@contextmanager
def viewed(app: App) -> Iterator[tuple[Server, Browser]]:
    with Server("--pid", app.pid) as server, Browser() as page:
        page.resize(1440, 900)
        page.open(server.url)
        page.wait_for_text("#live-state", "Live")
        yield server, page


def latency() -> None:
    print_header("From a frame's end to the page, ms", "Median", "99th percentile", "Longest")
    with App("uses_the_header", env={"TEST_REST_MS": 16}) as app, viewed(app) as (_, page):
        start = find_start(app)
        time.sleep(SETTLING_S)
        page.evaluate(NOTE_DRAWINGS)
        time.sleep(WATCHED_S)
        print_row("at 60 fps", *spread([1000 * (each - start) for each in page.evaluate("drawn")]))


def time_replay(app: App, draw: int) -> float:
    """Reading a pixel makes the app replay up to the draw, and sends nothing of it."""
    with connect(app) as client:
        began = time.monotonic()
        client.sendall(f"draw {draw}; cursor 0 0\n".encode())
        answers = client.makefile()
        assert all(json.loads(answers.readline())["ok"] for _ in range(2))
        return 1000 * (time.monotonic() - began)


def step() -> None:
    print_header("From choosing a draw to its picture, ms", "The replay's median",
                 "Median beyond the replay", "Longest beyond the replay")
    for size in ("800x480", "1920x1080"):
        with App(DEMO, arguments=["--size", size]) as app, viewed(app) as (_, page):
            page.click("#freeze")
            page.wait_for_text("#frozen-title", "×")
            time.sleep(SETTLING_S)
            last = app.status()["draw"]
            draws = [*range(1, last, last // STEPS), last - 1, last]
            shown = [page.evaluate(TIME_STEP % {"draw": draw}) for draw in dict.fromkeys(draws)]
            page.evaluate("showFrozenFrame(null)")
            replays = [time_replay(app, draw) for draw in dict.fromkeys(draws)]
        beyond = [whole - replay for whole, replay in zip(shown, replays)]
        figures = statistics.median(replays), statistics.median(beyond), max(beyond)
        print_row(f"the demo at {size}", *(f"{figure:.0f}" for figure in figures))


def cpu_ms(pid: int) -> float:
    tasks = Path(f"/proc/{pid}/task").glob("*/schedstat")
    return sum(int(task.read_text().split()[0]) for task in tasks) / 1e6


class Stretch(NamedTuple):
    frame_ms: float  # by the clock
    own_share: float  # of the run time, by vhud's account
    relay_share: float  # of a core


def typical(stretches: list[Stretch]) -> Stretch:
    return Stretch(*(float(statistics.median(values)) for values in zip(*stretches)))


def own_ms(app: App, first: int, last: int) -> float:
    app.ctl("save-last last.vhud")
    vhud("export", "last.vhud", "--format", "csv", "--from", first, "--to", last, "-o", "last.csv")
    rows = read_log("last.csv")
    mean_ms = statistics.mean(float(row["hud_ms"]) + float(row["disturbed_ms"]) for row in rows)
    return mean_ms * (last + 1 - first)


def measure(app: App, relay: int = 0) -> Stretch:
    first = app.status()
    relay_ms = cpu_ms(relay) if relay else 0
    time.sleep(WATCHED_S)
    last = app.status()
    relay_ms = cpu_ms(relay) - relay_ms if relay else 0
    elapsed_ms = 1000 * (last["time_s"] - first["time_s"])
    return Stretch(elapsed_ms / (last["frame"] - first["frame"]),
                   own_ms(app, first["frame"] + 2, last["frame"]) / elapsed_ms,
                   relay_ms / elapsed_ms)


def measure_streamed(app: App) -> Stretch:
    with Server("--pid", app.pid) as server, watch(server, app.pid) as viewer:
        is_done = threading.Event()
        reader = threading.Thread(target=viewer.until, args=[is_done.is_set, "the round"])
        reader.start()
        try:
            time.sleep(SETTLING_S)
            return measure(app, child_of(server.process))
        finally:
            is_done.set()
            reader.join()


def cost() -> None:
    print_header("A scene that is bound by", "Frame, ms", "Added, by the clock", "Its range",
                 "Added, by vhud's account", "The relay's share of a core")
    for plant in ("cpu", "fragment"):
        env = planted(plant) | {"TEST_SIZE": "800x480"}
        with App("planted_bottleneck", env=env) as app:
            time.sleep(SETTLING_S)
            plain, streamed = [measure(app)], []
            for _ in range(ROUNDS):
                streamed.append(measure_streamed(app))
                plain.append(measure(app))
        added = sorted(2 * each.frame_ms / (plain[i].frame_ms + plain[i + 1].frame_ms) - 1
                       for i, each in enumerate(streamed))
        before, during = typical(plain), typical(streamed)
        print_row(plant, f"{before.frame_ms:.1f}", f"{statistics.median(added):.1%}",
                  f"{added[0]:.1%} to {added[-1]:.1%}",
                  f"{during.own_share - before.own_share:.2%}", f"{during.relay_share:.2%}")


def resident_mib(pid: int) -> str:
    pages = int(Path(f"/proc/{pid}/statm").read_text().split()[1])
    return f"{pages * os.sysconf('SC_PAGESIZE') / 2**20:.1f}"


def memory() -> None:
    print_header("Minutes at 60 fps", "App, MiB", "Relay, MiB", "Server, MiB", "Page, MiB")
    env = FLAT_OUT | {"TEST_SIZE": "16x16", "TEST_REST_MS": 1}
    with App("uses_the_header", env=env) as app, viewed(app) as (server, page):
        for minutes in range(10, 61, 10):
            frames = HOUR_FRAMES * minutes // 60
            wait_for(lambda: page.evaluate("live.recording.lastFrame") >= frames, "frames", 600, 1)
            page.call("HeapProfiler.collectGarbage")
            heap = page.call("Runtime.getHeapUsage")
            pids = app.pid, child_of(server.process), server.process.pid
            print_row(minutes, *map(resident_mib, pids),
                      f"{(heap['usedSize'] + heap['backingStorageSize']) / 2**20:.1f}")
        assert not page.problems


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        os.environ["VHUD_SOCKET_DIR"] = folder
        for part in (latency, step, cost, memory):
            if part.__name__ in (sys.argv[1:] or [part.__name__]):
                part()


if __name__ == "__main__":
    main()
