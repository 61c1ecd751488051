"""vhud doctor."""

import re
from pathlib import Path

from rig.processes import vhud


def findings(env=None, status=0):
    out = vhud("doctor", env=env, status=status).out
    rows = re.findall(r"^  (ok|absent|PROBLEM) +(.{15}) (.*)", out, re.MULTILINE)
    return {subject.strip(): f"{verdict}: {text}" for verdict, subject, text in rows}


def test_it_names_the_driver_the_timer_and_the_counter_sources():
    found = findings()
    assert found["OpenGL ES"].startswith("ok: OpenGL ES 3.")
    assert re.match(r"ok: (query|finish), since queries read \d+% of the clock", found["timer"])
    assert {"renderer", "OpenGL", "libinput", "DRM fdinfo", "sysfs", "NVML"} <= found.keys()


def test_it_finds_the_display_server(display):
    found = findings(display.env)
    verdicts = [found[name].split(":")[0] for name in ("Wayland", "X11")]
    assert verdicts == (["ok", "absent"] if display.name == "wayland" else ["absent", "ok"])


def test_it_says_how_to_mend_a_missing_library(x11):
    Path("libxkbcommon-x11.so.0").write_text("")
    found = findings(x11.env | {"LD_LIBRARY_PATH": Path.cwd()})
    assert found["X11"].startswith("PROBLEM") and "install libxkbcommon-x11-0" in found["X11"]


def test_it_fails_without_a_driver_and_still_reports_the_rest():
    found = findings({"__EGL_VENDOR_LIBRARY_FILENAMES": "none.json"}, status=1)
    assert found["EGL"].startswith("PROBLEM") and "install" in found["EGL"]
    assert "libinput" in found
