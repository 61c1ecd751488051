"""A real toolkit's second launch, in which it loads its programs as binaries."""

import shlex
from pathlib import Path

import pytest
from real_apps import APPS, LOADING_S, sandbox
from rig.processes import read_json, vhud

pytestmark = pytest.mark.heavy

(QT_QUICK,) = (app for app in APPS if app.name == "Qt Quick")


def launch(display, *options):
    """Whether Qt compiled a shader, and the program of the frame's last draw."""
    env = sandbox(QT_QUICK, display)[1] | {"QT_LOGGING_RULES": "qt.opengl.diskcache.debug=true"}
    script = ["--at", "10:freeze; inspect a.json; quit"]
    done = vhud(*options, *script, *shlex.split(QT_QUICK.command), env=env, timeout=LOADING_S)
    assert not done.complaints
    return "compiling" in done.err, read_json("a.json")["draw"]["program"]


def test_qt_quick_has_its_sources_at_every_launch(x11):
    compiles, first = launch(x11)
    assert compiles and "gl_FragColor" in first["fragment_source"]
    compiles, second = launch(x11)
    assert not compiles and second["fragment_source"] == first["fragment_source"]

    for entry in Path(".cache/vhud/program-sources").iterdir():
        entry.unlink()
    compiles, unknown = launch(x11)
    assert not compiles and unknown["no_source"]["cause"] == "unknown_binary"
    assert launch(x11, "--set", "program_binaries=recompile")[0]
    compiles, learnt = launch(x11)
    assert not compiles and learnt["fragment_source"] == first["fragment_source"]
