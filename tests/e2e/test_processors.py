"""32-bit apps and aarch64, against a driver that draws nothing."""

import shutil
from pathlib import Path

import pytest
from rig.paths import BUILD, ROOT, VHUD, program
from rig.processes import log_column, run

pytestmark = [pytest.mark.heavy, pytest.mark.unsanitized]

PROGRAMS = ROOT / "tests" / "programs"
LONGEST_BUILD_S = 600
WAYS = ["dlsym", "proc-address", "mixed"]
I686 = "i686-linux-gnu"
AARCH64 = "aarch64-linux-gnu"


def build(name, *options):
    folder = BUILD / "tests" / name
    if not (folder / "build.ninja").exists():
        run("meson", "setup", folder, ROOT, "-Ddemo=false", "-Dwerror=true", *options)
    return folder


def compile_app(target):
    compiler = [f"{target}-gcc", "-D_GNU_SOURCE"]
    driver = PROGRAMS / "foreign" / "null_driver.c"
    run(*compiler, "-shared", "-fPIC", "-Wl,-Bsymbolic", "-o", "libEGL.so.1", driver)
    shutil.copy("libEGL.so.1", "libGLESv2.so.2")
    run(*compiler, "-o", "app", PROGRAMS / "loading" / "looks_gl_up.c", "-ldl")
    return {"LD_LIBRARY_PATH": Path.cwd()}


def assert_counted(alone, hosted):
    assert "the driver draws" in alone.out
    assert (hosted.out, hosted.err) == (alone.out, "")
    assert log_column("log.csv", "triangles") == [6] * 8


def test_one_launcher_serves_32_and_64_bit_apps_when_both_libraries_are_built():
    folder = build("both-widths", f"-Dcc32={I686}-gcc", "--buildtype=plain")
    staged = Path("staged").resolve()
    run("meson", "install", "-C", folder, "--destdir", staged, timeout=LONGEST_BUILD_S)
    env = compile_app(I686)
    assert "-Dcc32" in run(VHUD, "./app", "dlsym", env=env).err
    for launcher in (folder / "vhud", next(staged.rglob("bin/vhud"))):
        for way in WAYS:
            options = ["--mode", "hidden", "--log", "log.csv"]
            hosted = run(launcher, *options, "sh", "-c", f"./app {way}; true", env=env)
            assert_counted(run("./app", way, env=env), hosted)
        assert run(launcher, "--log", "log.csv", program("six_steps")).err == ""
        assert log_column("log.csv", "draws") == [6] * 8


def test_the_hooks_work_on_aarch64():
    folder = build("aarch64", "--cross-file", ROOT / "cross" / "aarch64.ini", "--buildtype=plain")
    run("ninja", "-C", folder, timeout=LONGEST_BUILD_S)
    env = compile_app(AARCH64)
    qemu = ["qemu-aarch64", "-L", f"/usr/{AARCH64}"]
    assert run(*qemu, folder / "vhud", "--version").out.startswith("vhud")
    # The launcher here prepares the options, and qemu swaps the library for the foreign one.
    preload = ["-E", f"LD_PRELOAD={folder / 'inject' / 'libvhud.so'}"]
    for way in WAYS:
        options = ["--mode", "hidden", "--log", "log.csv", "env", "-u", "LD_PRELOAD"]
        hosted = run(VHUD, *options, *qemu, *preload, "app", way, env=env)
        assert_counted(run(*qemu, "app", way, env=env), hosted)
