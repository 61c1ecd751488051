"""vhud.h, as an app sees it."""

from pathlib import Path

import pytest
from rig.paths import ROOT, program
from rig.pictures import Picture
from rig.processes import read_json, run, vhud
from rig.recordings import exported

APP = program("uses_the_header")
ASK = {"TEST_ASK": "yes", "TEST_COMMAND": "mark asked"}
USER = """
#include <vhud.h>
int main(void) {
    double value;
    vhud_mark(0);
    vhud_cpu_end();
    vhud_gpu_begin("with no context");
    vhud_gpu_end();
    vhud_gpu_end();
    vhud_set_counter(0, 1);
    return vhud_get_counter("draws", &value) + 2 * vhud_is_present();
}
"""


def answers(result):
    lines = result.out.splitlines()
    start = next(i for i, line in enumerate(lines) if line.startswith("present"))
    return lines[start:start + 5]


def test_it_does_nothing_without_vhud():
    unknown = [f"{name} 0 -1" for name in ("frame", "draws", "enemies", "nonsense")]
    assert answers(run(APP, env=ASK)) == ["present 0 taken 0", *unknown]


def test_the_app_reads_counters():
    assert answers(vhud(APP, env=ASK)) == [
        "present 1 taken 1",
        "frame 1 4",
        "draws 1 2",
        "enemies 1 2",
        "nonsense 0 -1",
    ]


def test_marks_and_counters_are_recorded_with_their_frame():
    vhud("--record", "a.vhud", APP, env=ASK | {"TEST_FRAMES": 11})
    rows = exported("a.vhud")
    assert [float(row["app.enemies"]) for row in rows] == [frame / 2 for frame in range(1, 12)]
    assert {row["frame"]: row["marks"] for row in rows if row["marks"]} == {
        "5": "asked",
        "10": "level",
    }


def test_the_app_runs_commands_that_wait_for_a_frame():
    command = "freeze; draw 1; inspect a.json; resume; screenshot a.png"
    result = vhud(APP, env={"TEST_COMMAND": command})
    assert (result.out, result.err) == (run(APP).out, "")
    assert read_json("a.json")["draws"] == 2
    assert Picture("a.png").under("draws", 6) == "2"


def test_a_wrong_command_is_refused_with_its_cause():
    result = vhud(APP, env=ASK | {"TEST_COMMAND": "freze"})
    assert answers(result)[0] == "present 1 taken 0"
    assert "nearest: freeze" in result.messages[0]


@pytest.mark.parametrize(
    "flags, status", [("-std=c99", 2), ("-x c++ -std=c++11", 2), ("-std=c11 -DVHUD_DISABLE", 0)]
)
def test_it_compiles_cleanly_needs_no_library_and_survives_misuse(flags, status):
    Path("user.c").write_text(USER)
    warnings = ["-Wall", "-Wextra", "-Wpedantic", "-Werror"]
    run("gcc", *flags.split(), *warnings, "-I", ROOT / "include", "user.c", "-o", "user")
    run("./user", status=0)
    vhud("./user", status=status)
