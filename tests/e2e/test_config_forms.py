"""The ways to write a config file, each with the options that the library gets from it."""

from pathlib import Path

import pytest
from rig.processes import vhud

MODE = ["mode=compact"]
SCRIPT = "bind.F5=" + "; ".join(["mode compact"] * 17)
FORMS = [
    ("", []),
    ("\n \n\t\n# a\n; b\n  # c = d\n#\n", []),
    ("mode=compact", MODE),
    ("mode = compact\n", MODE),
    ("mode: compact", MODE),
    ("\t mode\t=\tcompact \t", MODE),
    ("\u00a0mode\u00a0=\u00a0compact\u00a0# a", MODE),
    ("\fmode\v=\fcompact\v; a", MODE),
    ("\ufeffmode = compact\r\n", MODE),
    ("\ufeff\ufeffmode = compact", MODE),
    ("MODE = Compact", ["MODE=Compact"]),
    ('mode = "compact"', MODE),
    ("mode = 'compact' ; a", MODE),
    ('mode = " compact "', ["mode= compact "]),
    ("mode = compact # a = b", MODE),
    ("mode = compact\t;a", MODE),
    ("mode = compact\r\nscale = 2\ropacity = 1\n\r", MODE + ["scale=2", "opacity=1"]),
    ("mode = compact\n    scale = 2", MODE + ["scale=2"]),
    ("mode = hidden\nmode = compact", ["mode=hidden"] + MODE),
    ("panels =", ["panels="]),
    ('panels = "" # a', ["panels="]),
    ("graph . 1 = draws, lines", ["graph . 1=draws, lines"]),
    ("trigger: frame_ms >= 50", ["trigger=frame_ms >= 50"]),
    ("key.freeze=;", ["key.freeze=;"]),
    ("key.freeze=#", ["key.freeze=#"]),
    ("key.freeze = '#'", ["key.freeze=#"]),
    ("key.freeze = :", ["key.freeze=:"]),
    ("key.freeze = =", ["key.freeze=="]),
    ('key.freeze = "', ['key.freeze="']),
    ("bind.F5 = freeze; resume # a", ["bind.F5=freeze; resume"]),
    ("  BIND.F5 = 'freeze ; resume'", ["BIND.F5=freeze ; resume"]),
    ("bind.F5 = freeze ;# a", ["bind.F5=freeze ;"]),
    ("bind.; = freeze", ["bind.;=freeze"]),
    (SCRIPT, [SCRIPT]),
    ("font = a#b;c:d=e.ttf", ["font={here}/a#b;c:d=e.ttf"]),
    ("Font = built-in", ["Font="]),
    ("trigger_file = '~/é b.vhud'", ["trigger_file={here}/home/é b.vhud"]),
    ("[vhud]\nmode = compact", MODE),
    ("[]\nmode = compact", MODE),
    ("  [ PrintEnv ] # a\nmode = compact", MODE),
    ("[printenv] a\nmode = compact", MODE),
    ("[my game:2]\nmode = compact", ["my game:2:mode=compact"]),
    (f"[{'g' * 60}]\nmode = compact", ["g" * 60 + ":mode=compact"]),
    ("[a=b]\n[c]", []),
    ("units=ms\n[printenv]\nscale=2\n[b]\nscale=3\n[VHUD]\nscale=4\nopacity=1",
     ["units=ms", "scale=4", "opacity=1", "scale=2", "b:scale=3"]),
]
FAULTS = [
    ("mode", 1, "neither KEY = VALUE nor [APP]"),
    ("mode # = compact", 1, "neither"),
    ("\r\n\r\n[game\r\n", 3, "neither"),
    ("\r\r[game # ]", 3, "neither"),
    ("[mode = compact", 1, "neither"),
    ("panels = info,\n    memory\nscale = 2", 2, "neither"),
    ("\n= compact", 2, "the setting is missing"),
    ("mode =", 1, "the mode is missing"),
    ("mode = compact# a", 1, "unknown mode 'compact# a'"),
    ("mode = \"compact'", 1, "unknown mode '\"compact''"),
    ("[a=b]\nmode = compact", 2, "an app's name cannot hold '='"),
    ("[other]\nscale = 9", 2, "from 0.5 to 4"),
    (SCRIPT + "; mode compact" * 400, 1, "bytes each"),
]


def launch(text, status):
    Path("a.ini").write_bytes(text.encode())
    env = {"HOME": Path("home").resolve()}
    return vhud("--config=a.ini", "printenv", "VHUD_OPTIONS", env=env, status=status)


@pytest.mark.parametrize("text, settings", FORMS, ids=range(len(FORMS)))
def test_a_form_gives_its_settings(text, settings):
    here = str(Path.cwd())
    words = [here, *(f"--set={pair}".format(here=here) for pair in settings), "--config=a.ini"]
    assert launch(text, 0).out == "".join(f"{len(word.encode())}:{word}" for word in words) + "\n"


@pytest.mark.parametrize("text, line, complaint", FAULTS, ids=range(len(FAULTS)))
def test_a_fault_is_reported_with_its_line(text, line, complaint):
    fault, summary = launch(text, 125).messages
    assert f"a.ini:{line}: " in fault and complaint in fault
    assert summary.endswith("has 1 fault")


@pytest.mark.parametrize(
    "start, filler, longest, complaint",
    [
        ("mode = compact", " ", 64 << 10, "a.ini"),
        ("bind.F5 = mark ", "x", len("bind.F5 = ") + 255, "255 bytes each"),
        ("font = /", "x", len("font = ") + 1023, "the path is too long"),
    ],
)
def test_the_documented_limits_are_exact(start, filler, longest, complaint):
    launch(start.ljust(longest, filler), 0)
    assert complaint in launch(start.ljust(longest + 1, filler), 125).messages[0]


def test_twenty_faults_are_listed_and_all_are_counted():
    *faults, summary = launch("mode\n" * 30, 125).messages
    assert len(faults) == 20 and summary.endswith("has 30 faults")


def test_the_launcher_follows_the_debug_level():
    assert launch("", 0).err == ""
    assert "debug: vhud: running 'printenv'" in launch("[printenv]\nlog_level = debug", 0).err
    assert launch("[other]\nlog_level = debug", 0).err == ""
    said = vhud("--config=a.ini", "--set=log_level=debug", "true").err
    assert f"reading the settings from '{Path.cwd()}/a.ini'" in said
