"""32-bit apps and aarch64, against a driver that draws nothing."""

import re
import shutil
from pathlib import Path

import pytest
from rig.clocks import check_every_wait
from rig.paths import BUILD, ROOT, VHUD, program
from rig.processes import log_column, run
from rig.symbols import read_functions, wrongly_versioned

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
    run("ninja", "-C", folder, "inject/libvhud.so", "vhud", timeout=LONGEST_BUILD_S)
    env = compile_app(AARCH64)
    qemu = ["qemu-aarch64", "-L", f"/usr/{AARCH64}"]
    # The launcher here prepares the options, and qemu swaps the library for the foreign one.
    preload = ["-E", f"LD_PRELOAD={folder / 'inject' / 'libvhud.so'}"]
    for way in WAYS:
        options = ["--mode", "hidden", "--log", "log.csv", "env", "-u", "LD_PRELOAD"]
        hosted = run(VHUD, *options, *qemu, *preload, "app", way, env=env)
        assert_counted(run(*qemu, "app", way, env=env), hosted)


@pytest.fixture
def library32():
    folder = build("both-widths", f"-Dcc32={I686}-gcc", "--buildtype=plain")
    run("ninja", "-C", folder, "inject/i686/libvhud.so", timeout=LONGEST_BUILD_S)
    return folder / "inject" / "i686" / "libvhud.so"


@pytest.mark.parametrize("setting", ["monotonic", "stop"])
@pytest.mark.parametrize("time_bits", [32, 64])
def test_a_32_bit_apps_waits_outlast_a_freeze(library32, time_bits, setting):
    env = compile_waiting_app(I686, f"-D_TIME_BITS={time_bits}", "-D_FILE_OFFSET_BITS=64")
    command = ["env", f"LD_PRELOAD={library32}", "./app"]
    check_every_wait(*command, setting=setting, alarm="setitimer", env=env)


def test_the_32_bit_hooks_have_the_right_versions_and_both_sizes_of_time(library32):
    libc = f"/usr/{I686}/lib/libc.so.6"
    assert wrongly_versioned(library32, libc) == []
    hooks = read_functions(library32).keys()
    wide = {name: re.fullmatch(r"__(\w+?)(?:_time)?64", name) for name in read_functions(libc)}
    needed = {name for name, match in wide.items() if match and match[1] in hooks}
    assert len(needed) > 30 and needed - hooks == set()


def test_waits_outlast_a_freeze_on_aarch64_and_the_hooks_have_the_right_versions():
    folder = build("aarch64", "--cross-file", ROOT / "cross" / "aarch64.ini", "--buildtype=plain")
    run("ninja", "-C", folder, "inject/libvhud.so", timeout=LONGEST_BUILD_S)
    library = folder / "inject" / "libvhud.so"
    assert wrongly_versioned(library, f"/usr/{AARCH64}/lib/libc.so.6") == []
    qemu = ["qemu-aarch64", "-L", f"/usr/{AARCH64}", "-E", f"LD_PRELOAD={library}"]
    check_every_wait("env", "-u", "LD_PRELOAD", *qemu, "app", env=compile_waiting_app(AARCH64))
