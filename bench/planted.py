"""How often the profile and `diagnose` name a planted bottleneck, beside apitrace's profile.

The scenes run on a pbuffer, so a GPU with no display will do. Each wrong answer goes to stderr.
"""

import os
import re
import shutil
import sys
import tempfile
from dataclasses import dataclass, field
from typing import Any

from rig.paths import program
from rig.processes import read_json, run, vhud
from rig.scenes import PLANTS, UNITS, planted, planted_draw
from table import print_header, print_row

APP = program("planted_bottleneck")
SEEDS = int(os.environ.get("BENCH_SEEDS", 6))
EQUAL_DRAWS = 5000
RUN_TIMEOUT_S = 600

Scene = dict[str, object]


@dataclass
class Score:
    draw: list[bool] = field(default_factory=list)
    unit: list[bool] = field(default_factory=list)
    diagnosis: list[bool] = field(default_factory=list)
    apitrace: list[bool] = field(default_factory=list)
    draws_share: list[float] = field(default_factory=list)
    parts_share: list[float] = field(default_factory=list)


def parts_share(profile: dict[str, Any]) -> float:
    parts_ms = profile["draws_ms"] + profile["others_ms"] + (profile["between_ms"] or 0)
    return float(parts_ms / profile["frame_ms"])


def check(scene: Scene, what: str, found: object, wanted: object) -> bool:
    if found != wanted:
        print(f"{scene}: the {what} should be {wanted}, not {found}", file=sys.stderr)
    return found == wanted


def score_profile(scene: Scene, score: Score) -> None:
    printed = vhud("--at", "5:profile p.json; quit", APP, env=scene, timeout=RUN_TIMEOUT_S).out
    profile = read_json("p.json")
    score.draws_share.append(profile["draws_ms"] / profile["frame_ms"])
    score.parts_share.append(parts_share(profile))
    if scene["TEST_PLANT"] in UNITS:
        costliest = max(profile["draws"], key=lambda draw: float(draw["ms"]))
        score.draw.append(check(scene, "draw", costliest["index"], planted_draw(printed)))
        score.unit.append(check(scene, "unit", costliest["bound"], scene["TEST_PLANT"]))


def score_diagnosis(scene: Scene, score: Score) -> None:
    vhud("--at", "5:diagnose d.json; quit", APP, env=scene, timeout=RUN_TIMEOUT_S)
    verdict = read_json("d.json")["verdict"]
    score.diagnosis.append(check(scene, "verdict", verdict, scene["TEST_PLANT"]))


def score_apitrace(scene: Scene, score: Score) -> None:
    """By the GPU time of each draw in the last frame. It can profile desktop GL only."""
    scene = scene | {"TEST_API": "core", "TEST_FRAMES": 3}
    tracing = ["apitrace", "trace", "--api", "egl", "-o", "a.trace", APP]
    printed = run(*tracing, env=scene, timeout=RUN_TIMEOUT_S).out
    replaying = ["eglretrace", "--headless", "--pgpu", "a.trace"]
    report = run(*replaying, env={"WAFFLE_PLATFORM": "surfaceless_egl"}, timeout=RUN_TIMEOUT_S).out
    rows = [row.split() for row in report.splitlines() if re.match(r"call .* glDraw", row)]
    draw_count = int(re.findall(r"^draw \d+ of (\d+)", printed, re.MULTILINE)[0])
    times = [int(row[3]) for row in rows[-draw_count:]]
    score.apitrace.append(times.index(max(times)) + 1 == planted_draw(printed))


def measure(scenes: list[Scene]) -> Score:
    score = Score()
    for scene in scenes:
        score_profile(scene, score)
        if "TEST_DRAWS" not in scene:
            score_diagnosis(scene, score)
        if scene["TEST_PLANT"] in UNITS and shutil.which("eglretrace"):
            score_apitrace(scene, score)
    return score


def tally(answers: list[bool]) -> str:
    return f"{sum(answers)} of {len(answers)}" if answers else "n/a"


def spread(shares: list[float]) -> str:
    return f"{min(shares):.0%} to {max(shares):.0%}"


def subjects() -> dict[str, list[Scene]]:
    rows = {plant: [planted(plant, number) for number in range(SEEDS)] for plant in PLANTS}
    rows[f"one among {EQUAL_DRAWS:,}"] = [
        planted(UNITS[seed % len(UNITS)]) | {"TEST_SEED": seed, "TEST_DRAWS": EQUAL_DRAWS}
        for seed in range(max(SEEDS, len(UNITS)))
    ]
    return rows


def main() -> None:
    print_header("Planted", "Draw", "Unit", "`diagnose`", "Draws", "All parts", "Within 15%",
                 "apitrace's draw")
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for name, scenes in subjects().items():
            if not sys.argv[1:] or any(word in name for word in sys.argv[1:]):
                score = measure(scenes)
                answers = map(tally, (score.draw, score.unit, score.diagnosis))
                shares = map(spread, (score.draws_share, score.parts_share))
                close = tally([abs(share - 1) <= 0.15 for share in score.parts_share])
                print_row(name, *answers, *shares, close, tally(score.apitrace))


if __name__ == "__main__":
    main()
