"""Builds for other processors, which stay in the build folder."""

import fcntl

from .paths import BUILD, ROOT
from .processes import run

BUILD_TIMEOUT_S = 900
I686 = "i686-linux-gnu"
AARCH64 = "aarch64-linux-gnu"
OPTIONS = {
    "both-widths": [f"-Dcc32={I686}-gcc"],
    "aarch64": ["--cross-file", ROOT / "cross" / "aarch64.ini"],
}


def build(name, *targets):
    """Returns the folder. Tests that run side by side take turns in it."""
    folder = BUILD / "tests" / name
    with open(folder.with_suffix(".lock"), "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (folder / "build.ninja").exists():
            common = ["-Ddemo=false", "-Dwerror=true", "--buildtype=plain"]
            run("meson", "setup", folder, ROOT, *common, *OPTIONS[name])
        run("ninja", "-C", folder, *targets, timeout=BUILD_TIMEOUT_S)
    return folder


def i686_library():
    return build("both-widths", "inject/i686/libvhud.so") / "inject" / "i686" / "libvhud.so"


def aarch64_library():
    """The launcher is built too, to check that it compiles."""
    return build("aarch64", "inject/libvhud.so", "vhud") / "inject" / "libvhud.so"


def aarch64_archives():
    """What the scenes' runner takes from vhud."""
    archives = ("gl/libgl.a", "base/libbase.a")
    folder = build("aarch64", *archives)
    return [folder / archive for archive in archives]
