"""How often the profile and `diagnose` name a planted bottleneck, beside apitrace's profile.

The scenes run on a pbuffer, so a GPU with no display will do. TEST_DRIVER chooses another driver,
as it does for the tests. Each answer that is not right goes to stderr.
"""

import argparse
import os
import re
import shutil
import sys
import tempfile
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from rig.paths import VHUD, program
from rig.processes import read_json, run, vhud
from rig.scenes import PLANTS, UNITS, mixed, planted, planted_draw
from table import print_header, print_row

APP = program("planted_bottleneck")
EQUAL_DRAWS = 5000
RUN_TIMEOUT_S = 600
CLOSE = 0.1
# In each pair the first plant is the larger one, or in a tie its equal.
MIXES = [("fragment", "cpu"), ("cpu", "fragment"), ("compute", "blit"), ("sleep", "vertex"),
         ("raster", "compute"), ("upload", "sleep"), ("vertex", "texture"), ("driver", "cpu")]
TIES = [("fragment", "vertex"), ("cpu", "sleep"), ("compute", "blit"), ("cpu", "driver"),
        ("raster", "fragment"), ("fragment", "cpu")]

Document = dict[str, Any]


@dataclass
class Scene:
    env: dict[str, object]
    is_tie: bool = False
    knows_source: bool = True  # of a cached shader: vhud watched the launch that compiled it

    @property
    def plant(self) -> str:
        return str(self.env["TEST_PLANT"])

    @property
    def has_costliest_draw(self) -> bool:
        return PLANTS[self.plant] in UNITS and "TEST_SECOND" not in self.env


@dataclass
class Score:
    draw: list[bool] = field(default_factory=list)
    unit: list[bool] = field(default_factory=list)
    answers: list[str] = field(default_factory=list)
    adds_up: list[bool] = field(default_factory=list)
    parts_share: list[float] = field(default_factory=list)
    timed_share: list[float] = field(default_factory=list)
    apitrace: list[bool] = field(default_factory=list)

    def add(self, other: "Score") -> None:
        for name, values in vars(other).items():
            getattr(self, name).extend(values)


def parts_share(profile: Document) -> float:
    parts_ms = profile["draws_ms"] + profile["others_ms"] + (profile["between_ms"] or 0)
    return float(parts_ms / profile["frame_ms"])


def timed_share(profile: Document) -> float:
    return float(profile["timed_apart_ms"] / profile["frame_ms"])


def check(scene: Scene, what: str, found: object, wanted: object) -> bool:
    if found != wanted:
        print(f"{scene.env}: the {what} should be {wanted}, not {found}", file=sys.stderr)
    return found == wanted


def score_profile(scene: Scene, profile: Document, printed: str, score: Score) -> None:
    score.parts_share.append(parts_share(profile))
    score.timed_share.append(timed_share(profile))
    if scene.has_costliest_draw:
        costliest = max(profile["draws"], key=lambda draw: float(draw["ms"]))
        score.draw.append(check(scene, "draw", costliest["index"], planted_draw(printed)))
        if scene.knows_source:
            score.unit.append(check(scene, "unit", costliest["bound"], PLANTS[scene.plant]))


def grade(scene: Scene, report: Document) -> str:
    """In a tie, either plant is right. A shader without its source allows no verdict."""
    verdict = report["verdict"]
    if verdict == "unknown":
        is_owed = not scene.knows_source and report.get("reason") == "not_applied"
        return "right" if is_owed else "unknown"
    plants = [scene.plant, *([str(scene.env["TEST_SECOND"])] if scene.is_tie else [])]
    return "right" if verdict in [PLANTS[plant] for plant in plants] else "wrong"


def score_diagnosis(scene: Scene, report: Document, printed: str, score: Score) -> None:
    score.answers.append(grade(scene, report))
    parts = {name: round(ms, 2) for name, ms in report["parts"].items() if ms}
    # The part "unknown" would make up for any shortfall, so it counts only where it is the answer.
    parts_ms = sum(report["parts"].values()) - scene.knows_source * report["parts"]["unknown"]
    score.adds_up.append(abs(parts_ms / report["frame_ms"] - 1) <= CLOSE)
    if score.answers[-1] != "right" or not score.adds_up[-1]:
        print(f"{scene.env}: {report['verdict']} is {score.answers[-1]}. {report['evidence']}",
              parts, printed, sep="\n", file=sys.stderr)


def score_apitrace(scene: Scene, score: Score) -> None:
    """By the GPU time of each draw in the last frame. It can profile desktop GL only."""
    env = scene.env | {"TEST_API": "core", "TEST_FRAMES": 3}
    tracing = ["apitrace", "trace", "--api", "egl", "-o", "a.trace", APP]
    printed = run(*tracing, env=env, timeout=RUN_TIMEOUT_S).out
    replaying = ["eglretrace", "--headless", "--pgpu", "a.trace"]
    report = run(*replaying, env={"WAFFLE_PLATFORM": "surfaceless_egl"}, timeout=RUN_TIMEOUT_S).out
    rows = [row.split() for row in report.splitlines() if re.match(r"call .* glDraw", row)]
    draw_count = int(re.findall(r"^draw \d+ of (\d+)", printed, re.MULTILINE)[0])
    times = [int(row[3]) for row in rows[-draw_count:]]
    score.apitrace.append(times.index(max(times)) + 1 == planted_draw(printed))


def launch(scene: Scene, commands: list[str], options: argparse.Namespace) -> str:
    """Returns what the scene printed."""
    env = scene.env | {"TEST_SIZE": options.size}
    if options.window:
        env |= {"TEST_PLATFORM": "glx", "DISPLAY": os.environ["DISPLAY"]}
    with tempfile.TemporaryDirectory() as cache:
        if scene.plant == "cached":
            env["XDG_CACHE_HOME"] = cache
            Path("shader.cache").unlink(missing_ok=True)
            run(*[VHUD] * scene.knows_source, APP, env=env)
        script = f"10:{'; '.join(commands)}; quit"
        return str(vhud("--at", script, APP, env=env, timeout=RUN_TIMEOUT_S).out)


def measure(scene: Scene, options: argparse.Namespace) -> Score:
    score = Score()
    diagnoses = "TEST_DRAWS" not in scene.env
    profiles = not options.no_profile or not diagnoses
    commands = ["diagnose d.json"] * diagnoses + ["profile p.json"] * profiles
    printed = launch(scene, commands, options)
    if diagnoses:
        score_diagnosis(scene, read_json("d.json"), printed, score)
    if diagnoses and options.keep:
        name = "-".join(str(value) for value in [*scene.env.values(), scene.knows_source])
        shutil.copy("d.json", options.keep / f"{name}.json")
    if profiles:
        score_profile(scene, read_json("p.json"), printed, score)
    if options.apitrace and scene.plant in UNITS and scene.has_costliest_draw:
        score_apitrace(scene, score)
    return score


def subjects(seeds: range) -> dict[str, list[Scene]]:
    rows = {plant: [Scene(planted(plant, seed)) for seed in seeds] for plant in PLANTS}
    rows["cached, source unknown"] = [Scene(it.env, knows_source=False) for it in rows["cached"]]
    for name, pairs, percent in (("mixed", MIXES, 35), ("tie", TIES, 100)):
        rows[name] = [
            Scene(mixed(*pairs[seed % len(pairs)], percent, seed), is_tie=name == "tie")
            for seed in range(2 * seeds.start, 2 * seeds.stop)
        ]
    rows[f"one among {EQUAL_DRAWS:,}"] = [
        Scene(planted(UNITS[seed % len(UNITS)]) | {"TEST_SEED": seed, "TEST_DRAWS": EQUAL_DRAWS})
        for seed in seeds
    ]
    return rows


def tally(answers: list[bool]) -> str:
    return f"{sum(answers)} of {len(answers)}" if answers else "n/a"


def print_score(name: str, score: Score) -> None:
    shares = score.timed_share
    print_row(
        name,
        tally([answer == "right" for answer in score.answers]),
        score.answers.count("unknown"),
        score.answers.count("wrong"),
        *map(tally, (score.adds_up, score.draw, score.unit)),
        f"{min(shares):.0%} to {max(shares):.0%}" if shares else "n/a",
        tally([abs(share - 1) <= CLOSE for share in shares]),
        tally([abs(share - 1) <= CLOSE for share in score.parts_share]),
        tally(score.apitrace),
    )


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser("scripts/bench planted", description=__doc__)
    add = parser.add_argument
    add("names", nargs="*", metavar="NAME", help="run only the rows that have one of these words")
    add("--seeds", type=int, default=6, help="scenes in a row; twice that for mixes and ties")
    add("--first-seed", type=int, default=0)
    add("--size", default="640x480")
    add("--window", action="store_true", help="use a GLX window on DISPLAY")
    add("--no-profile", action="store_true", help="score `diagnose` alone, which is quicker")
    add("--apitrace", action="store_true", help="score apitrace's profile too")
    add("--keep", type=lambda path: Path(path).resolve(), help="a folder for the diagnoses")
    options = parser.parse_args()
    if options.window and "DISPLAY" not in os.environ:
        parser.error("--window needs DISPLAY")
    return options


def main() -> None:
    options = parse_options()
    rows = subjects(range(options.first_seed, options.first_seed + options.seeds))
    rows = {name: scenes for name, scenes in rows.items()
            if not options.names or any(word in re.split(",? ", name) for word in options.names)}
    if not rows:
        sys.exit(f"No row is named {' or '.join(options.names)}.")
    if options.keep:
        options.keep.mkdir(parents=True, exist_ok=True)
    print_header("Planted", "`diagnose` right", "Unknown", "Wrong", "Its parts within 10%", "Draw",
                 "Unit", "Profile's parts, timed apart", "Within 10%", "As shown",
                 "apitrace's draw")
    total = Score()
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for name, scenes in rows.items():
            score = Score()
            for scene in scenes:
                score.add(measure(scene, options))
            print_score(name, score)
            total.add(score)
    print_score("all", total)


if __name__ == "__main__":
    main()
