"""What is built and installed."""

import re
from pathlib import Path

import pytest
from rig.paths import BUILD, LIBRARY, ROOT, VHUD
from rig.pictures import Picture
from rig.processes import run, vhud

pytestmark = pytest.mark.unsanitized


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
    run("./link", "--at", "1:screenshot hud.png; freeze; inspect draw.json; quit", *demo)
    assert '"function": "main"' in Path("draw.json").read_text()
    assert Picture("hud.png").under("draws", 6) == "334"
    found = run("pkg-config", "--cflags", "--libs", "vhud.pc", cwd=prefix / "share/pkgconfig").out
    assert found.split() in ([], ["-I/usr/local/include"])
    assert (prefix / "include" / "vhud.h").is_file()


def test_the_man_page_has_every_option_and_tool():
    page = (ROOT / "cli" / "vhud.1").read_text().replace("\\-", "-")
    tools_and_options, _ = vhud("--help").out.split("\n\nCommands")
    names = re.findall(r"^  (\S+)", tools_and_options, re.M)
    assert len(names) > 15
    words = re.sub(r"\\f[BIR]|[^\w-]", " ", page)
    spelled = [name if name.startswith("-") else f"vhud {name}" for name in names]
    assert [name for name in spelled if f" {name} " not in words] == []


@pytest.mark.parametrize(
    "line, offered",
    [
        ("--mode c", ["console", "compact"]),
        ("--frames 3 --reco", ["--record", "--record-frames"]),
        ("--experiment no-v", ["no-vsync"]),
        ("--set flight", ["flight_seconds=", "flight_mib="]),
        ("docto", ["doctor"]),
        ("ctl save", ["save-last"]),
        ("ctl panel mem", ["memory"]),
        ("ctl experiment 2x2 o", ["on", "off"]),
        ("export a.vhud --format p", ["perfetto"]),
        ("ctl freeze w", ["when"]),
        ("ctl freeze when busy", ["busy_ms"]),
        ("stutters a.vhud --s", ["--surface", "--sysroot"]),
        ("diff a.vhud --fa", ["--fail-over"]),
        ("diff a.vhud --vs a", ["a.vhud"]),
        ("report a", ["a.vhud"]),
        ("--mode compact cat a.t", ["a.txt"]),
    ],
)
def test_bash_completes(line, offered):
    for name in ("a.vhud", "a.txt"):
        Path(name).touch()
    script = f"""
        . /usr/share/bash-completion/bash_completion
        . {ROOT}/cli/completion.bash
        COMP_LINE="vhud {line}" COMP_POINT=${{#COMP_LINE}}
        COMP_WORDS=($COMP_LINE) COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))
        _vhud
        printf '%s\\n' "${{COMPREPLY[@]}}"
    """
    env = {"PATH": f"{VHUD.parent}:/usr/bin:/bin"}
    assert run("bash", "-c", script, env=env).out.split() == offered


@pytest.mark.heavy
def test_the_debian_package_runs_the_demo():
    package = run(
        ROOT / "scripts" / "make-deb", env={"VHUD_BUILD": BUILD / "deb"}, timeout=None
    ).out
    run("dpkg-deb", "--extract", package.strip(), "tree")
    run("tree/usr/bin/vhud", "--at", "1:screenshot hud.png; quit", "tree/usr/bin/vhud-demo")
    assert Picture("hud.png").under("draws", 6) == "334"
    assert Path("tree/usr/lib/vhud/vhud-symbolizer").is_file()
    assert "libdw1" in run("dpkg-deb", "--field", package.strip(), "Depends").out
    assert Path("tree/usr/share/man/man1/vhud.1.gz").is_file()
