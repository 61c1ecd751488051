"""The names of addresses, the unwinding of copied stacks, and the process that does both."""

import json
import os
import random
import re
import shutil
import signal
import socket
import subprocess
import zlib
from collections import Counter
from pathlib import Path

import pytest
from rig.cross import AARCH64, I686
from rig.paths import BUILD, ROOT, program
from rig.processes import Running, open_files, run
from rig.waiting import wait_for

SOURCES = ROOT / "tests" / "programs" / "symbols"
SYMBOLIZER = BUILD / "inject" / "vhud-symbolizer"
NAMES = program("symbols/names")
HOST = program("symbols/host")
NO_SERVERS = {"DEBUGINFOD_URLS": None}
CALLS = [("bind_texture", 5), ("use_material", 10), ("draw_fog", 15)]
SYMBOL_ALONE = [("draw_fog", None)]
NOTHING = [(None, None)]


def find_id(path):
    """As stacks/mappings.c makes it."""
    headers = run("readelf", "-nlW", path).out
    if found := re.search(r"Build ID: (\w+)", headers):
        return found[1]
    offset, size = re.search(r"LOAD +(\w+) \w+ \w+ (\w+) \w+ R E", headers).groups()
    return f"crc:{zlib.crc32(path.read_bytes()[int(offset, 16):][:int(size, 16)]):08x}"


class Module:
    """A library that is built in the test's folder, from a copy of its source."""

    def __init__(self, *options, source="subject.c", compiler="gcc", name="game"):
        if not Path(source).exists():
            shutil.copy(SOURCES / source, source)
        self.path = Path(name).resolve()
        kind = ["-e", "exported"] if "-no-pie" in options else ["-shared", "-fPIC"]
        run(compiler, "-g", "-O2", "-nostdlib", *kind, *options, "-o", self.path, source)
        self.id = find_id(self.path)
        symbols = re.findall(r"^(\w+) \w (\S+)$", run("nm", self.path).out, re.M)
        self.labels = {label: offset for offset, label in symbols}

    def line(self, label="spot"):
        return f"{self.id} {self.labels[label]} {self.path}\n"

    def ask(self, *options, label="spot", env=None):
        return ask(self.line(label), *options, env=env)["answers"][0]

    def split(self, debug_file, *, link=False):
        debug_file = Path(debug_file)
        debug_file.parent.mkdir(parents=True, exist_ok=True)
        run("objcopy", "--only-keep-debug", self.path, debug_file)
        run("objcopy", "-S", *[f"--add-gnu-debuglink={debug_file}"] * link, self.path)

    def by_build_id(self, root):
        return Path(root, "usr/lib/debug/.build-id", self.id[:2], f"{self.id[2:]}.debug")


def ask(lines, *options, env=None, names=NAMES):
    return json.loads(run(names, *options, input=lines, env=NO_SERVERS | (env or {})).out)


def calls(answer):
    return [(call["function"], call["line"]) for call in answer["calls"]]


def sources(answer):
    return [call["source"] for call in answer["calls"]]


def under(root, path):
    moved = Path(root, Path(path).resolve().relative_to("/"))
    moved.parent.mkdir(parents=True, exist_ok=True)
    return moved


@pytest.mark.parametrize(
    "options",
    ["", "-O0", "-gdwarf-4", "-gz", "-gsplit-dwarf", "-flto", "-no-pie", "-m32",
     "-Wl,--build-id=none"],
)
def test_inlined_calls_come_innermost_first_with_their_lines(options):
    answer = Module(*options.split()).ask()
    assert (calls(answer), answer["problem"]) == (CALLS, None)
    assert {call["file"] for call in answer["calls"]} == {str(Path("subject.c").resolve())}
    assert sources(answer)[1:] == ["bind_texture();", "use_material();"]
    assert answer["text"] == "bind_texture (subject.c:5)"


def test_a_file_needs_no_table_of_address_ranges_as_clang_writes_none():
    module = Module()
    run("objcopy", "-R", ".debug_aranges", module.path)
    assert calls(module.ask()) == CALLS


def test_cpp_names_are_qualified_even_where_they_are_inlined_or_local():
    module = Module(source="subject.cc", compiler="g++")
    assert [function for function, _ in calls(module.ask())] == [
        "game::(anonymous namespace)::Mesh<int>::bind",
        "game::submit::{lambda}::operator()",
        "game::submit",
        "game::Scene::draw",
    ]
    assert calls(module.ask(label="local_spot")) == [("game::local", 25)]


def test_symbols_are_demangled_and_lose_what_the_compiler_added():
    arguments = "IN4game17AVeryLongTypeNameENS1_21AnotherLongNameOfATypeE"
    names = {
        "_ZN4game5Scene4drawEiPKc": "game::Scene::draw",
        "_ZN4game4nameB5cxx11Ev.isra.0.cold": "game::name",
        "_ZN4game5scene4draw17h0123456789abcdefE": "game::scene::draw",
        "_ZN4game4load17h0123456789abcdefE.llvm.123": "game::load",
        "_RNvNtCs1234_4game5scene6update": "game::scene::update",
        "load_level.constprop.0": "load_level",
        "load_sound.cold": "load_sound",
        "main.colder": "main.colder",
        f"_ZN5Cache{arguments.replace('21', '22')}EltEi": "Cache<...>::operator<",
    }
    Path("names.s").write_text("".join(f"{name}: nop\n.size {name}, 1\n" for name in names))
    module = Module("-g0", source="names.s")
    answers = ask("".join(map(module.line, names)))["answers"]
    assert [answer["text"] for answer in answers] == [f"{name} (game)" for name in names.values()]


def test_a_stripped_file_gives_only_the_symbols_that_cover_an_address():
    module = Module("-fno-toplevel-reorder")
    run("strip", "--strip-debug", module.path)
    assert calls(module.ask()) == SYMBOL_ALONE
    run("strip", module.path)
    assert module.ask(label="exported_spot")["text"] == "exported (game)"
    answer = module.ask(label="later_spot")
    assert answer["text"] == f"game+{int(module.labels['later_spot'], 16):#x}"
    assert answer["problem"].startswith(f"'{module.path}' has no debug information")


def test_a_function_that_the_linker_discarded_gives_no_name_and_no_line():
    unused = '\n__attribute__((visibility("hidden"))) void unused(void) {\n%s}\n'
    source = (SOURCES / "subject.c").read_text() + unused % ('__asm__(".skip 7");\n' * 1000)
    Path("subject.c").write_text(source)
    module = Module("-ffunction-sections", "-Wl,--gc-sections")
    assert calls(module.ask(label="exported_spot")) in ([("exported", None)], [("exported", 22)])


@pytest.mark.parametrize("options", ["", "-Wl,--build-id=none"])
def test_a_debug_link_is_followed_to_the_same_build_only(options):
    module = Module(*options.split())
    module.split(".debug/game.dbg", link=True)
    assert calls(module.ask()) == CALLS
    Module("-O0", *options.split(), name="other").split(".debug/game.dbg")
    assert calls(module.ask()) == NOTHING


def test_a_debug_file_alone_is_enough_by_its_build_id():
    module = Module()
    module.split(module.by_build_id("root"))
    assert calls(module.ask("--sysroot", "root")) == CALLS
    Module("-O0")
    answer = module.ask("--sysroot", "root")
    assert (calls(answer), answer["problem"]) == (CALLS, None)


def test_the_part_that_dwz_moved_is_found_and_checked():
    shared = ["-include", "stdio.h", "-fno-eliminate-unused-debug-types"]
    module = Module(*shared)
    run("dwz", "-m", "common", "-M", "common", module.path, Module(*shared, "-O1", name="b").path)
    assert calls(module.ask()) == CALLS
    os.unlink("common")
    os.mkfifo("common")
    assert calls(module.ask()) == SYMBOL_ALONE


@pytest.mark.parametrize("options", ["", "-Wl,--build-id=none"])
def test_another_build_gives_no_names(options):
    module = Module(*options.split())
    Module("-O0", *options.split())
    answer = module.ask()
    assert calls(answer) == NOTHING
    assert answer["problem"].startswith(f"'{module.path}' is not the build that ran")


def test_what_is_not_a_binary_is_named_and_never_waited_for():
    os.mkfifo("fifo")
    Path("text").write_text("hello")
    Path("loop").symlink_to("loop")
    unreadable = [Path.cwd() / "fifo", Path.cwd() / "text", Path.cwd()]
    missing = [Path.cwd() / "gone\x1b[2J", Path.cwd() / "loop", "relative"]
    quiet = [Path.cwd() / "libc.so.6", Path.cwd() / "swrast_dri.so"]
    answers = ask("".join(f"abcd 10 {path}\n" for path in unreadable + missing + quiet))["answers"]
    assert [calls(answer) for answer in answers] == [NOTHING] * 8
    assert [answer["problem"] and answer["problem"].split(",")[0] for answer in answers] == [
        *(f"'{path}' cannot be read as a program or a library" for path in unreadable),
        *(f"'{path}' is missing".replace("\x1b", "?") for path in missing),
        None,
        None,
    ]


def test_damaged_files_cost_no_other_module_its_names():
    module = Module()
    whole = module.path.read_bytes()
    chance = random.Random(1)
    lines = ""
    for number in range(100):
        damaged = bytearray(whole[:chance.randrange(len(whole))] if number < 10 else whole)
        for _ in range(8):
            damaged[-1 - chance.randrange(min(len(damaged), 4000))] = chance.randrange(256)
        Path(f"game{number}").write_bytes(damaged)
        lines += module.line().replace("\n", f"{number}\n")
    assert calls(ask(lines + module.line())["answers"][-1]) == CALLS


def test_a_sysroot_has_the_files_by_path_or_by_name():
    module = Module()
    module.path.rename(under("root", "game"))
    Path("subject.c").rename(under("root", "subject.c"))
    assert calls(module.ask()) == NOTHING
    answer = module.ask("--sysroot", "root")
    assert (calls(answer), sources(answer)[2]) == (CALLS, "use_material();")
    under("root", "game").rename("root/game")
    assert calls(module.ask("--sysroot", "root")) == CALLS


def test_an_absolute_link_in_a_sysroot_stays_inside_it():
    module = Module()
    for name in ("game", "subject.c"):
        Path(name).rename(under("root", f"real-{name}"))
        under("root", name).symlink_to(Path(f"real-{name}").resolve())
    Path("real-subject.c").write_text("the host's file, which is a different one\n" * 30)
    os.utime("real-subject.c", (1, 1))
    answer = module.ask("--sysroot", "root")
    assert (calls(answer), sources(answer)[2]) == (CALLS, "use_material();")


def test_a_source_that_changed_after_the_build_is_not_shown():
    module = Module()
    later = module.path.stat().st_mtime + 1
    os.utime("subject.c", (later, later))
    answer = module.ask()
    assert (calls(answer), sources(answer)) == (CALLS, [None] * 3)
    os.unlink("subject.c")
    os.mkfifo("subject.c")
    assert sources(module.ask()) == [None] * 3


def test_a_source_line_is_trimmed_and_bounded():
    text = (SOURCES / "subject.c").read_text().replace("the spot", "é" * 500)
    text = text.replace("    use_material();", "\tuse_material();\t/* \x1b */ ")
    Path("subject.c").write_text(text, newline="\r\n")
    long, _, tabbed = sources(Module().ask())
    assert tabbed == "use_material(); /* ? */"
    assert long.endswith("é") and 200 < len(long.encode()) <= 240


def test_debuginfod_is_used_once_it_is_set_up():
    module = Module()
    module.split(f"server/buildid/{module.id}/debuginfo")
    env = {"DEBUGINFOD_CACHE_PATH": Path("cache").resolve()}
    assert calls(module.ask(env=env)) == NOTHING
    answer = module.ask(env=env | {"DEBUGINFOD_URLS": Path("server").resolve().as_uri()})
    assert (calls(answer), answer["problem"]) == (CALLS, None)


def test_a_silent_server_holds_up_no_name_that_is_at_hand():
    stripped = Module("-g0", name="stripped")
    with socket.create_server(("127.0.0.1", 0)) as server:
        env = {
            "DEBUGINFOD_URLS": f"http://127.0.0.1:{server.getsockname()[1]}",
            "DEBUGINFOD_CACHE_PATH": Path("cache").resolve(),
            "no_proxy": "*",
        }
        result = ask(stripped.line() + Module().line(), "--wait", 1000000, env=env)
    assert not result["is_complete"]
    assert [calls(answer) for answer in result["answers"]] == [SYMBOL_ALONE, CALLS]


def test_many_addresses_are_all_answered():
    module = Module()
    answers = ask("".join(f"{module.id} {at:x} {module.path}\n" for at in range(20000)))["answers"]
    assert calls(answers[int(module.labels["spot"], 16)]) == CALLS
    assert 10 < sum(calls(answer) != NOTHING for answer in answers) < 100


def test_a_missing_or_broken_symbolizer_is_named():
    names = shutil.copy(NAMES, Path.cwd())

    def problem():
        return ask("abcd 10 /game\n", names=names)["answers"][0]["problem"]

    def install(script):
        Path("vhud-symbolizer").write_text(f"#!/bin/sh\n{script}\n")
        Path("vhud-symbolizer").chmod(0o755)

    assert "vhud-symbolizer is not installed" in problem()
    Path("vhud-symbolizer").touch()
    assert "vhud-symbolizer cannot start: Permission denied" in problem()
    install("exit 127")
    assert "vhud-symbolizer' does not answer" in problem()


def test_a_crash_costs_only_the_names_of_its_module():
    """The stand-in passes requests on to the real one, but for those about one module."""
    names = shutil.copy(NAMES, Path.cwd())
    Path("vhud-symbolizer").write_text(
        "#!/usr/bin/python3 -IS\n"
        "import os, socket\n"
        "near, far = socket.socketpair()\n"
        f"os.posix_spawn({str(SYMBOLIZER)!r}, ['it'], {{}},"
        " file_actions=[(os.POSIX_SPAWN_DUP2, far.fileno(), 0)])\n"
        "while os.write(0, near.recv(9999)) and b'/poison' not in (request := os.read(0, 9999)):\n"
        "    near.sendall(request) if request else os._exit(0)\n"
    )
    Path("vhud-symbolizer").chmod(0o755)
    poison, sound = ask("abcd 10 /poison\n" + Module().line(), names=names)["answers"]
    assert poison["problem"].startswith("'/poison' seems to be damaged")
    assert calls(sound) == CALLS


def host(*steps):
    return run(HOST, *steps, env=NO_SERVERS).out.splitlines()


def find_symbolizers():
    """Those of this test, which have its folder as their home."""
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        try:
            is_one = (process / "exe").readlink() == SYMBOLIZER
            if is_one and f"HOME={Path.cwd()}\0".encode() in (process / "environ").read_bytes():
                found.append(process)
        except OSError:
            pass
    return found


def start_host(*steps, **options):
    env = NO_SERVERS | {"HOME": Path.cwd(), "VHUD_MODE": "full", "LD_PRELOAD": ""}
    return Running(HOST, *steps, env=env, stdin=subprocess.PIPE, **options)


@pytest.mark.threads
def test_the_app_notices_no_child():
    before, name, during, after, late = host("look", "ask", "look", "stop", "look", "ask")
    assert (name, late) == ("main", "unnamed")
    for seen in (before, during, after):
        assert seen.startswith("signals=0 forks=0 child=0")


@pytest.mark.unsanitized
def test_an_app_that_adopts_orphans_notices_no_child_either():
    before, name, during, after = host("adopt-orphans", "look", "ask", "look", "stop", "look")
    assert (name, during, after) == ("main", before.replace("threads=1", "threads=2"), before)


@pytest.mark.parametrize("first", ["nothing", pytest.param("adopt-orphans",
                                                           marks=pytest.mark.unsanitized)])
def test_the_process_holds_nothing_of_the_apps_and_ends_with_it(first):
    with open("inherited", "w") as inherited:
        with start_host(first, "ask", "pause", pass_fds=[inherited.fileno()]) as app:
            wait_for(lambda: "main" in app.out, "the name")
            (process,) = find_symbolizers()
            held = open_files(process.name)
            assert [path for path in held if path.startswith("/tmp") and "debug" not in path] in (
                [], [str(HOST)])
            assert (process / "cwd").readlink() == Path("/")
            assert not re.search(b"VHUD|LD_PRELOAD", (process / "environ").read_bytes())
            assert os.getpgid(int(process.name)) != os.getpgid(app.process.pid)
            assert os.getpriority(os.PRIO_PROCESS, int(process.name)) > 0
            app.process.kill()
            wait_for(lambda: not find_symbolizers(), "its end")


@pytest.mark.threads
def test_a_killed_process_is_replaced():
    with start_host("ask", "pause", "ask") as app:
        wait_for(lambda: "main" in app.out, "the name")
        os.kill(int(find_symbolizers()[0].name), signal.SIGKILL)
        app.process.stdin.close()
        assert (app.process.wait(), app.out.split()) == (0, ["main", "main"])


@pytest.mark.heavy
def test_the_thread_and_the_process_end_when_idle_and_start_again():
    with start_host("ask", "pause", "ask") as app:
        wait_for(lambda: "main" in app.out, "the name")
        tasks = Path(f"/proc/{app.process.pid}/task")
        wait_for(lambda: not find_symbolizers() and len(list(tasks.iterdir())) == 1, "their end")
        app.process.stdin.close()
        assert (app.process.wait(), app.out.split()) == (0, ["main", "main"])


def test_an_app_may_take_every_descriptor():
    _, before, name, after = host("ask", "take-descriptors", "look", "ask", "look")
    assert (name, after) == ("main", before)
    assert "files=297" in after


def test_a_forked_child_and_its_parent_both_get_names():
    assert host("ask", "fork", "ask") == ["main"] * 3


def test_the_thread_keeps_no_app_alive():
    assert run(HOST, "ask", "end-main", env=NO_SERVERS, timeout=9).out == "main\n"


def test_a_library_has_names_after_it_is_unloaded():
    Path("plugin.c").write_text("int calls; void plugin_call(void (*f)(void)) { f(); calls++; }")
    Module(source="plugin.c", name="plugin.so")
    assert host("unload") == ["plugin_call"]


def test_a_running_program_has_names_after_its_file_is_gone():
    Path("vhud-symbolizer").symlink_to(SYMBOLIZER)
    assert run(shutil.copy(HOST, Path.cwd()), "delete-self", "ask").out == "main\n"


def unwind(app, state, count):
    return Counter(tuple(line.split()) for line in run(*app, state, count).out.splitlines())


@pytest.mark.unsanitized
@pytest.mark.parametrize("build", ["unoptimized", "optimized", "hardened"])
def test_a_sleeper_is_unwound_as_far_as_is_certain(build):
    verdicts = unwind([program(f"symbols/unwinds_{build}")], "asleep", 160)
    assert sum(verdicts.values()) == 160
    uncertain = {"aligned_buffer", "growing_buffer", "pushes_arguments"}
    assert {each for each in verdicts if each[1] != "whole"} <= {(n, "short") for n in uncertain}


def assert_running_is_unwound(app, through):
    verdicts = unwind(app, "running", 500)
    assert [each for each in verdicts if each[1] == "wrong"] == []
    assert sum(count for (_, verdict), count in verdicts.items() if verdict == "whole") > 400
    assert verdicts[through, "whole"] > 0


@pytest.mark.unsanitized
@pytest.mark.parametrize("build", ["unoptimized", "optimized"])
def test_a_running_thread_is_unwound_from_any_instruction(build):
    assert_running_is_unwound([program(f"symbols/unwinds_{build}")], "linux-vdso.so.1")


@pytest.mark.unsanitized
def test_an_address_that_follows_no_call_is_no_frame():
    verdicts = unwind([program("symbols/unwinds_optimized")], "garbled", 50)
    assert {verdict for _, verdict in verdicts} == {"short"}


def build_unwinds(target, *options):
    """The symbolizer is this machine's."""
    Path("vhud-symbolizer").symlink_to(SYMBOLIZER)
    code = [*ROOT.glob("stacks/*.c"), *ROOT.glob("base/*.c"), SOURCES / "unwinds.c"]
    flags = "-O2 -D_GNU_SOURCE -ffunction-sections -Wl,--gc-sections -I/usr/include/stb".split()
    defines = ['-DLIBRARY_FOLDER_FROM_BINDIR="."', '-DVHUD_VERSION=""']
    folders = ["-iquote", ROOT, "-iquote", BUILD, "-idirafter", "/usr/include"]
    run(f"{target}-gcc", *flags, *defines, *folders, *options, *code, SOURCES / "shapes.c")


@pytest.mark.heavy
def test_a_32_bit_app_is_unwound():
    build_unwinds(I686)
    assert_running_is_unwound(["./a.out"], "linux-gate.so.1")
    verdicts = unwind(["./a.out"], "asleep", 160)
    assert verdicts["nested", "whole"] == 16
    assert [each for each in verdicts if each[1] == "wrong"] == []


@pytest.mark.heavy
def test_an_aarch64_app_is_unwound_and_named():
    """qemu has no clone without a signal, so the app is the starter itself."""
    Path("clone.c").write_text(
        "int __clone(int (*run)(void *), void *stack, int flags, void *data) { return run(data); }"
    )
    build_unwinds(AARCH64, "clone.c", f"-Wl,-rpath,/usr/{AARCH64}/lib")
    assert_running_is_unwound(["qemu-aarch64", "-L", f"/usr/{AARCH64}", "./a.out"], "libc.so.6")
    assert calls(Module(compiler=f"{AARCH64}-gcc").ask()) == CALLS
