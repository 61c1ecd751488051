"""The live GPU time and unit loads, beside a profile of the same scene and NVML's figure.

The scenes run on a pbuffer, and also in a GLX window if DISPLAY is set. With TEST_GPU=1, NVML is
read while each runs under a hidden HUD. A NAME picks rows.
"""

import os
import statistics
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import nvml
import sampling_figures
from rig import gpu
from rig.paths import DEMO, VHUD, program
from rig.processes import Running, read_log
from rig.sampling import has_estimate
from rig.scenes import FLAT_OUT, UNITS, planted
from rig.waiting import wait_for
from sampling_figures import Profile, Rows
from table import print_header, print_row

RUN_S = 6
NVML_S = 1
LAST_READINGS = 3  # a GPU with little to do lowers its clock, so only these are like the profile
SATURATED = 0.8
PATIENCE_S = 300
SIZE = "1920x1080" if gpu.IS_ON else "640x360"
Scene = tuple[list[object], dict[str, object]]


def list_scenes() -> dict[str, Scene]:
    base: dict[str, object] = FLAT_OUT | {"TEST_API": "core", "TEST_SIZE": SIZE}
    scenes: dict[str, Scene] = {
        "5,000 small draws": ([program("many_draws")], base | {"TEST_DRAWS": 5000}),
        **{unit: ([program("planted_bottleneck")], base | planted(unit)) for unit in UNITS},
        "limiter": ([program("planted_bottleneck")], base | planted("limiter")),
    }
    window: dict[str, object] = {"TEST_PLATFORM": "glx", "DISPLAY": os.environ.get("DISPLAY")}
    in_window = {f"{name}, GLX": (app, env | window) for name, (app, env) in scenes.items()}
    in_window["glxgears"] = (["glxgears", "-geometry", "1000x700"], window)
    scenes["the demo"] = ([DEMO, "--platform", "pbuffer", "--size", SIZE], {})
    return scenes | (in_window if window["DISPLAY"] else {})


def log_has(enough: Any) -> bool:
    time.sleep(0.5)
    return bool(enough(read_log("log.csv")))


def name_clock() -> str:
    """A GPU with little to do runs at a clock that differs from run to run."""
    return f" at {nvml.graphics_clock_mhz()} MHz" if gpu.IS_ON else ""


def busy_ms_by_nvml(scene: Scene, gpu_share: float) -> str:
    """Presents that are queued, or come in bursts, do not tell the GPU's pace."""
    if not gpu.IS_ON or (gpu_share > SATURATED and "DISPLAY" not in scene[1]):
        return "n/a"
    Path("log.csv").unlink(missing_ok=True)
    with Running(VHUD, "--mode", "hidden", "--log", "log.csv", *scene[0], env=scene[1]):
        wait_for(lambda: log_has(lambda rows: len(rows) > 50), "frames", PATIENCE_S)
        time.sleep(RUN_S)  # until the GPU's clock has settled, as it has for the live readings
        try:
            busy = nvml.graphics_busy(NVML_S)
            clock = name_clock()
        except OSError as error:
            print(error, file=sys.stderr)
            return "n/a"
    ends = [float(row["time_s"]) for row in read_log("log.csv")]
    recent = [end for end in ends if end >= ends[-1] - NVML_S]
    if recent[-1] - recent[0] < NVML_S * 0.8:
        return "n/a"
    return f"{busy * 1000 * (recent[-1] - recent[0]) / (len(recent) - 1):.3f}{clock}"


def run_live(scene: Scene) -> tuple[Rows, str, list[Profile]]:
    """The log is read only now and then, since that takes the CPU from a fast app."""
    Path("log.csv").unlink(missing_ok=True)
    with Running(VHUD, "--log", "log.csv", *scene[0], env=scene[1]) as app:
        time.sleep(2)
        wait_for(lambda: log_has(lambda rows: any(map(has_estimate, rows)) or len(rows) > 5000),
                 "an estimate", PATIENCE_S)
        time.sleep(RUN_S)
        rows = read_log("log.csv")
        return rows, name_clock(), sampling_figures.take_profiles(app, PATIENCE_S)


def median_of(rows: Rows, column: str) -> str:
    values = [float(row[column]) for row in rows if row[column]]
    return f"{statistics.median(values):.3f}" if values else "n/a"


def main() -> None:
    names = sys.argv[1:]
    loads = []
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        print_header("Scene", "Timer", "Frame, ms", "Live GPU time, ms", "Its readings",
                     "Whole replay, ms", "NVML, ms")
        for name, scene in list_scenes().items():
            if names and not any(word in name for word in names):
                continue
            rows, clock, profiles = run_live(scene)
            profile = profiles[0]
            timed = [row for row in rows if row["gpu_ms_estimated"]]
            gpu_share = profile["frame_ms"] / float(median_of(rows, "frame_ms"))
            print_row(name, profile["timer"], median_of(rows, "frame_ms"),
                      median_of(timed[-LAST_READINGS:], "gpu_ms_estimated") + clock, len(timed),
                      f"{profile['frame_ms']:.3f}", busy_ms_by_nvml(scene, gpu_share))
            loads.append([name, *sampling_figures.describe(rows, profiles)])
    print_header("Scene", *sampling_figures.HEADER)
    for row in loads:
        print_row(*row)


if __name__ == "__main__":
    main()
