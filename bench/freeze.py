"""Times the freeze and a step on real games, from a real key press to the picture's commit.

The games run under headless sway. libwayland's own log tells when a picture is committed.

The name "stacks" picks a second table, which compares the two unwinders. BENCH_BASELINE may name
the build folder of another version of vhud to compare them with.
"""

import contextlib
import os
import re
import shlex
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path

from real_apps import APPS, LOADING_S, App, sandbox
from rig.displays import Wayland
from rig.paths import VHUD, program
from rig.processes import environment, read_log
from rig.waiting import wait_for
from table import print_header, print_row

FREEZES = 7
STEPS = 6
TURNS = 31
SETTLING_S = 1.0
BASELINE = Path(folder).resolve() if (folder := os.environ.get("BENCH_BASELINE")) else None


class Watched:
    """An app under vhud, with the times of its commits."""

    def __init__(self, subject: App, display: Wayland, vhud: Path = VHUD) -> None:
        offline, env = sandbox(subject, display)
        self.log = Path(tempfile.mkdtemp(dir="."), "log.csv").resolve()
        self.commits: list[float] = []
        options = ["--set", "clock=real", "--log", str(self.log)]
        self.process = subprocess.Popen(
            [*offline, vhud, *options, *shlex.split(subject.command)],
            env=environment(env, {"WAYLAND_DEBUG": "client"}),
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
        )
        threading.Thread(target=self._follow, daemon=True).start()

    def _follow(self) -> None:
        for line in self.process.stderr or []:
            if re.fullmatch(rb"\[[ \d.]+\] +-> wl_surface@\d+\.commit\(\)\n", line):
                # The stamp is the wall clock in microseconds, cut to 32 bits.
                stamp_us = round(float(line[1:line.index(b"]")]) * 1000)
                now_us = time.time_ns() // 1000
                self.commits.append((now_us - (now_us - stamp_us) % 2**32) / 1e6)

    def frame_ms(self) -> float:
        times = [float(row["frame_ms"]) for row in read_log(self.log)[-8:] if row["frame_ms"]]
        return statistics.median(times)

    def rss_mib(self) -> float:
        pages = int(Path(f"/proc/{self.process.pid}/statm").read_text().split()[1])
        return pages * os.sysconf("SC_PAGESIZE") / 2**20

    def wait_for_frames(self, count: int) -> None:
        goal = len(read_log(self.log)) + count
        wait_for(lambda: len(read_log(self.log)) >= goal, "the app's frames", LOADING_S)

    def settle(self) -> None:
        """Until nothing has been committed for a while, and the app is asleep."""
        def is_quiet() -> bool:
            stat = Path(f"/proc/{self.process.pid}/stat")
            before = stat.read_text().split()[13:15], len(self.commits)
            time.sleep(SETTLING_S / 4)
            return before == (stat.read_text().split()[13:15], len(self.commits))

        wait_for(is_quiet, "the picture", LOADING_S)


def time_freeze(app: Watched, display: Wayland) -> float:
    """The frozen picture is the first to be committed after the last frame was logged."""
    pressed = time.time()
    display.press("space")
    app.settle()
    # A file's time may be a scheduler tick early, and a whole frame is recorded after it.
    logged = app.log.stat().st_mtime + app.frame_ms() / 1000
    return (min(at for at in app.commits if at > max(logged, pressed)) - pressed) * 1000


def time_step(app: Watched, display: Wayland) -> float:
    pressed = time.time()
    display.press("Left")
    app.settle()
    return (min(at for at in app.commits if at > pressed) - pressed) * 1000


def measure(subject: App) -> list[str]:
    frames, freezes, steps, memory = [], [], [], []
    with Wayland() as display:
        app = Watched(subject, display)
        try:
            app.wait_for_frames(subject.frames)
            display.press("F9")
            for _ in range(FREEZES):
                app.wait_for_frames(12)
                frames.append(app.frame_ms())
                running_mib = app.rss_mib()
                freezes.append(time_freeze(app, display))
                steps.append(statistics.median(time_step(app, display) for _ in range(STEPS)))
                memory.append(app.rss_mib() - running_mib)
                display.press("space")
        finally:
            app.process.kill()
    frame, freeze, step = (statistics.median(each) for each in (frames, freezes, steps))
    return [
        subject.name,
        f"{frame:.1f}",
        f"{freeze:.0f} ({min(freezes):.0f} to {max(freezes):.0f})",
        f"{3 * frame + 200:.0f}",
        f"{step:.0f} ({min(steps):.0f} to {max(steps):.0f})",
        f"{2 * frame:.0f}",
        f"{memory[0]:.0f}",
    ]


def small_draws(draws: int, **env: object) -> App:
    command = shlex.quote(str(program("many_draws")))
    told = {"TEST_DRAWS": draws, "TEST_FRAMES": 0}
    return App(f"{draws:,} small draws", command, frames=5, env=told | env)


def compare_unwinders() -> None:
    """The versions take turns, since a machine's speed drifts. The others stay frozen meanwhile."""
    hiding = Path("no-libunwind").resolve()
    hiding.mkdir()
    (hiding / "libunwind.so.8").touch()
    versions = {
        "libunwind": (VHUD, small_draws(5000)),
        "glibc": (VHUD, small_draws(5000, LD_LIBRARY_PATH=hiding)),
    }
    if BASELINE:
        versions = {"the baseline": (BASELINE / "vhud", small_draws(5000))} | versions
    times: dict[str, list[float]] = {name: [] for name in versions}
    with contextlib.ExitStack() as stack:
        apps = {}
        for name, (vhud, subject) in versions.items():
            display = stack.enter_context(Wayland())
            app = Watched(subject, display, vhud)
            stack.callback(app.process.kill)
            app.wait_for_frames(subject.frames)
            display.press("F9")
            app.wait_for_frames(12)
            time_freeze(app, display)
            apps[name] = app, display
        for _ in range(TURNS):
            for name, (app, display) in apps.items():
                display.press("space")
                app.wait_for_frames(12)
                times[name].append(time_freeze(app, display))
    first, *others = times
    print_header("5,000 small draws", "Key to picture", f"Against {first}", "Target")
    print_row(first, f"{statistics.median(times[first]):.0f}", "", "")
    for name in others:
        ratios = [ms / first_ms for ms, first_ms in zip(times[name], times[first])]
        lower, median, upper = (f"{ratio - 1:+.0%}" for ratio in statistics.quantiles(ratios))
        change = f"{median} (quartiles {lower} to {upper})"
        print_row(name, f"{statistics.median(times[name]):.0f}", change, "+10%" if BASELINE else "")


def subjects() -> list[App]:
    games = [app for app in APPS if app.name in ("OpenArena", "SuperTuxKart")]
    return games + [small_draws(draws) for draws in (500, 5000, 50000)]


def is_picked(name: str) -> bool:
    return not sys.argv[1:] or any(word in name for word in sys.argv[1:])


def main() -> None:
    picked = [subject for subject in subjects() if is_picked(subject.name)]
    if picked:
        times = ["Key to picture", "Target", "A step", "Target"]
        print_header("App", "Frame, ms", *times, "Memory, MiB")
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for subject in picked:
            print_row(*measure(subject))
        if is_picked("stacks"):
            compare_unwinders()


if __name__ == "__main__":
    main()
