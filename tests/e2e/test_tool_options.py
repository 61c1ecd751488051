"""The command lines of the subcommands."""

import csv
from pathlib import Path

import pytest
from rig.processes import vhud
from rig.recordings import write_recording

NOT_A_PERCENTAGE = "--fail-over takes a percentage from 0, such as 5 or 2.5, not"


@pytest.fixture(autouse=True)
def recordings():
    for name in "a.vhud", "-a.vhud":
        write_recording(name, {"frame_ms": range(1, 6)})


@pytest.mark.parametrize("env", [{}, {"POSIXLY_CORRECT": "1"}], ids=["gnu", "posix"])
@pytest.mark.parametrize(
    "line",
    [
        "a.vhud --format csv --from 2 --to 3 --surface 1 -o b.csv",
        "--format=csv --from=2 --to=3 --output=b.csv a.vhud",
        "--from 1 --from 2 --output b.csv a.vhud --to 3 --format csv",
        "a.vhud --format csv --from 2 --to 3 -o=b.csv",
        "a.vhud --format csv --from 2 --to 3 -ob.csv",
        "--format csv --from 2 --to 3 -o b.csv -- -a.vhud",
    ],
)
def test_options_take_any_order_and_spelling(line, env):
    vhud("export", *line.split(), env=env)
    rows = csv.DictReader(Path("b.csv").read_text().splitlines())
    assert [row["frame"] for row in rows] == ["2", "3"]


@pytest.mark.parametrize(
    "line, complaint",
    [
        ("report", "an argument is missing"),
        ("stutters a.vhud b.vhud", "unexpected 'b.vhud'"),
        ("report a.vhud --format csv", "unknown option '--format'"),
        ("report a.vhud -xy", "unknown option '-xy'"),
        ("report a.vhud -o", "-o needs a value"),
        ("report a.vhud -o=", "-o needs a value"),
        ("report a.vhud --output=", "--output needs a value"),
        ("report a.vhud --help=me", "--help takes no value"),
        ("export a.vhud --f 1", "unknown option '--f'"),
        ("export a.vhud --from", "--from needs a value"),
        ("export a.vhud --to=0", "--to takes a number from 1, not '0'"),
        ("export a.vhud --surface -1", "--surface takes a number from 1, not '-1'"),
        ("diff a.vhud a.vhud -o b", "unknown option '-o'"),
        ("diff a.vhud --vs", "B's recordings go after --vs"),
        ("diff --vs a.vhud a.vhud", "A's recordings go before --vs"),
        ("diff a --vs b --vs c", "there are two sides, so --vs can be given only once"),
        ("diff a b --fail-over", "--fail-over needs a value"),
        *(
            (f"diff a b --fail-over {bad}", f"{NOT_A_PERCENTAGE} '{bad}'")
            for bad in ("-1", "2,5", "nan", "%", "5%%", "b.vhud")
        ),
        ("stutters a.vhud --json=yes", "--json takes no value"),
        ("check a.vhud", "an argument is missing"),
        ("ctl --pid x status", "--pid takes a number from 1, not 'x'"),
        ("ctl --pid 1", "an argument is missing"),
        ("list --pid 1", "unknown option '--pid'"),
        ("list all", "unexpected 'all'"),
    ],
)
def test_a_mistake_is_named_with_the_usage(line, complaint):
    tool = line.split()[0]
    result = vhud(*line.split(), status=2)
    assert result.out == "" and len(result.err.splitlines()) == 1
    assert f"{tool}: {complaint}. Usage: vhud {tool}" in result.err


def test_an_option_after_the_first_command_belongs_to_the_commands():
    assert "'--help' (usage: resume)" in vhud("ctl", "resume", "--help", status=2).err


@pytest.mark.parametrize("flag", ["-h", "--help"])
@pytest.mark.parametrize("tool", ["ctl", "list", "report", "stutters", "export", "diff", "check"])
def test_help_needs_no_other_argument(tool, flag):
    assert vhud(tool, flag).out.startswith(f"Usage: vhud {tool}")
