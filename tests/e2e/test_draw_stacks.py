"""The call stacks of a frozen frame's events, and the names that draws take from them."""

import fcntl
import re
import shutil
from pathlib import Path

import pytest
from rig import gpu
from rig.paths import LIBRARY, ROOT, VHUD, program
from rig.pictures import Picture
from rig.processes import Running, read_json, run, vhud
from rig.scenes import COMPAT, FLAT_OUT, frozen

EVENTS = "stacks/issues_events"
WRAPPED = "stacks/wraps_its_draws"
WIDE = {"TEST_SIZE": "1280x720"}


def place(function, comment, scene=EVENTS):
    """The site on the line that ends with that comment."""
    path = ROOT / "tests" / "programs" / f"{scene}.c"
    lines = enumerate(path.read_text().splitlines(), 1)
    [number] = [number for number, line in lines if f" /* {comment} " in line]
    return function, path.name, number


def places(stack):
    return [(site["function"], Path(site["file"] or "").name, site["line"]) for site in stack]


def named(entries):
    return [(entry["function"], entry["caller"]) for entry in entries]


def words(*site):
    return "{} ({}:{})".format(*place(*site))


@pytest.mark.core
@pytest.mark.parametrize("env", [{}, {"TEST_SWAPPER": "thread"}], ids=["presenter", "worker"])
def test_every_event_and_error_has_its_line(env):
    frozen(EVENTS, "draw 3; inspect a.json; draw last; inspect b.json", env)
    found = read_json("a.json")
    assert (found["api"], found["symbol_problems"]) == ("gles", [])
    assert [places(event["stack"])[0] for event in found["events"][:-1]] == [
        place("wipe", "clear"),
        place("draw_sky", "sky"),
        place("draw_sky", "cloud"),
        place("draw_leaf", "leaf"),
        place("draw_fog", "fog"),
        place("simulate", "dispatch"),
        place("show_map", "blit"),
    ]
    assert places(found["events"][1]["stack"])[1] == place("draw", "calls sky")
    assert all(event["function"] == event["stack"][0]["function"] for event in found["events"])
    assert found["events"][-1]["label"] == "Crosshair"

    stack = found["draw"]["stack"]
    assert places(stack)[:2] == [place("draw_leaf", "leaf"), place("draw_tree", "tree")]
    assert stack[0]["source"].endswith('/* leaf </script> "\\" %s%n */')
    assert not [site for site in stack if re.search("vhud|GL|_dri", site["module"])]

    errors = [place("blunder", each) for each in ("bad enable", "bad question", "same question")]
    calls = read_json("b.json")["draw"]["calls"]
    assert [places(call["stack"])[0] for call in calls if "error" in call] == errors
    assert not any("stack" in call for call in calls if "error" not in call)
    assert [places(warning["stack"])[0] for warning in found["warnings"]] == errors


def test_legacy_draws_and_lists_have_their_lines():
    scene = "stacks/issues_legacy_draws"
    frozen(scene, "inspect a.json", COMPAT)
    found = read_json("a.json")
    assert found["api"] == "gl"
    assert [places(event["stack"])[0] for event in found["events"]] == [
        place("draw_triangle", "begin", scene),
        place("draw_list", "list", scene),
    ]


@pytest.mark.unsanitized
@pytest.mark.parametrize("kind", ["thread", "coroutine"])
def test_a_small_stack_is_unwound(kind):
    app = program("threads/has_a_small_stack")
    vhud("--mode", "hidden", "--at", "5:inspect a.json; quit", app, kind, 64)
    stacks = [event["stack"] for event in read_json("a.json")["events"]]
    assert ["render" in [site["function"] for site in stack] for stack in stacks] == [True] * 4


def test_the_debugger_shows_the_stack_and_names_the_draws():
    views = ["draw 4", "inspector stack", "inspector warnings", "pixel 10 10"]
    script = "; ".join(f"{view}; screenshot {i}.png" for i, view in enumerate(views))
    frozen(EVENTS, f"{script}; pixel 10 10 pixel.json", WIDE)
    draw, stack, warnings, pixel = (Picture(f"{i}.png") for i in range(len(views)))
    assert draw.after("function", 50).startswith(words("draw_fog", "fog"))
    assert draw.shows("glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);")
    assert draw.shows(f"2 draw_sky:{place('draw_sky', 'cloud')[2]}") and draw.shows("5 Crosshair")
    assert draw.shows("glClear in wipe")
    assert stack.shows(f"0 {words('draw_fog', 'fog')}") and stack.shows("draw_fog();")
    assert warnings.shows(f"in {words('draw_fog', 'fog')}"), "the header names the selected draw"
    assert warnings.shows(f"in {words('blunder', 'same question')}")
    assert pixel.shows("draw 2 passed in draw_sky")
    assert named(read_json("pixel.json")["draws"]) == [("draw_sky", None)] * 2


def test_a_wrappers_draws_are_told_apart_by_their_callers():
    frozen(WRAPPED, "inspect a.json; draw 21; screenshot a.png", WIDE)
    assert named(read_json("a.json")["events"][1:]) == [
        ("mesh_draw", "draw_sky"),
        *[("mesh_draw", "draw_houses")] * 10,
        *[("mesh_draw", "draw_trees")] * 10,
        ("draw_cursor", None),
    ]
    picture = Picture("a.png")
    assert picture.shows(f"21 draw_trees:{place('draw_trees', 'trees', WRAPPED)[2]} via mesh_draw")
    assert picture.shows(f"in {words('draw_trees', 'trees', WRAPPED)} via mesh_draw")
    assert picture.shows("node_draw(i % 3);")


def test_a_large_frame_repeats_only_the_top_of_each_stack():
    draws = 20000
    env = {"TEST_DRAWS": draws, "TEST_FRAMES": 3}
    vhud("--mode", "hidden", "--at", "2:inspect a.json", program(WRAPPED), env=env)
    assert Path("a.json").stat().st_size < 25 << 20
    found = read_json("a.json")
    events = found["events"]
    for event in events[-5:-1]:
        whole = events[event["whole_stack_in"]]["stack"]
        assert event["stack"] == whole[:4] and "main" in [site["function"] for site in whole]
    assert found["draw"]["stack"] == events[-1]["stack"] and len(events) == draws + 3


def test_names_without_lines_stay_text_and_are_explained_once():
    name = '</script>"\\%n\x1b[2J'
    shutil.copy(program(EVENTS), "game")
    run("objcopy", "--strip-debug", f"--redefine-sym=draw_fog={name}", "game")
    looks = "draw 4; inspect a.json; inspect b.json; inspector stack; screenshot a.png"
    env = WIDE | {"LD_LIBRARY_PATH": f"{program('.')}:{program('../../demo')}"}
    result = vhud("--at", f"3:freeze; {looks}; resume", "./game", env=env)
    found = read_json("a.json")
    site = found["draw"]["stack"][0]
    assert (site["function"], site["line"], site["module"]) == (name, None, "game")
    assert found["draw"]["function"] == name
    [problem] = found["symbol_problems"]
    assert "game" in problem and result.messages == [f"vhud: {problem}"]
    picture = Picture("a.png")
    assert picture.shows('0 </script>"\\%n?[2J (game)') and picture.shows(problem[:20])


def test_the_profile_groups_by_function():
    regroup = "; ".join(f"bucket-by {name} off" for name in ("program", "textures", "raster"))
    script = f"profile a.json; {regroup}; bucket-by function on; screenshot a.png; draw 2"
    frozen(WRAPPED, f"{script}; what-if b.json", WIDE)
    plain, grouped = read_json("a.json"), read_json("b.json")
    assert plain["api"] == "gles" and "function" not in plain["criteria"]
    assert named(plain["buckets"]) == [(None, None)]
    assert named(plain["draws"])[-2:] == [("mesh_draw", "draw_trees"), ("draw_cursor", None)]
    assert plain["others"][0]["function"] in ("paint_clear", "draw")
    functions = {(each["name"], each["caller"]): each for each in plain["functions"]}
    trees = functions["mesh_draw", "draw_trees"]
    assert trees["draws"] == 10
    assert trees["ms"] == pytest.approx(sum(draw["ms"] for draw in plain["draws"][11:21]))

    assert grouped["criteria"] == ["target", "function"]
    buckets = dict(zip(named(grouped["buckets"]), grouped["buckets"]))
    assert {name: bucket["draws"] for name, bucket in buckets.items()} == {
        ("mesh_draw", "draw_sky"): [1],
        ("mesh_draw", "draw_houses"): list(range(2, 12)),
        ("mesh_draw", "draw_trees"): list(range(12, 22)),
        ("draw_cursor", None): [22],
    }
    assert grouped["what_if"]["bucket"] == buckets["mesh_draw", "draw_houses"]["id"]
    assert grouped["what_if"]["skipped"]["frame_ms"] > 0
    assert Picture("a.png").shows("functions") and Picture("a.png").shows("draw_houses via mesh")


@pytest.mark.exclusive
def test_diagnose_names_the_function_of_the_costliest_draw():
    env = FLAT_OUT | {"TEST_TURNS": 300_000 if gpu.IS_ON else 300, "TEST_SIZE": "256x128"}
    vhud("--at", "3:diagnose a.json; quit", program(EVENTS), env=env)
    remedy = read_json("a.json")["remedies"][0]
    assert (remedy["draw"], remedy["function"]) == (4, "draw_fog")
    assert f" in {words('draw_fog', 'fog')}." in remedy["text"]


def install_with_held_symbolizer(gate):
    """A copy of vhud whose symbolizer starts only once that file is closed."""
    fcntl.flock(gate, fcntl.LOCK_EX)
    Path("inject").mkdir()
    shutil.copy(LIBRARY, "inject")
    held = Path("inject/vhud-symbolizer")
    real = LIBRARY.with_name(held.name)
    held.write_text(f"#!/bin/sh\nflock '{Path(gate.name).resolve()}' true\nexec '{real}'\n")
    held.chmod(0o755)
    return Path(shutil.copy(VHUD, ".")).resolve()


def test_names_arrive_while_frozen_and_keys_reach_the_stack(x11):
    script = ["--at", "3:freeze", program(WRAPPED)]
    env = x11.env | {"TEST_FRAMES": 0, "TEST_SIZE": "800x600"}
    with open("gate", "w") as gate, Running(install_with_held_symbolizer(gate), *script, env=env):
        x11.wait_to_show("22 wraps_its_draws+0x")
        x11.focus()
        x11.press("p")
        x11.wait_to_show("reading the app's symbols")
        x11.press("Escape")
        x11.wait_to_show("22 wraps_its_draws+0x", without="reading the app's symbols")
        gate.close()
        x11.wait_to_show("21 draw_trees:")
        x11.click_on("in draw_cursor")
        x11.wait_to_show("draw_cursor();")
        x11.press("p")
        x11.wait_to_show("22 draws", without="timing every draw")
        x11.press("9")
        x11.wait_to_show("10 draws")
        x11.click_on("function")
        x11.wait_to_show("22 draws")
