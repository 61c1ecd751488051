"""Where the source and the build are."""

import os
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("VHUD_BUILD", ROOT / "build")).resolve()
VHUD = BUILD / "vhud"
LIBRARY = BUILD / "inject" / "libvhud.so"
DEMO = BUILD / "demo" / "vhud-demo"
TOOLS = BUILD / "tests" / "tools"


def program(name):
    return BUILD / "tests" / "programs" / name
