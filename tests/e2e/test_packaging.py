"""What is built and installed."""

import re
from pathlib import Path

from rig.paths import BUILD, LIBRARY, ROOT
from rig.pictures import Picture
from rig.processes import run

LAYERS = "include base gl fonts render frame_debugger profiler hud inject cli".split()


def test_the_library_exports_only_what_is_listed():
    exported = run("nm", "-D", "--defined-only", "--just-symbols", LIBRARY).out.split()
    listed = (ROOT / "tests" / "exported_symbols.txt").read_text().split()
    assert sorted(exported) == listed


def test_the_library_links_libc_alone():
    needed = re.findall(r"NEEDED.*\[(.*)\]", run("readelf", "-d", LIBRARY).out)
    assert [name for name in needed if not name.startswith("ld-")] == ["libc.so.6"]


def test_an_installed_tree_works_wherever_it_is_moved():
    run("meson", "install", "-C", BUILD, "--no-rebuild", "--destdir", Path("staged").resolve())
    prefix = next(Path("staged").rglob("bin/vhud")).parents[1].rename("my prefix").resolve()
    Path("link").symlink_to(prefix / "bin" / "vhud")
    demo = [prefix / "bin" / "vhud-demo", "--size", "640x480"]
    run("./link", "--at", "1:screenshot hud.png; quit", *demo)
    assert Picture("hud.png").under("draws", 6) == "334"
    found = run("pkg-config", "--cflags", "--libs", "vhud.pc", cwd=prefix / "share/pkgconfig").out
    assert found.split() in ([], ["-I/usr/local/include"])
    assert (prefix / "include" / "vhud.h").is_file()


def test_folders_depend_downwards_only():
    for height, folder in enumerate(LAYERS):
        for path in (ROOT / folder).rglob("*.[ch]"):
            used = set(re.findall(r'#include "(\w+)/', path.read_text()))
            assert used <= set(LAYERS[:height + 1]), path


def test_the_build_fails_when_a_core_command_has_no_class():
    policy = (ROOT / "gl" / "policy.txt").read_text()
    Path("policy.txt").write_text(policy.replace(" glLineWidth ", " "))
    generator = ROOT / "gl" / "generator" / "generate.py"
    registry = "/usr/share/khronos-api/gl.xml"
    result = run("python3", "-B", generator, registry, "policy.txt", "gl_api.h", status=1)
    assert "no class for glLineWidth" in result.err
