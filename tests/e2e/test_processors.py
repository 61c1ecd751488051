"""32-bit apps and aarch64, against a driver that draws nothing."""

import re
import shutil
from pathlib import Path

import pytest
from rig.clocks import check_every_wait
from rig.cross import AARCH64, I686, aarch64_library, build, i686_library
from rig.paths import ROOT, VHUD, program
from rig.processes import log_column, run
from rig.scenes import assert_passes_a_newer_command
from rig.symbols import read_functions, wrongly_versioned

pytestmark = [pytest.mark.heavy, pytest.mark.unsanitized]

PROGRAMS = ROOT / "tests" / "programs"
WAYS = ["dlsym", "proc-address", "mixed"]


def compile_app(target):
    compiler = [f"{target}-gcc", "-D_GNU_SOURCE"]
    driver = PROGRAMS / "foreign" / "null_driver.c"
    run(*compiler, "-shared", "-fPIC", "-Wl,-Bsymbolic", "-o", "libEGL.so.1", driver)
    shutil.copy("libEGL.so.1", "libGLESv2.so.2")
    run(*compiler, "-o", "app", PROGRAMS / "loading" / "looks_gl_up.c", "-ldl")
    return {"LD_LIBRARY_PATH": Path.cwd()}


def compile_waiting_app(target, *options):
    env = compile_app(target)
    names = ["freezer.c", "ways.c", "waits_in_every_way.c"]
    sources = [PROGRAMS / "clock" / name for name in names]
    libraries = ["-L.", "-l:libEGL.so.1", "-pthread", "-lrt", "-ldl"]
    run(f"{target}-gcc", "-D_GNU_SOURCE", *options, "-I", ROOT, "-o", "app", *sources, *libraries)
    return env


def assert_counted(alone, hosted):
    assert "the driver draws" in alone.out
    assert (hosted.out, hosted.err) == (alone.out, "")
    assert log_column("log.csv", "triangles") == [6] * 8


def test_one_launcher_serves_32_and_64_bit_apps_when_both_libraries_are_built():
    folder = build("both-widths")
    staged = Path("staged").resolve()
    run("meson", "install", "-C", folder, "--no-rebuild", "--destdir", staged)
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
    env = compile_app(AARCH64)
    qemu = ["qemu-aarch64", "-L", f"/usr/{AARCH64}"]
    # The launcher here prepares the options, and qemu swaps the library for the foreign one.
    preload = ["-E", f"LD_PRELOAD={aarch64_library()}"]
    for way in WAYS:
        options = ["--mode", "hidden", "--log", "log.csv", "env", "-u", "LD_PRELOAD"]
        hosted = run(VHUD, *options, *qemu, *preload, "app", way, env=env)
        assert_counted(run(*qemu, "app", way, env=env), hosted)


@pytest.mark.parametrize("target", [I686, AARCH64])
def test_a_command_newer_than_the_build_gets_its_arguments(target):
    env = compile_app(target) | {"TEST_NEWER": 1}
    if target == I686:
        loader = ["env", f"LD_PRELOAD={i686_library()}"]
    else:
        qemu = ["qemu-aarch64", "-L", f"/usr/{AARCH64}", "-E", f"LD_PRELOAD={aarch64_library()}"]
        loader = ["env", "-u", "LD_PRELOAD", *qemu]
    for way in WAYS:
        assert_passes_a_newer_command(*loader, "./app", way, env=env)


@pytest.mark.parametrize("setting", ["monotonic", "stop"])
@pytest.mark.parametrize("time_bits", [32, 64])
def test_a_32_bit_apps_waits_outlast_a_freeze(time_bits, setting):
    env = compile_waiting_app(I686, f"-D_TIME_BITS={time_bits}", "-D_FILE_OFFSET_BITS=64")
    command = ["env", f"LD_PRELOAD={i686_library()}", "./app"]
    check_every_wait(*command, setting=setting, alarm="setitimer", env=env)


@pytest.mark.cross
def test_the_32_bit_hooks_have_the_right_versions_and_both_sizes_of_time():
    library = i686_library()
    libc = f"/usr/{I686}/lib/libc.so.6"
    assert wrongly_versioned(library, libc) == []
    hooks = read_functions(library).keys()
    wide = {name: re.fullmatch(r"__(\w+?)(?:_time)?64", name) for name in read_functions(libc)}
    needed = {name for name, match in wide.items() if match and match[1] in hooks}
    assert len(needed) > 30 and needed - hooks == set()


@pytest.mark.cross
def test_the_aarch64_hooks_have_the_right_versions():
    assert wrongly_versioned(aarch64_library(), f"/usr/{AARCH64}/lib/libc.so.6") == []


def test_waits_outlast_a_freeze_on_aarch64():
    qemu = ["qemu-aarch64", "-L", f"/usr/{AARCH64}", "-E", f"LD_PRELOAD={aarch64_library()}"]
    check_every_wait("env", "-u", "LD_PRELOAD", *qemu, "app", env=compile_waiting_app(AARCH64))
