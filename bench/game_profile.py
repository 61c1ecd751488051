"""On real games: how soon a profile comes, whether its top bucket holds, and what sampling costs.

The games run under headless sway, or with --pbuffer on the first EGL device, as for a GPU.
"""

import os
import shlex
import statistics
import sys
import tempfile
from pathlib import Path
from typing import Any

from planted import parts_share
from real_apps import APPS, App, sandbox
from rig.displays import Pbuffer, Wayland
from rig.paths import DEMO, VHUD
from rig.processes import read_json, read_log, run
from rig.scenes import UNITS
from table import print_header, print_row

PROFILES = 3
FRAMES_APART = 100
IS_PBUFFER = "--pbuffer" in sys.argv
SAMPLED_FRAMES = 3000 if IS_PBUFFER else 1000
DIGITS = 3 if IS_PBUFFER else 1
NEIGHBOURS = 4
RUN_TIMEOUT_S = 900


def play(app: App, *options: object) -> None:
    display: Pbuffer | Wayland = Pbuffer() if IS_PBUFFER else Wayland()
    with display:
        offline, env = sandbox(app, display)
        run(*offline, VHUD, *options, *shlex.split(app.command), env=env, timeout=RUN_TIMEOUT_S)


def saving(what_if: dict[str, Any], case: str) -> str:
    if what_if[case]["frame_ms"] is None:
        return "n/a"
    saved_ms = what_if["as_is"]["frame_ms"] - what_if[case]["frame_ms"]
    return f"{saved_ms:.{DIGITS}f} ± {what_if[case]['noise_ms']:.{DIGITS}f}"


def shading(units: dict[str, Any]) -> str:
    is_known = units["fragment"] is not None
    return f"{units['fragment'] + units['texture']:.{DIGITS}f}" if is_known else "n/a"


def print_profile(app: App, profile: dict[str, Any]) -> None:
    top = profile["buckets"][0]
    print_row(
        app.name,
        len(profile["draws"]),
        f"{profile['first_ranking_ms']:.0f}",
        f"{profile['took_ms']:.0f}",
        f"{profile['frame_ms']:.{DIGITS}f}",
        f"{profile['draws_ms'] / profile['frame_ms']:.0%}",
        f"{parts_share(profile):.0%}",
        f"{top['ms']:.{DIGITS}f}",
        saving(profile["what_if"], "skipped"),
        shading(top["units"]),
        saving(profile["what_if"], "flat_shader"),
    )


def measure_profiles(app: App) -> None:
    frames = [app.frames + FRAMES_APART * turn for turn in range(PROFILES)]
    scripts = [f"--at={frame}:what-if {frame}.json" for frame in frames]
    play(app, *scripts, "--frames", frames[-1] + 1)
    for frame in frames:
        print_profile(app, read_json(f"{frame}.json"))


def list_shares(loads: dict[str, float]) -> str:
    return ", ".join(f"{loads[unit] / sum(loads.values()) * 100:.0f}" for unit in UNITS)


def measure_sampling(app: App) -> None:
    """By the clock, a sampled frame costs what it takes beyond the frames around it."""
    log = Path("log.csv")
    last = app.frames + SAMPLED_FRAMES
    play(app, "--log", log, f"--at={last + 1}:profile last.json; quit")
    all_rows = read_log(log)[:last]
    rows = all_rows[app.frames:]
    estimated = [row for row in all_rows if row["vertex_ms_estimated"]]
    live = {unit: float(row[f"{unit}_ms_estimated"]) for row in estimated[-1:] for unit in UNITS}
    ends = [float(row["time_s"]) * 1000 for row in rows]
    excess_ms = 0.0
    for at in range(NEIGHBOURS, len(rows)):
        if not rows[at]["frame_ms"]:
            around = rows[at - NEIGHBOURS:at + NEIGHBOURS + 1]
            usual_ms = statistics.mean(float(row["frame_ms"]) for row in around if row["frame_ms"])
            excess_ms += ends[at] - ends[at - 1] - usual_ms
    run_ms = ends[-1] - ends[0]
    print_row(
        app.name,
        f"{excess_ms / run_ms:.1%}",
        f"{sum(float(row['sampling_ms'] or 0) for row in rows) / run_ms:.1%}",
        f"{float(estimated[0]['time_s']):.0f} s" if estimated else "n/a",
        list_shares(live) if estimated else "n/a",
        list_shares(read_json("last.json")["units"]),
    )


def main() -> None:
    games = [app for app in APPS if app.name in ("OpenArena", "SuperTuxKart")]
    games.append(App("The demo", shlex.quote(str(DEMO))))
    names = [word for word in sys.argv[1:] if word != "--pbuffer"]
    games = [app for app in games if not names or app.name in names]
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        print_header("App", "Draws", "First ranking", "Full profile", "Frame", "Draws' share",
                     "All parts", "Top bucket", "Skipping it saves", "Its shading",
                     "A flat shader saves")
        for app in games:
            measure_profiles(app)
        print_header("App", "Sampling, by the clock", "As logged", "First whole estimate",
                     "Live shares, %", "Profiled shares, %")
        for app in games:
            measure_sampling(app)


if __name__ == "__main__":
    main()
