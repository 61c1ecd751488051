"""What vhud costs, beside MangoHud and Mesa's own HUD.

Usage: overhead.py [--pbuffer] [frames|calls|hooks|start]...

All contenders run at once and take turns, so each is compared with the app alone of a moment
before. Each has an Xvfb of its own; --pbuffer uses the first EGL device instead, as for a GPU.
There a shim has each pbuffer pass for a window, whose pixels need not be put back after the swap.
"""

import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

from rig.displays import X11
from rig.paths import LIBRARY, VHUD, program
from rig.processes import environment, run, vhud
from table import print_header, print_row

IS_PBUFFER = "--pbuffer" in sys.argv
SIZE = (1920, 1080) if IS_PBUFFER else (1280, 720)
ROUNDS = int(os.environ.get("BENCH_ROUNDS", 40))
TURN_S = 0.25
Launch = tuple[list[str], dict[str, str]]

# The unit loads are sampled, which has a budget of its own. Another graph takes their place.
PANELS = "panels=info,verdict,timing,draws,histogram,resources"
WRAPPERS: dict[str, list[str]] = {
    "alone": [],
    "alone, again": [],
    "MangoHud": ["env", "MANGOHUD_CONFIGFILE=/dev/null", "mangohud", "--dlsym"],
    "GALLIUM_HUD": ["env", "GALLIUM_HUD=fps,frametime,cpu,primitives-generated"],
    "hidden": [str(VHUD), "--mode", "hidden"],
    "hidden, recording": [str(VHUD), "--mode", "hidden", "--record", "hidden.vhud"],
    "compact": [str(VHUD), "--mode", "compact"],
    "compact, own context": [str(VHUD), "--mode", "compact", "--set", "composite=off"],
    "compact, pixels kept": ["env", "-u", "LD_PRELOAD", str(VHUD), "--mode", "compact"],
    "compact, recording": [str(VHUD), "--mode", "compact", "--record", "compact.vhud"],
    "dashboard": [str(VHUD), "--set", PANELS, "--set", "graph.1=gl_calls"],
}
LEFT_OUT = "GALLIUM_HUD" if IS_PBUFFER else "compact, pixels kept"
AS_A_WINDOW = {"LD_PRELOAD": program("pbuffer_window.so")}


class Contender:
    def __init__(self, name: str, draws: int, stack: ExitStack) -> None:
        env = AS_A_WINDOW if IS_PBUFFER else stack.enter_context(X11(SIZE)).env
        command = [*WRAPPERS[name], *map(str, (program("takes_turns"), *SIZE, draws))]
        pipe = subprocess.PIPE
        # Both say what they miss, such as a keyboard.
        errors = subprocess.DEVNULL if IS_PBUFFER or name == "MangoHud" else None
        self.process = stack.enter_context(
            subprocess.Popen(
                command, env=environment(env), stdin=pipe, stdout=pipe, stderr=errors, text=True
            )
        )
        self.turns: list[list[float]] = []

    def run(self, frames: int) -> list[float]:
        """Their times in ms."""
        assert self.process.stdin and self.process.stdout
        print(frames, file=self.process.stdin, flush=True)
        return [int(ns) / 1e6 for ns in self.process.stdout.readline().split()]

    def means(self) -> list[float]:
        return [statistics.mean(turn) for turn in self.turns]

    def added_to(self, other: "Contender") -> list[float]:
        return [own - others for own, others in zip(self.means(), other.means())]

    def slowest(self, share: float) -> float:
        times = sorted(ms for turn in self.turns for ms in turn)
        return times[int(len(times) * share)]

    def rss_mib(self) -> float:
        pages = int(Path(f"/proc/{self.process.pid}/statm").read_text().split()[1])
        return pages * os.sysconf("SC_PAGESIZE") / 2**20


def spread(values: list[float], digits: int = 3) -> str:
    """The median, and the quartiles."""
    low, middle, high = (f"{value:.{digits}f}" for value in statistics.quantiles(values))
    return f"{middle} ({low} to {high})"


def race(names: list[str], draws: int, stack: ExitStack) -> dict[str, Contender]:
    contenders = {name: Contender(name, draws, stack) for name in names}
    for contender in contenders.values():
        contender.run(30)
    frame_s = statistics.median(contenders["alone"].run(30)) / 1000
    frames = min(max(round(TURN_S / frame_s), 4), 10_000)
    for _ in range(ROUNDS):
        for contender in random.sample(list(contenders.values()), len(contenders)):
            # The first frame finds the caches cold, and every HUD due for a refresh.
            contender.turns.append(contender.run(frames)[1:])
    return contenders


def compare_frames() -> None:
    names = [name for name in WRAPPERS if name != LEFT_OUT]
    print_header("10 draws", "Frame, ms", "Added, ms", "× MangoHud", "p99.9, ms", "Added MiB")
    with ExitStack() as stack:
        contenders = race(names, 10, stack)
        alone = contenders["alone"]
        peer_ms = statistics.median(contenders["MangoHud"].added_to(alone))
        for name, contender in contenders.items():
            added = contender.added_to(alone)
            print_row(
                name,
                f"{statistics.median(contender.means()):.3f}",
                spread(added, 4 if IS_PBUFFER else 2),
                f"{statistics.median(added) / peer_ms:.2f}",
                f"{contender.slowest(0.999):.2f}",
                f"{contender.rss_mib() - alone.rss_mib():.1f}",
            )


def compare_many_calls() -> None:
    print_header("5,000 draws, 15,000 state calls", "Frame, ms", "Added, %")
    with ExitStack() as stack:
        contenders = race(["alone", "alone, again", "hidden", "hidden, recording"], 5000, stack)
        alone = contenders["alone"].means()
        for name, contender in contenders.items():
            shares = [100 * (own / base - 1) for own, base in zip(contender.means(), alone)]
            print_row(name, f"{statistics.median(contender.means()):.2f}", spread(shares, 1))


def time_hooks() -> None:
    print_header("Against a null driver", "Alone, ns", "Added, ns")
    app = program("times_calls")
    pairs = [(run(app).out.split(), vhud("--mode", "hidden", app).out.split()) for _ in range(9)]
    for row, name in enumerate(["`glUniform1f`", "`glBindTexture`", "`glDrawElements`"]):
        alone = statistics.median(float(base[row]) for base, _ in pairs)
        added = [float(hosted[row]) - float(base[row]) for base, hosted in pairs]
        print_row(name, f"{alone:.1f}", spread(added, 1))


def time_ms(command: list[str], env: dict[str, str]) -> float:
    began = time.perf_counter()
    subprocess.run(command, env=env, input=b"1\n", capture_output=True, check=True)
    return (time.perf_counter() - began) * 1000


def time_starts() -> None:
    print_header("From start to exit", "Alone, ms", "Added, ms")
    plain = environment()
    preloaded = environment({"LD_PRELOAD": LIBRARY})
    app = list(map(str, (program("takes_turns"), *SIZE, 10)))

    def compare(name: str, alone: Launch, hosted: Launch) -> None:
        pairs = [(time_ms(*alone), time_ms(*hosted)) for _ in range(21)]
        added = [second - first for first, second in pairs]
        print_row(name, f"{statistics.median(first for first, _ in pairs):.1f}", spread(added, 1))

    compare("a child process without GL", (["/bin/true"], plain), (["/bin/true"], preloaded))
    for name in ("dashboard", "MangoHud"):
        compare(f"one frame, {name}", (app, plain), (WRAPPERS[name] + app, plain))
    if not IS_PBUFFER:
        # Mesa's driver that does nothing compiles no machine code.
        idle = environment({"GALLIUM_NOOP": 1})
        compare(
            "one frame, dashboard, no-op driver", (app, idle), (WRAPPERS["dashboard"] + app, idle)
        )


def main() -> None:
    parts = {
        "frames": compare_frames,
        "calls": compare_many_calls,
        "hooks": time_hooks,
        "start": time_starts,
    }
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for name in [word for word in sys.argv[1:] if word != "--pbuffer"] or list(parts):
            parts[name]()


if __name__ == "__main__":
    main()
