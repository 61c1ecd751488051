"""On real games: how soon a profile comes, and whether its top bucket holds.

The games run under headless sway, or with --pbuffer on the first EGL device, as for a GPU.
"""

import os
import shlex
import sys
import tempfile
from typing import Any

from planted import timed_share
from real_apps import APPS, App, sandbox
from rig.displays import Pbuffer, Wayland
from rig.paths import DEMO, VHUD
from rig.processes import read_json, run
from table import print_header, print_row

PROFILES = 3
FRAMES_APART = 100
IS_PBUFFER = "--pbuffer" in sys.argv
DIGITS = 3 if IS_PBUFFER else 1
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
        f"{timed_share(profile):.0%}",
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


def main() -> None:
    games = [app for app in APPS if app.name in ("OpenArena", "SuperTuxKart")]
    games.append(App("The demo", shlex.quote(str(DEMO))))
    names = [word for word in sys.argv[1:] if word != "--pbuffer"]
    games = [app for app in games if not names or app.name in names]
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        print_header("App", "Draws", "First ranking", "Full profile", "Frame", "Draws' share",
                     "Timed apart", "Top bucket", "Skipping it saves", "Its shading",
                     "A flat shader saves")
        for app in games:
            measure_profiles(app)


if __name__ == "__main__":
    main()
